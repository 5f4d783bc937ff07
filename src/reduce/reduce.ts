/** One layer's states in fewer dimensions. */

import { largestMagnitude, range } from '../core/arrays.js';
import { centred, columnMeans, identity, type Matrix, matrixFromRows, rowOf, selectRows } from '../core/matrix.js';
import { seededRandom } from '../core/random.js';
import { standardiser } from '../core/standardise.js';
import { type Arithmetic, IN_FLOAT64 } from './arithmetic.js';
import { obliviousBasis, principalBasis, project, subspaceBasis } from './bases.js';
import type { ReduceSettings } from './methods.js';

/** States that agree to this share of their largest value differ only by float32 rounding. */
const ROUNDING_NOISE = 2e-6;

/** Whether every text has the same state, as [CLS] does at the embeddings. */
export function isOnePoint({ data, columns }: Matrix): boolean {
  const tolerance = ROUNDING_NOISE * largestMagnitude(data.subarray(0, columns));
  return data.every((value, index) => Math.abs(value - data[index % columns]) <= tolerance);
}

/** With `standardize`, each coordinate at mean 0 and variance 1. One point is left as it is: it has only rounding. */
export function statesToReduce(states: Matrix, { standardize }: { standardize: boolean }): Matrix {
  return standardize && !isOnePoint(states) ? standardiser(states)(states) : states;
}

export interface Reduction {
  points: Matrix;
  /** The orthonormal directions that the coordinates lie along, one in each row, if the reducer chooses any. */
  basis?: Matrix;
}

async function fittedBasis(offsets: Matrix, settings: ReduceSettings, heavy: Arithmetic): Promise<Matrix> {
  const { method, dims, iterations, seed } = settings;
  if (method === 'pca') return principalBasis(offsets, dims, heavy);
  const random = seededRandom(seed, 'sketch');
  return iterations > 0
    ? subspaceBasis(offsets, settings, random, heavy)
    : obliviousBasis(offsets.columns, dims, random);
}

async function reduceDistinct(points: Matrix, settings: ReduceSettings, heavy: Arithmetic): Promise<Reduction> {
  const { method, dims, iterations } = settings;
  // An odd one goes to the top.
  const [top, bottom] = [Math.ceil(dims / 2), Math.floor(dims / 2)];
  switch (method) {
    case 'none':
      return { points };
    case 'top-bottom':
      return { points: await heavy.extremes(points, top, bottom) };
    case 'top-bottom-columns': {
      const means = columnMeans(points);
      const byMean = range(points.columns).sort((a, b) => means[b] - means[a]);
      const columns = [...byMean.slice(0, top), ...byMean.slice(points.columns - bottom)];
      const rows = range(points.rows).map((row) => columns.map((column) => points.data[row * points.columns + column]));
      return { points: matrixFromRows(rows), basis: selectRows(identity(points.columns), columns) };
    }
    default: {
      const offsets = centred(points);
      const basis = await fittedBasis(offsets, settings, heavy);
      const projected = await project(offsets, basis, dims, heavy);
      // A random direction catches 1/width of a squared distance.
      const stretch = method === 'pca' || iterations > 0 ? 1 : Math.sqrt(points.columns / dims);
      return { points: { ...projected, data: projected.data.map((value) => value * stretch) }, basis };
    }
  }
}

export async function reducePoints(points: Matrix, asked: ReduceSettings, heavy = IN_FLOAT64): Promise<Reduction> {
  // A head may be narrower than the layers before it.
  const settings = { ...asked, dims: Math.min(asked.dims, points.columns) };
  if (!isOnePoint(points)) return withEqualRowsEqual(points, await reduceDistinct(points, settings, heavy));
  // Reducing one row alone keeps rounding noise from being blown up into a shape.
  const alone = await reduceDistinct(selectRows(points, [0]), settings, IN_FLOAT64);
  return { points: selectRows(alone.points, new Array(points.rows).fill(0)) };
}

/** A device may round equal rows differently in different batches, which would part duplicates by a bar. */
function withEqualRowsEqual(original: Matrix, reduction: Reduction): Reduction {
  const firstWithStart = new Map<string, number>();
  for (let row = 0; row < original.rows; row++) {
    const state = rowOf(original, row);
    const start = state.subarray(0, 4).join();
    const first = firstWithStart.get(start);
    if (first === undefined) firstWithStart.set(start, row);
    else if (rowOf(original, first).every((value, column) => value === state[column]))
      rowOf(reduction.points, row).set(rowOf(reduction.points, first));
  }
  return reduction;
}
