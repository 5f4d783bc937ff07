/** Measures how much a reduction distorts a cloud's distances and neighbours. */
import { median, range } from '../core/arrays.js';
import { type Matrix, rowOf, selectRows, squaredDistances } from '../core/matrix.js';
import { seededRandom, shuffled } from '../core/random.js';
import { isOnePoint } from './reduce.js';

export interface Distortion {
  /** The median over pairs of texts of the reduced distance over the original one. */
  distanceRatio: number;
  /** The median relative error of a distance, once all are divided by `distanceRatio`. */
  rescaledError: number;
  /** The mean share of a text's ten nearest neighbours that are still among its ten nearest. */
  neighboursKept: number;
}

const NEIGHBOURS = 10;
/** Pairs grow with the square of the texts, so a larger cloud is measured on a sample. */
const MAX_MEASURED_POINTS = 1000;

/** Lists the points nearest to one, in order. */
export function nearestOthers(distances: Matrix, point: number, count: number): number[] {
  const from = rowOf(distances, point);
  // The point itself comes first in the sorted row, or ties with its duplicates.
  const farthestKept = from.toSorted()[count];
  return range(from.length)
    .filter((other) => other !== point && from[other] <= farthestKept)
    .sort((a, b) => from[a] - from[b])
    .slice(0, count);
}

function neighboursKept(before: Matrix, after: Matrix): number {
  const count = Math.min(NEIGHBOURS, before.rows - 1);
  let kept = 0;
  for (let point = 0; point < before.rows; point++) {
    const original = nearestOthers(before, point, count);
    kept += nearestOthers(after, point, count).filter((other) => original.includes(other)).length;
  }
  return kept / (count * before.rows);
}

/** Returns null if the texts are all one point, which has no distances to distort. */
export function measureDistortion(original: Matrix, reduced: Matrix, seed: number): Distortion | null {
  const rows = shuffled(range(original.rows), seededRandom(seed, 'distortion'))
    .slice(0, MAX_MEASURED_POINTS)
    .sort((a, b) => a - b);
  const measured = selectRows(original, rows);
  if (isOnePoint(measured)) return null;
  const before = squaredDistances(measured);
  const after = squaredDistances(selectRows(reduced, rows));
  const ratios: number[] = [];
  for (let i = 0; i < rows.length; i++) {
    for (let cell = i * rows.length; cell < i * rows.length + i; cell++) {
      if (before.data[cell] > 0) ratios.push(Math.sqrt(after.data[cell] / before.data[cell]));
    }
  }
  const distanceRatio = median(ratios);
  return {
    distanceRatio,
    rescaledError: distanceRatio > 0 ? median(ratios.map((ratio) => Math.abs(ratio / distanceRatio - 1))) : 1,
    neighboursKept: neighboursKept(before, after),
  };
}
