/** Measures a stated cyclic order among centroids, from their distances. Results are in mean distances. */
import { mean, range, sum } from '../../core/arrays.js';
import { type Matrix, squaredDistances } from '../../core/matrix.js';
import { pairsOf } from './cycle-pairs.js';

export function distancesOf(points: Matrix): Matrix {
  const squared = squaredDistances(points);
  return { ...squared, data: squared.data.map(Math.sqrt) };
}

function meanOfPairs({ rows, data }: Matrix): number {
  return sum(data) / (rows * (rows - 1));
}

/** How much closer neighbours are than any two centroids. */
export function orderliness(distances: Matrix): number {
  const { rows, data } = distances;
  return 1 - mean(range(rows).map((place) => data[place * rows + ((place + 1) % rows)])) / meanOfPairs(distances);
}

/**
 * The time from the first Rips cycle that goes round the order to the first triangle that does, and so fills it.
 * It is 0 if the first such cycle is a triangle.
 */
export function windingLifetime(distances: Matrix): number {
  const { rows: count, data } = distances;
  const lengthOf = (first: number, second: number): number => data[first * count + second];
  // An edge goes the shorter way round, and a tie goes forward from the earlier centroid.
  const stepOf = (first: number, second: number): number => second - first - (second - first > count / 2 ? count : 0);
  const pairs = pairsOf(count).sort((a, b) => lengthOf(...a) - lengthOf(...b));
  let death = Infinity;
  for (const [first, second] of pairs) {
    for (let third = second + 1; third < count; third++) {
      if (stepOf(first, second) + stepOf(second, third) === stepOf(first, third)) continue;
      death = Math.min(death, Math.max(lengthOf(first, second), lengthOf(second, third), lengthOf(first, third)));
    }
  }
  const [parts, lifts] = [range(count), range(count).fill(0)];
  const birth = pairs.find(([first, second]) => {
    const offset = lifts[first] + stepOf(first, second) - lifts[second];
    const [kept, moved] = [parts[first], parts[second]];
    if (kept === moved) return offset !== 0;
    for (const own of range(count).filter((member) => parts[member] === moved)) {
      lifts[own] += offset;
      parts[own] = kept;
    }
    return false;
  }) as [number, number];
  return (death - lengthOf(...birth)) / meanOfPairs(distances);
}
