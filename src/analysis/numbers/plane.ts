/** Places each value in the plane of a period, as fitted on other values. Any points make a circle on a plane that was fitted to them. */
import { range } from '../../core/arrays.js';
import { Cholesky } from '../../core/cholesky.js';
import { dot, type Matrix, matrixFromRows, rowOf, rowProducts, transpose } from '../../core/matrix.js';
import { seededRandom, shuffled } from '../../core/random.js';
import { FOLDS } from '../../stats/folds.js';
import { logarithmsOf } from './number-line.js';

/** Gives x and y of each value in turn, where the fitted wave has the radius 1. A period of two steps has no y. `coordinates` are the centroids transposed. */
export function planeOf(
  values: readonly number[],
  centroids: Matrix,
  coordinates: Matrix,
  period: number,
  seed: number,
): number[] {
  const fromZero = (own: readonly number[]): number[] =>
    own.map((value) => (value - own[0]) / (own[own.length - 1] - own[0]));
  const waves = [Math.cos, Math.sin].map((wave) =>
    values.map((value) => wave((2 * Math.PI * (value - values[0])) / period)),
  );
  const terms = transpose(
    matrixFromRows([...waves, values.map(() => 1), fromZero(values), fromZero(logarithmsOf(values))]),
  );
  const foldOf = shuffled(
    values.map((_, value) => value % FOLDS),
    seededRandom(seed, 'plane'),
  );
  const weights = range(FOLDS).flatMap((fold) => {
    const known = values.map((_, value) => rowOf(terms, value).map((term) => (foldOf[value] === fold ? 0 : term)));
    const columns = transpose(matrixFromRows(known));
    const equations = Cholesky.of(rowProducts(columns, columns), 1e-8) as Cholesky;
    const solved = known.map((row) => equations.solve(row));
    return range(terms.columns).map((term) => solved.map((row) => row[term]));
  });
  // Each fold has a direction for each term.
  const directions = rowProducts(matrixFromRows(weights), coordinates);
  const [along, overlaps] = [rowProducts(centroids, directions), rowProducts(directions, directions)];
  return values.flatMap((_, value) => {
    const first = foldOf[value] * terms.columns;
    const size = Math.max(rowOf(overlaps, first)[first], rowOf(overlaps, first + 1)[first + 1]);
    return [first, first + 1].map((axis) => {
      const ofTrend = dot(
        rowOf(terms, value).subarray(2),
        rowOf(overlaps, axis).subarray(first + 2, first + terms.columns),
      );
      return Number(((rowOf(along, value)[axis] - ofTrend) / size).toFixed(3));
    });
  });
}
