/** 95% intervals for cross-validated accuracies and their differences. A text's hit is its share of right answers. */

import { maximum, mean, positionsByKey, range, sum } from '../core/arrays.js';
import { dot } from '../core/matrix.js';
import { gaussian, type Random } from '../core/random.js';
import { type Estimate, effectiveCount, wilsonInterval, Z_95 } from './intervals.js';
import { LEVEL } from './significance.js';
import { criticalT } from './student.js';

/**
 * Each text also trains the probe that labels the others, so hits are not independent. Where there is little to learn,
 * any two texts help or harm each other alike, which doubles the variance of their mean.
 */
export const SHARED_TRAINING = 2;
const MULTIPLIER_DRAWS = 2000;

/** Returns each group's part in the error of the mean. Their squares add up to its variance. */
function groupErrors(values: readonly number[], groups: readonly number[]): Float64Array {
  const members = [...positionsByKey(groups).values()];
  const centre = mean(values);
  const factor = Math.sqrt((SHARED_TRAINING * members.length) / (members.length - 1)) / values.length;
  return Float64Array.from(members, (rows) => factor * sum(rows.map((row) => values[row] - centre)));
}

/** A few groups that train each other tell little of the variance, so Student's t has fewer degrees of freedom than there are groups. */
function criticalFor(groups: readonly number[]): number {
  const worth = effectiveCount(Array.from(positionsByKey(groups).values(), ({ length }) => length)) / SHARED_TRAINING;
  return criticalT(Math.ceil(worth), LEVEL);
}

/** Wilson's interval, for as many independent texts as the hits are worth, and at `most`. */
export function accuracyEstimate(hits: readonly number[], groups: readonly number[], most = hits.length): Estimate {
  const [value, errors] = [mean(hits), groupErrors(hits, groups)];
  const worth = (value * (1 - value)) / dot(errors, errors) || errors.length;
  return { value, interval: wilsonInterval(value, Math.min(most, worth)) };
}

/** R², by the delta method on the log of the unexplained share. The labels must be standardised. */
export function explainedEstimate(
  errors: readonly number[],
  labels: readonly number[],
  groups: readonly number[],
): Estimate {
  const unexplained = mean(errors);
  const parts = groupErrors(
    errors.map((error, row) => error / unexplained - labels[row] ** 2),
    groups,
  );
  const factor = Math.exp(criticalFor(groups) * Math.sqrt(dot(parts, parts)));
  return { value: 1 - unexplained, interval: [1 - unexplained * factor, 1 - unexplained / factor] };
}

/**
 * Estimates the gain of the second hits over the first, for each pair. The intervals hold all at once, so any that
 * leaves out 0 is a finding. Their common width in standard errors comes from a Gaussian multiplier bootstrap over
 * groups.
 */
export function accuracyGains(
  pairs: readonly (readonly [first: readonly number[], second: readonly number[]])[],
  groups: readonly number[],
  random: Random,
  largestGain = 1,
): Estimate[] {
  const differences = pairs.map(([first, second]) => second.map((hit, row) => hit - first[row]));
  const errors = differences.map((own) => groupErrors(own, groups));
  const deviations = errors.map((own) => Math.sqrt(dot(own, own)));
  const groupCount = new Set(groups).size;
  const largest = range(MULTIPLIER_DRAWS).map(() => {
    const multipliers = Float64Array.from(range(groupCount), () => gaussian(random));
    const scores = errors.map((own, pair) => Math.abs(dot(own, multipliers)) / deviations[pair] || 0);
    // Where the two agree on every text, the interval still has the width of a single normal one.
    return maximum(scores) || Math.abs(multipliers[0]);
  });
  // The multipliers take the variance for known.
  const widening = criticalFor(groups) / Z_95;
  const width = widening * largest.sort((a, b) => a - b)[Math.ceil((1 - LEVEL) * MULTIPLIER_DRAWS)];
  return differences.map((own, pair) => {
    // Agreement on these texts does not rule out a difference on others, so one more group is taken to differ.
    const [value, reach] = [mean(own), width * Math.hypot(deviations[pair], 1 / groupCount)];
    return { value, interval: [Math.max(-largestGain, value - reach), Math.min(largestGain, value + reach)] };
  });
}
