/** Works with a number for each pair of a cycle's places, in the order of `pairsOf`. */
import { range, sum } from '../../core/arrays.js';
import { addMultiple, dot, type Matrix } from '../../core/matrix.js';

export function pairsOf(count: number): [first: number, second: number][] {
  return range(count).flatMap((second) => range(second).map((first): [number, number] => [first, second]));
}

export function ofPairs(count: number, valueAt: (first: number, second: number, pair: number) => number): Float64Array {
  const values = new Float64Array((count * (count - 1)) / 2);
  for (let second = 0, pair = 0; second < count; second++)
    for (let first = 0; first < second; first++, pair++) values[pair] = valueAt(first, second, pair);
  return values;
}

export function ofLags(count: number, valueAt: (lag: number) => number): Float64Array {
  const byLag = range(count).map(valueAt);
  return ofPairs(count, (first, second) => byLag[second - first]);
}

/** `order` has the value at each place. */
export function distancesInOrder({ rows, data }: Matrix, order: readonly number[]): Float64Array {
  return ofPairs(rows, (first, second) => data[order[first] * rows + order[second]]);
}

/** Takes out the least-squares fit of a term for each place. */
function withoutOwnTerms(count: number, values: Float64Array): Float64Array {
  const totals = new Float64Array(count);
  for (let second = 0, pair = 0; second < count; second++) {
    for (let first = 0; first < second; first++, pair++) {
      totals[first] += values[pair];
      totals[second] += values[pair];
    }
  }
  const centre = sum(totals) / (count - 1);
  return ofPairs(
    count,
    (first, second, pair) => values[pair] - (totals[first] + totals[second] - centre) / (count - 2),
  );
}

const parities = new Map<number, Float64Array>();

/**
 * An odd value, as "May" is, lies far from all others, and odd numbers may lie far from even ones. Both add a term to the
 * squared distances, which this takes out. Only a cycle of an even count has odd and even places.
 */
export function withoutOddities(count: number, values: Float64Array): Float64Array {
  const rest = withoutOwnTerms(count, values);
  if (count % 2 === 1) return rest;
  const parity =
    parities.get(count) ??
    withoutOwnTerms(
      count,
      ofLags(count, (lag) => lag % 2),
    );
  parities.set(count, parity);
  addMultiple(rest, -dot(rest, parity) / dot(parity, parity), parity);
  return rest;
}

/** Gives a function that correlates squared distances with how far apart their places are, oddities aside. Near places count most. */
export function orderCorrelation(count: number): (squared: Matrix, order?: readonly number[]) => number {
  const expected = withoutOddities(
    count,
    ofLags(count, (lag) => -1 / Math.min(lag, count - lag)),
  );
  return (squared, order = range(count)) => {
    const all = distancesInOrder(squared, order);
    const rest = withoutOddities(count, all);
    // What oddities explain whole leaves only rounding errors.
    if (!(dot(rest, rest) > 1e-20 * dot(all, all))) return 0;
    return dot(rest, expected) / Math.sqrt(dot(rest, rest) * dot(expected, expected));
  };
}
