/** One layer's states in fewer dimensions. */
import { largestMagnitude, range } from '../core/arrays.js';
import { centred, columnMeans, identity, type Matrix, matrixFromRows, rowOf, selectRows } from '../core/matrix.js';
import { seededRandom } from '../core/random.js';
import { obliviousBasis, principalBasis, project, subspaceBasis } from './bases.js';
import type { ReduceSettings } from './methods.js';

/** States that agree to this share of their largest value differ only by float32 rounding. */
const ROUNDING_NOISE = 2e-6;

/** Whether every text has the same state, as [CLS] does at the embeddings. */
export function isOnePoint({ data, columns }: Matrix): boolean {
  const tolerance = ROUNDING_NOISE * largestMagnitude(data.subarray(0, columns));
  return data.every((value, index) => Math.abs(value - data[index % columns]) <= tolerance);
}

/** Of values in falling order, the first half of `count` and the last half. An odd one goes to the top. */
function topAndBottom<Value>(falling: ArrayLike<Value>, count: number): Value[] {
  const top = Math.ceil(count / 2);
  return range(count).map((position) => falling[position < top ? position : falling.length - count + position]);
}

function mapRows(points: Matrix, transform: (point: Float64Array) => number[]): Matrix {
  return matrixFromRows(range(points.rows).map((row) => transform(rowOf(points, row))));
}

function extremeColumns(points: Matrix, count: number): number[] {
  const means = columnMeans(points);
  return topAndBottom(
    range(points.columns).sort((a, b) => means[b] - means[a]),
    count,
  );
}

function fittedBasis(offsets: Matrix, { method, dims, iterations, seed }: ReduceSettings): Matrix {
  if (method === 'pca') return principalBasis(offsets, dims);
  const random = seededRandom(seed, 'sketch');
  return iterations > 0
    ? subspaceBasis(offsets, dims, iterations, random)
    : obliviousBasis(offsets.columns, dims, random);
}

/** The orthonormal directions that the reduced coordinates lie along, one in each row. `top-bottom` has none. */
export function reductionBasis(points: Matrix, settings: ReduceSettings): Matrix | undefined {
  switch (settings.method) {
    case 'top-bottom':
      return undefined;
    case 'none':
      return identity(points.columns);
    case 'top-bottom-columns':
      return selectRows(identity(points.columns), extremeColumns(points, settings.dims));
    default:
      return fittedBasis(centred(points), settings);
  }
}

function reduceDistinct(points: Matrix, settings: ReduceSettings): Matrix {
  const { method, dims, iterations } = settings;
  switch (method) {
    case 'none':
      return points;
    case 'top-bottom':
      return mapRows(points, (point) => topAndBottom(point.toSorted().reverse(), dims));
    case 'top-bottom-columns': {
      const columns = extremeColumns(points, dims);
      return mapRows(points, (point) => columns.map((column) => point[column]));
    }
    default: {
      const offsets = centred(points);
      const projected = project(offsets, fittedBasis(offsets, settings), dims);
      if (method === 'pca' || iterations > 0) return projected;
      // A random direction catches 1/width of a squared distance.
      const stretch = Math.sqrt(points.columns / dims);
      return { ...projected, data: projected.data.map((value) => value * stretch) };
    }
  }
}

export function reducePoints(points: Matrix, settings: ReduceSettings): Matrix {
  if (!isOnePoint(points)) return reduceDistinct(points, settings);
  // Reducing one row alone keeps rounding noise from being blown up into a shape.
  return selectRows(reduceDistinct(selectRows(points, [0]), settings), new Array(points.rows).fill(0));
}
