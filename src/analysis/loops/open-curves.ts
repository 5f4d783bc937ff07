/**
 * The null of closure: open curves fitted to the centroids. A shuffled order would not do, since in high dimension far
 * distances level off, and the ends of a curve then meet by chance.
 */
import { deviation, mean, positionsByKey, range, sum } from '../../core/arrays.js';
import {
  identity,
  type Matrix,
  matrixFromRows,
  rowOf,
  rowProducts,
  squaredDistances,
  transpose,
  zeros,
} from '../../core/matrix.js';
import { chiSquared, gaussian, type Random } from '../../core/random.js';
import { eigenpairsWithin } from '../../reduce/linear-algebra.js';
import { pairsOf, weakestLink } from './winding.js';

/** The drawn curves have between this few and this many independent coordinates. */
const WIDTHS = { least: 2, most: 500 };

export function distancesOf(points: Matrix): Matrix {
  const squared = squaredDistances(points);
  return { ...squared, data: squared.data.map(Math.sqrt) };
}

/** Isotonic regression of lists of values on their position, by pooling adjacent violators. */
function risingMeans(lists: readonly number[][]): number[] {
  const pools: { values: number[]; lists: number }[] = [];
  for (const values of lists) {
    let pool = { values, lists: 1 };
    for (let last = pools.at(-1); last && mean(last.values) > mean(pool.values); last = pools.at(-1)) {
      pool = { values: [...last.values, ...pool.values], lists: last.lists + pool.lists };
      pools.pop();
    }
    pools.push(pool);
  }
  return pools.flatMap((pool) => range(pool.lists).fill(mean(pool.values)));
}

/** Classical scaling: points whose squared distances are as near to these as Euclid allows. */
function pointsAt(squared: Matrix): Matrix {
  const count = squared.rows;
  const means = range(count).map((row) => sum(rowOf(squared, row)) / count);
  const gram = squared.data.map(
    (value, at) => (means[Math.floor(at / count)] + means[at % count] - mean(means) - value) / 2,
  );
  const { values, vectors } = eigenpairsWithin(identity(count), { ...squared, data: gram }, count);
  return transpose(
    matrixFromRows(values.map((value, axis) => rowOf(vectors, axis).map((own) => own * Math.sqrt(Math.max(0, value))))),
  );
}

/** The transpose of Bartlett's factor stands for `count` Gaussian points of this width, with far fewer numbers. */
function gaussianFrame(count: number, width: number, random: Random): Matrix {
  const frame = zeros(Math.min(count, width), count);
  for (let axis = 0; axis < frame.rows; axis++) {
    frame.data[axis * count + axis] = Math.sqrt(chiSquared(width - axis, random));
    for (let point = axis + 1; point < count; point++) frame.data[axis * count + point] = gaussian(random);
  }
  return frame;
}

/**
 * Cuts the cycle at its weakest link, and fits squared distance as a rising function of the lag along what is left.
 * The scatter about that fit tells how many coordinates vary. Each call of the result draws one curve's distances.
 */
export function openCurves(distances: Matrix): (random: Random) => Matrix {
  const { rows: count, data } = distances;
  const start = weakestLink(distances) + 1;
  const near = pairsOf(count).filter(([first, second]) => second - first <= count / 2);
  const lags = near.map(([first, second]) => second - first);
  const squares = near.map(
    ([first, second]) => data[((start + first) % count) * count + ((start + second) % count)] ** 2,
  );
  const byLag = [
    0,
    ...risingMeans(Array.from(positionsByKey(lags).values(), (own) => own.map((pair) => squares[pair]))),
  ];
  const ratios = squares.map((square, pair) => square / byLag[lags[pair]] || 1);
  const variance = (deviation(ratios) ** 2 * near.length) / (near.length - Math.floor(count / 2));
  const width = Math.floor(Math.min(WIDTHS.most, Math.max(WIDTHS.least, 2 / variance)));
  const fitted = range(count).map((first) =>
    range(count).map((second) => byLag[Math.min(Math.abs(second - first), byLag.length - 1)]),
  );
  const root = pointsAt(matrixFromRows(fitted));
  return (random) => distancesOf(rowProducts(root, gaussianFrame(count, width, random)));
}
