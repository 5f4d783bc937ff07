/** The persistence pairs of a filtration, one dimension after another: a scan for apparent pairs, then the reducer. */

import { range, sum } from '../core/arrays.js';
import { BIRTH, DEATH, PAIR_WIDTH, PairList, type Pairs, SIMPLEX } from './pairs.js';
import { CohomologyReducer } from './reducer.js';
import type { ScanDimension, Skeleton } from './skeleton.js';
import { risingOrder } from './sort.js';

export interface Pairing {
  /** The lists start at dimension 1, and each is in order of birth. */
  bars: Pairs[];
  /** Lists each H1 cocycle's edges by its birth edge. That of an apparent pair is its edge alone, and is left out. */
  cocycles: Map<number, Float64Array>;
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

/** The edges of the `forest` end components, and so start no loop. */
export function pairSimplices(
  { floor, ceiling }: Skeleton,
  scan: ScanDimension,
  forest: readonly number[],
  maxDim: number,
  longColumn?: number,
): Pairing {
  const pairing: Pairing = { bars: [], cocycles: new Map() };
  const joining = new Set(forest);
  let below = { isPivot: (edge: number): boolean => joining.has(edge) };
  for (let dimension = 1; dimension <= maxDim; dimension++) {
    const { scanned, coboundary } = scan(dimension);
    const reducer = new CohomologyReducer(coboundary, { floor, ceiling }, longColumn);
    const columns = mergedByBirth(scanned.map((chunk) => chunk.columns));
    const bars = new PairList();
    for (const at of latestFirst(columns)) {
      const simplex = columns[at + SIMPLEX];
      if (below.isPivot(simplex)) continue;
      const { death, pivot, members } = reducer.reduce(simplex, columns[at + DEATH]);
      bars.addBar(columns[at + BIRTH], death, simplex, pivot);
      if (dimension === 1) pairing.cocycles.set(simplex, members);
    }
    pairing.bars.push(mergedByBirth([...scanned.map((chunk) => chunk.bars), bars.take()]));
    below = reducer;
  }
  return pairing;
}
