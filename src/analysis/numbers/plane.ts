/** Places each value in the plane of a period, as fitted on other values. Any points make a circle on a plane that was fitted to them. */
import { range } from '../../core/arrays.js';
import { Cholesky } from '../../core/cholesky.js';
import { addMultiple, dot, type Matrix, matrixFromRows, rowOf, rowProducts, selectRows, transpose } from '../../core/matrix.js';
import { seededRandom } from '../../core/random.js';
import { groupedFolds } from '../../stats/folds.js';
import { logarithmsOf } from './number-line.js';

/** Gives x and y of each value in turn, where the fitted wave has the radius 1. A period of two steps has no y. */
export function planeOf(values: readonly number[], centroids: Matrix, period: number, seed: number): number[] {
  const fromZero = (own: readonly number[]): number[] => own.map((value) => (value - own[0]) / (own[own.length - 1] - own[0]));
  const waves = [Math.cos, Math.sin].map((wave) => values.map((value) => wave((2 * Math.PI * (value - values[0])) / period)));
  const terms = transpose(matrixFromRows([...waves, values.map(() => 1), fromZero(values), fromZero(logarithmsOf(values))]));
  const positions: number[] = [];
  for (const { train, test } of groupedFolds(values.map(() => 0), range(values.length), seededRandom(seed, 'plane'))) {
    const known = transpose(selectRows(terms, train));
    const equations = Cholesky.of(rowProducts(known, known), 1e-8) as Cholesky;
    const weights = transpose(matrixFromRows(train.map((value) => equations.solve(rowOf(terms, value)))));
    const directions = rowProducts(weights, transpose(selectRows(centroids, train)));
    const size = Math.max(...[0, 1].map((axis) => dot(rowOf(directions, axis), rowOf(directions, axis))));
    for (const value of test) {
      const rest = rowOf(centroids, value).slice();
      for (const term of range(terms.columns).slice(2)) addMultiple(rest, -rowOf(terms, value)[term], rowOf(directions, term));
      for (const axis of [0, 1]) positions[2 * value + axis] = Number((dot(rest, rowOf(directions, axis)) / size).toFixed(3));
    }
  }
  return positions;
}
