/** The persistence pairs of a filtration, one dimension after another: a scan for apparent pairs, then the reducer. */

import { range, sum } from '../core/arrays.js';
import type { RunChunks } from '../core/parallel.js';
import { AlphaTriangleCoboundary } from './coboundary/alpha-triangles.js';
import { EdgeCoboundary } from './coboundary/edges.js';
import { RipsCoboundary } from './coboundary/rips-simplices.js';
import type { Filtration } from './filtration.js';
import { BIRTH, DEATH, PAIR_WIDTH, PairList, type Pairs, type Scanned, SIMPLEX } from './pairs.js';
import { type Coboundary, CohomologyReducer } from './reducer.js';
import { HEADS_PER_CHUNK, scanAlphaEdges } from './scan/alpha-edges.js';
import { EDGES_PER_CHUNK, scanAlphaTriangles } from './scan/alpha-triangles.js';
import { triangleApexes } from './scan/apexes.js';
import { RIPS_EDGES_PER_CHUNK, scanRipsEdges, scanRipsSimplices } from './scan/rips.js';
import type { DeviceScans } from './scan/with-device.js';
import { risingOrder } from './sort.js';

export interface PairingMethod {
  run: RunChunks;
  done?: DeviceScans;
  /** Changes the method and never the result: tests lower it to reach the path for long columns. */
  longColumn?: number;
}

export interface Pairing {
  /** The lists start at dimension 1, and each is in order of birth. */
  bars: Pairs[];
  /** Lists each H1 cocycle's edges by its birth edge. That of an apparent pair is its edge alone, and is left out. */
  cocycles: Map<number, Float64Array>;
}

interface Stage {
  scanned: Scanned[];
  coboundary: Coboundary;
}

/** Scans one dimension, unless a device has. */
function scan(filtration: Filtration, dimension: number, apexes: Int16Array, { run, done }: PairingMethod): Stage {
  const { size, edges, isAlpha } = filtration;
  let scanned = done?.scanned[dimension - 1];
  if (dimension === 1) {
    scanned ??= isAlpha
      ? run(scanAlphaEdges, { filtration, apexes }, Math.ceil(size / HEADS_PER_CHUNK))
      : [scanRipsEdges(filtration, apexes)];
    return { scanned, coboundary: new EdgeCoboundary(filtration, apexes) };
  }
  if (!isAlpha) {
    scanned ??= run(scanRipsSimplices, { filtration, dimension }, Math.ceil(edges.count / RIPS_EDGES_PER_CHUNK));
    return { scanned, coboundary: new RipsCoboundary(filtration, dimension) };
  }
  const triangles = done?.triangles ?? triangleApexes(filtration);
  scanned ??= run(
    scanAlphaTriangles,
    { filtration, edgeApexes: apexes, ...triangles },
    Math.ceil(edges.count / EDGES_PER_CHUNK),
  );
  return { scanned, coboundary: new AlphaTriangleCoboundary(filtration, triangles) };
}

/** Merges the pairs in order of birth. Ties stay in the order given. */
function mergedByBirth(parts: readonly Pairs[]): Pairs {
  const count = sum(parts.map(({ length }) => length)) / PAIR_WIDTH;
  const births = new Float64Array(count);
  let index = 0;
  for (const part of parts) for (let at = 0; at < part.length; at += PAIR_WIDTH) births[index++] = part[at + BIRTH];
  const order = risingOrder(births);
  const places = new Uint32Array(count);
  for (let place = 0; place < count; place++) places[order[place]] = place;
  const merged = new Float64Array(count * PAIR_WIDTH);
  index = 0;
  for (const part of parts) {
    for (let at = 0; at < part.length; at += PAIR_WIDTH, index++) {
      for (let field = 0; field < PAIR_WIDTH; field++) merged[places[index] * PAIR_WIDTH + field] = part[at + field];
    }
  }
  return merged;
}

/** Returns offsets into `columns`, from the latest simplex back. */
function latestFirst(columns: Pairs): number[] {
  return range(columns.length / PAIR_WIDTH)
    .map((column) => column * PAIR_WIDTH)
    .reverse()
    .sort((a, b) => columns[b + BIRTH] - columns[a + BIRTH] || columns[b + SIMPLEX] - columns[a + SIMPLEX]);
}

export function pairSimplices(
  filtration: Filtration,
  apexes: Int16Array,
  maxDim: number,
  method: PairingMethod,
): Pairing {
  const { ceiling } = filtration;
  const zeroEdges = filtration.edgesUpTo(0);
  const floor = zeroEdges < filtration.edges.count ? filtration.edgeValue(zeroEdges) : ceiling;
  const pairing: Pairing = { bars: [], cocycles: new Map() };
  let below: CohomologyReducer | undefined;
  for (let dimension = 1; dimension <= maxDim; dimension++) {
    const { scanned, coboundary } = scan(filtration, dimension, apexes, method);
    const reducer = new CohomologyReducer(coboundary, { floor, ceiling }, method.longColumn);
    const columns = mergedByBirth(scanned.map((chunk) => chunk.columns));
    const bars = new PairList();
    for (const at of latestFirst(columns)) {
      const simplex = columns[at + SIMPLEX];
      if (below?.isPivot(simplex)) continue;
      const { death, pivot, members } = reducer.reduce(simplex, columns[at + DEATH]);
      bars.addBar(columns[at + BIRTH], death, simplex, pivot);
      if (dimension === 1) pairing.cocycles.set(simplex, members);
    }
    pairing.bars.push(mergedByBirth([...scanned.map((chunk) => chunk.bars), bars.take()]));
    below = reducer;
  }
  return pairing;
}
