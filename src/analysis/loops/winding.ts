/** Measures a stated cyclic order among centroids, from their distances. Results are in mean distances. */
import { maximum, mean, range, sum } from '../../core/arrays.js';
import type { Matrix } from '../../core/matrix.js';

export function pairsOf(count: number): [first: number, second: number][] {
  return range(count).flatMap((second) => range(second).map((first): [number, number] => [first, second]));
}

export function meanOfPairs({ rows, data }: Matrix): number {
  return sum(data) / (rows * (rows - 1));
}

/** Link i joins place i of the order to the next, and the last link joins the ends. */
function linksOf({ rows, data }: Matrix, order = range(rows)): number[] {
  return order.map((own, place) => data[own * rows + order[(place + 1) % rows]]);
}

export function weakestLink(distances: Matrix): number {
  const links = linksOf(distances);
  return links.indexOf(maximum(links));
}

/** How much closer neighbours in this order are than any two centroids. */
export function orderliness(distances: Matrix, order?: number[]): number {
  return 1 - mean(linksOf(distances, order)) / meanOfPairs(distances);
}

/** How much shorter the weakest link is than the distance between centroids a third of the cycle or more apart. */
export function closure(distances: Matrix): number {
  const { rows: count, data } = distances;
  let [total, pairs] = [0, 0];
  for (let lag = Math.ceil(count / 3); count - lag >= count / 3; lag++) {
    for (let first = 0; first + lag < count; first++, pairs++) total += data[first * count + first + lag];
  }
  return (total / pairs - maximum(linksOf(distances))) / meanOfPairs(distances);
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
