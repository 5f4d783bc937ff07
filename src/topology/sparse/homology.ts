/** The diagrams of a cloud whose threshold leaves few edges. No step holds or visits all its distances. */
import { binomial, sum } from '../../core/arrays.js';
import { type Matrix, scaled } from '../../core/matrix.js';
import type { RunChunks } from '../../core/parallel.js';
import { seededRandom } from '../../core/random.js';
import { blocksOf, combineBlock } from '../../core/simd.js';
import { findComponents } from '../components.js';
import { mostSparseEdges, requireFit } from '../cost.js';
import type { Homology } from '../diagram.js';
import { squaredThreshold, unitOf } from '../metric.js';
import { type HomologySettings, homologyFrom, type PairingMethod } from '../persistence.js';
import type { ScanDimension } from '../skeleton.js';
import { SparseAlphaCoboundary, scanSparseAlpha } from './alpha.js';
import { degreesOf, graphFields, SparseGraph } from './graph.js';
import { pairCount, pairsOfDistances, pairsOfPoints, squaredBetween } from './near-pairs.js';
import { SparseRipsCoboundary } from './rips.js';
import { SPARSE_HEADS_PER_CHUNK, scanSparseRips } from './rips-scan.js';

/** The mean distance is exact up to 5,000 points. Beyond, a million pairs give it to about three digits. */
const MEAN_PAIRS = { exact: 12.5e6, sampled: 1e6 };

function sparseScans(graph: SparseGraph, isAlpha: boolean, run: RunChunks): ScanDimension {
  const [kernel, Coboundary] = isAlpha
    ? [scanSparseAlpha, SparseAlphaCoboundary]
    : [scanSparseRips, SparseRipsCoboundary];
  return (dimension) => ({
    scanned: run(kernel, { graph: graph.fields, dimension }, Math.ceil(graph.size / SPARSE_HEADS_PER_CHUNK)),
    coboundary: new Coboundary(graph, dimension),
  });
}

/** `matrix` has points, or with `input` distances, and has been checked. */
export function sparseHomology(
  matrix: Matrix,
  settings: HomologySettings & { input: 'points' | 'distances' },
  { run, longColumn }: PairingMethod,
): Homology {
  const { complex, maxDim, threshold = Infinity } = settings;
  const unit = unitOf(matrix.data);
  const longest = Math.min(squaredThreshold({ unit }, threshold), Number.MAX_VALUE);
  const most = mostSparseEdges();
  const found =
    settings.input === 'points'
      ? pairsOfPoints(scaled(matrix, 1 / unit), longest, most, run)
      : pairsOfDistances(matrix, unit, longest);
  const degrees = degreesOf(found);
  requireFit({ points: matrix.rows, complex, maxDim, degrees, isSparse: true, isCutShort: pairCount(found) > most });
  const graph = new SparseGraph(graphFields(found, degrees, longest, complex === 'alpha'));
  const components = findComponents(graph, found.rows);
  const scan = sparseScans(graph, complex === 'alpha', run);
  return homologyFrom({ skeleton: graph, components, scan, rows: found.rows, unit }, settings, longColumn);
}

/** Gives the mean of `measure` over the finite distances, or 0 if there is none. */
export function meanOfCloud(
  matrix: Matrix,
  input: 'points' | 'distances',
  measure?: (distance: number) => number,
): number {
  const { rows: size } = matrix;
  const [unit, pairs] = [unitOf(matrix.data), binomial(size, 2)];
  const points = input === 'points' ? scaled(matrix, 1 / unit) : undefined;
  if (points && !measure && pairs <= MEAN_PAIRS.exact) {
    const totals = blocksOf(points, points).map((block) => combineBlock('squared distance', points, points, ...block));
    return (sum(totals) / pairs || 0) * unit;
  }
  let total = 0;
  let count = 0;
  const add = (first: number, second: number): void => {
    const distance = points
      ? Math.sqrt(squaredBetween(points, first, second)) * unit
      : matrix.data[first * size + second];
    if (distance === Infinity) return;
    total += (measure?.(distance) ?? distance) / unit;
    count++;
  };
  if (!points || pairs <= MEAN_PAIRS.exact) {
    for (let first = 0; first < size; first++) for (let second = 0; second < first; second++) add(first, second);
  } else {
    const random = seededRandom(0, 'mean distance');
    for (let pair = 0; pair < MEAN_PAIRS.sampled; pair++) {
      const first = Math.floor((pair * size) / MEAN_PAIRS.sampled);
      add(first, (first + 1 + Math.floor(random() * (size - 1))) % size);
    }
  }
  return count === 0 ? 0 : (total / count) * unit;
}
