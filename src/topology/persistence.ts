/** Exact Rips and Alpha persistence, in any ambient dimension. */

import { range } from '../core/arrays.js';
import { onThisThread, type RunChunks } from '../core/parallel.js';
import { AlphaTriangleCoboundary } from './coboundary/alpha-triangles.js';
import { EdgeCoboundary } from './coboundary/edges.js';
import { RipsCoboundary } from './coboundary/rips-simplices.js';
import { type Components, findComponents } from './components.js';
import { requireFit } from './cost.js';
import { longestCycles } from './cycles.js';
import { type Complex, cutOffBars, type Diagram, type Homology, type Simplices } from './diagram.js';
import { Filtration } from './filtration.js';
import { type Metric, squaredThreshold } from './metric.js';
import { pairSimplices } from './pairing.js';
import { BIRTH, COFACET, DEATH, NO_COFACET, PAIR_WIDTH, type Pairs, SIMPLEX } from './pairs.js';
import { HEADS_PER_CHUNK, scanAlphaEdges } from './scan/alpha-edges.js';
import { EDGES_PER_CHUNK, scanAlphaTriangles } from './scan/alpha-triangles.js';
import { edgeApexes, triangleApexes } from './scan/apexes.js';
import { RIPS_EDGES_PER_CHUNK, scanRipsEdges, scanRipsSimplices } from './scan/rips.js';
import type { ScanDimension, Skeleton } from './skeleton.js';
import { UnsortedRips } from './unsorted/rips.js';

export interface HomologySettings {
  complex: Complex;
  maxDim: number;
  threshold?: number;
  simplices?: boolean;
  /** This many of the longest H1 bars get a cycle. */
  cycles?: number;
}

export interface PairingMethod {
  run: RunChunks;
  /** Changes the method and never the result: tests lower it to reach the path for long columns. */
  longColumn?: number;
}

/** A filtration with its components, ready to be scanned. */
interface Prepared extends Pick<Metric, 'rows' | 'unit'> {
  skeleton: Skeleton;
  components: Components;
  scan: ScanDimension;
}

function diagramOf(bars: Pairs, unit: number): Diagram {
  const diagram = new Float64Array((2 * bars.length) / PAIR_WIDTH);
  for (let bar = 0; 2 * bar < diagram.length; bar++) {
    diagram[2 * bar] = Math.sqrt(bars[bar * PAIR_WIDTH + BIRTH]) * unit;
    diagram[2 * bar + 1] = Math.sqrt(bars[bar * PAIR_WIDTH + DEATH]) * unit;
  }
  return diagram;
}

function simplicesOf(bars: Pairs, dimension: number, { skeleton, rows }: Prepared): Simplices {
  const count = bars.length / PAIR_WIDTH;
  const listed = (field: number, width: number): Int32Array => {
    const all = new Int32Array(count * width).fill(-1);
    const vertices = new Int32Array(width);
    for (let bar = 0; bar < count; bar++) {
      const key = bars[bar * PAIR_WIDTH + field];
      if (key === NO_COFACET) continue;
      if (width === 1) vertices[0] = key;
      else skeleton.unpack(key, vertices);
      for (let place = 0; place < width; place++) vertices[place] = rows[vertices[place]];
      all.set(vertices.sort(), bar * width);
    }
    return all;
  };
  return { birth: listed(SIMPLEX, dimension + 1), death: listed(COFACET, dimension + 2) };
}

export function homologyFrom(prepared: Prepared, settings: HomologySettings, longColumn?: number): Homology {
  const { skeleton, components, scan, rows, unit } = prepared;
  const { maxDim, threshold, cycles = 0 } = settings;
  const { bars: higher, cocycles } = pairSimplices(skeleton, scan, components.forest, maxDim, longColumn);
  const bars = [components.bars, ...higher];
  const diagrams = bars.map((pairs) => diagramOf(pairs, unit));
  return {
    diagrams,
    cutOff: threshold === undefined ? range(maxDim + 1).map(() => []) : diagrams.map(cutOffBars),
    ...(settings.simplices && { simplices: bars.map((pairs, dimension) => simplicesOf(pairs, dimension, prepared)) }),
    cycles: cycles > 0 && maxDim > 0 ? longestCycles(skeleton, bars[1], cocycles, cycles, rows) : [],
  };
}

/** Scans a filtration whose edges are all in order, one dimension after another. */
function rankedScans(filtration: Filtration, forest: readonly number[], run: RunChunks): ScanDimension {
  const { size, edges, isAlpha } = filtration;
  const apexes = edgeApexes(filtration, forest);
  return (dimension) => {
    if (dimension === 1) {
      const scanned = isAlpha
        ? run(scanAlphaEdges, { filtration, apexes }, Math.ceil(size / HEADS_PER_CHUNK))
        : [scanRipsEdges(filtration, apexes)];
      return { scanned, coboundary: new EdgeCoboundary(filtration, apexes) };
    }
    if (!isAlpha) {
      const scanned = run(scanRipsSimplices, { filtration, dimension }, Math.ceil(edges.count / RIPS_EDGES_PER_CHUNK));
      return { scanned, coboundary: new RipsCoboundary(filtration, dimension) };
    }
    const triangles = triangleApexes(filtration);
    const input = { filtration, edgeApexes: apexes, ...triangles };
    const scanned = run(scanAlphaTriangles, input, Math.ceil(edges.count / EDGES_PER_CHUNK));
    return { scanned, coboundary: new AlphaTriangleCoboundary(filtration, triangles) };
  };
}

export function homologyOf(
  metric: Metric,
  settings: HomologySettings,
  { run, longColumn }: PairingMethod = { run: onThisThread },
): Homology {
  const { complex, maxDim, threshold = Infinity } = settings;
  // Both complexes have the same components.
  if (maxDim > (complex === 'rips' ? 1 : 0)) {
    const skeleton = Filtration.of(metric, complex, squaredThreshold(metric, threshold));
    requireFit({ points: metric.size, complex, maxDim, degrees: skeleton.edges.degrees });
    const components = findComponents(skeleton, metric.rows);
    const scan = rankedScans(skeleton, components.forest, run);
    return homologyFrom({ ...metric, skeleton, components, scan }, settings, longColumn);
  }
  const skeleton = new UnsortedRips(metric, squaredThreshold(metric, threshold), run);
  const components = findComponents(skeleton, metric.rows);
  return homologyFrom({ ...metric, skeleton, components, scan: () => skeleton.scanEdges() }, settings, longColumn);
}
