/** One layer's states in fewer dimensions. */
import { largestMagnitude, range } from '../core/arrays.js';
import { centred, columnMeans, type Matrix, matrixFromRows, rowOf, selectRows } from '../core/matrix.js';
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

function reduceDistinct(points: Matrix, { method, dims, iterations, seed }: ReduceSettings): Matrix {
  switch (method) {
    case 'none':
      return points;
    case 'top-bottom':
      return mapRows(points, (point) => topAndBottom(point.toSorted().reverse(), dims));
    case 'top-bottom-columns': {
      const means = columnMeans(points);
      const byMean = range(points.columns).sort((a, b) => means[b] - means[a]);
      const columns = topAndBottom(byMean, dims);
      return mapRows(points, (point) => columns.map((column) => point[column]));
    }
    case 'pca': {
      const offsets = centred(points);
      return project(offsets, principalBasis(offsets, dims), dims);
    }
    case 'subspace': {
      const offsets = centred(points);
      const random = seededRandom(seed, 'sketch');
      if (iterations > 0) return project(offsets, subspaceBasis(offsets, dims, iterations, random), dims);
      const projected = project(offsets, obliviousBasis(points.columns, dims, random), dims);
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
