/** 95% intervals that allow for the likeness of texts within a group. */
import { mean, positionsByKey, sum } from '../core/arrays.js';
import { wilsonInterval, Z_95 } from './scores.js';

export interface Estimate {
  value: number;
  interval: [number, number];
}

/** The cluster-robust variance of the mean. */
function varianceOfMean(values: readonly number[], groups: readonly number[]): number {
  const centre = mean(values);
  const squares = [...positionsByKey(groups).values()].map((rows) => sum(rows.map((row) => values[row] - centre)) ** 2);
  return ((sum(squares) / values.length ** 2) * squares.length) / Math.max(1, squares.length - 1);
}

/** Of values that are never negative. */
export function groupedMean(values: readonly number[], groups: readonly number[]): Estimate {
  const [value, reach] = [mean(values), Z_95 * Math.sqrt(varianceOfMean(values, groups))];
  return { value, interval: [Math.max(0, value - reach), value + reach] };
}

/** Wilson's interval, for as many independent texts as the groups are worth, and never for more than there are. */
export function groupedShare(hits: readonly boolean[], groups: readonly number[]): Estimate {
  const values = hits.map(Number);
  const value = mean(values);
  const worth = (value * (1 - value)) / varianceOfMean(values, groups) || new Set(groups).size;
  return { value, interval: wilsonInterval(value, Math.min(hits.length, worth)) };
}
