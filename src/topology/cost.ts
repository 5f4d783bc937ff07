/** Estimates what a diagram costs, and refuses one that cannot fit. */
import { binomial, firstAtLeast, maximum } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { usableMemory } from '../core/machine.js';
import { counted } from '../core/words.js';
import { COMPLEX_NAMES, type Complex } from './diagram.js';

export interface Workload {
  points: number;
  complex: Complex;
  maxDim: number;
  /** Counts each vertex's edges below a threshold. Without this, all points are taken to be joined. */
  degrees?: Int32Array;
  /** Whether only those edges are held, and no matrix of distances. */
  isSparse?: boolean;
  /** Whether the counting gave up, so that there are more edges still. */
  isCutShort?: boolean;
}

export interface Cost {
  /** This is an upper bound on the simplices in the highest dimension of homology. */
  simplices: number;
  /** Estimates the peak of memory. */
  bytes: number;
  /** The estimate is for two cores and layers of BERT in 50 dimensions. Other clouds can differ several times over. */
  seconds: number;
}

export const MAX_POINTS = 20_000;
export const MAX_DIMENSION: Record<Complex, number> = { rips: 10, alpha: 2 };

/** Past these, a scan takes more than some minutes. */
const MAX_SIMPLICES: Record<Complex, number> = { rips: 2e10, alpha: 2e8 };
/** Each cell of the matrix has a distance, a rank and a neighbour. */
const BYTES_PER_CELL = 14;
/** Each edge has an entry in the sort's four arrays, and an apex. */
const BYTES_PER_EDGE = 18;
/** A sparse edge is listed when it is found, sorted, and then held at both its ends and in their hash tables. */
const BYTES_PER_SPARSE_EDGE = 130;
/** More would take minutes, and gigabytes just to be counted. */
const MOST_SPARSE_EDGES = 5e7;
/** Lists of neighbours beat a matrix for at least this many points, if each is joined to at most this share of them. */
const SPARSE = { points: 500, share: 1 / 10 };
/** Degrees may have been estimated on the low side, and a sample that is said to fit must do so. */
const SPARE_DEGREE = 1.4;
/** In high dimension, most Alpha simplices can be bars. */
const BYTES_PER_ALPHA_SIMPLEX = 60;

const SECONDS_PER_EDGE: Record<Complex, number> = { rips: 1e-7, alpha: 2e-6 };
const SECONDS_PER_SPARSE_EDGE: Record<Complex, number> = { rips: 4e-6, alpha: 8e-6 };
const SECONDS_PER_HIGHER_SIMPLEX: Record<Complex, number> = { rips: 1e-8, alpha: 5e-7 };

function simplexBound({ points, degrees }: Workload, dimension: number): number {
  if (!degrees) return binomial(points, dimension + 1);
  return degrees.reduce((total, degree) => total + binomial(degree, dimension), 0) / (dimension + 1);
}

export function estimateCost(workload: Workload): Cost {
  const { points, complex, maxDim } = workload;
  // Few points have the most simplices in a middle dimension.
  const simplices = Math.max(simplexBound(workload, maxDim), simplexBound(workload, Math.min(maxDim, points >> 1)));
  const bars = complex === 'alpha' ? BYTES_PER_ALPHA_SIMPLEX * simplices : 0;
  const edges = simplexBound(workload, 1);
  return {
    simplices,
    bytes:
      bars +
      (workload.isSparse ? BYTES_PER_SPARSE_EDGE * edges : BYTES_PER_CELL * points ** 2 + BYTES_PER_EDGE * edges),
    seconds:
      (workload.isSparse ? SECONDS_PER_SPARSE_EDGE : SECONDS_PER_EDGE)[complex] * edges +
      (maxDim > 1 ? SECONDS_PER_HIGHER_SIMPLEX[complex] * simplices : 0),
  };
}

export function mostSparseEdges(): number {
  return Math.floor(Math.min(MOST_SPARSE_EDGES, usableMemory() / BYTES_PER_SPARSE_EDGE));
}

/** Says why a workload is too large, or nothing if it fits. */
function excess(workload: Workload): string | undefined {
  const { points, complex, maxDim, degrees = [], isSparse, isCutShort } = workload;
  const { simplices, bytes } = estimateCost(workload);
  const edges = simplexBound(workload, 1);
  if (isCutShort || (isSparse && edges > mostSparseEdges()))
    return `only ${counted(mostSparseEdges(), 'edge')} can be held`;
  if (simplices > MAX_SIMPLICES[complex]) return `up to ${simplices.toPrecision(2)} simplices would take too long`;
  if (!isSparse && points > MAX_POINTS) return 'their distances are too many to hold';
  if (edges * (isSparse ? maximum(degrees) : points) ** maxDim > Number.MAX_SAFE_INTEGER)
    return 'their simplices cannot all be numbered';
  if (bytes > usableMemory()) return `they need up to ${(bytes / 1e9).toFixed(1)} GB, more than this machine has`;
  return undefined;
}

/** The workload must have its degrees. */
export function suitsSparse(workload: Workload): boolean {
  const { points } = workload;
  const isThin = points >= SPARSE.points && 2 * simplexBound(workload, 1) <= SPARSE.share * points ** 2;
  return isThin || excess(workload) !== undefined;
}

function remedyFor({ degrees, maxDim }: Workload): string {
  const threshold = degrees ? 'a lower --threshold' : 'add a --threshold';
  return `Use --sample, or ${threshold}${maxDim > 1 ? ', or lower --max-dim' : ''}.`;
}

/** A sample's degrees fall with its share of the points. */
function fittingPoints(workload: Workload): number {
  const { points, degrees } = workload;
  const sampled = (count: number): Workload => ({
    ...workload,
    points: count,
    degrees: degrees
      ?.slice(0, count)
      .map((_, at) => Math.ceil((SPARE_DEGREE * degrees[Math.floor((at * points) / count)] * count) / points)),
  });
  return firstAtLeast(points + 1, (count) => (excess(sampled(count)) ? 1 : 0), 1) - 1;
}

export function requireFit(workload: Workload, remedy = remedyFor(workload)): void {
  const { points, complex, maxDim } = workload;
  const name = COMPLEX_NAMES[complex];
  if (points === 0) throw new UserError('There are no points. Give at least one.');
  if (maxDim > MAX_DIMENSION[complex])
    throw new UserError(`${name} goes up to H${MAX_DIMENSION[complex]}, not H${maxDim}. Lower --max-dim.`);
  const cause = excess(workload);
  if (!cause) return;
  const fitting = workload.isCutShort ? '' : ` ${counted(fittingPoints(workload), 'point')} would fit.`;
  if (workload.degrees) {
    const edges = Math.floor(simplexBound(workload, 1));
    const step = 10 ** Math.max(0, String(edges).length - 2);
    throw new UserError(
      `The ${counted(points, 'point')} have at least ${counted(edges - (edges % step), 'edge')} within the threshold, too many for H${maxDim} of ${name}: ${cause}.${fitting} ${remedy}`,
    );
  }
  throw new UserError(
    `${counted(points, 'point')} are too many for H${maxDim} of ${name}: ${cause}.${fitting} ${remedy}`,
  );
}
