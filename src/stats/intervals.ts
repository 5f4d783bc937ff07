/** 95% intervals that allow for the likeness of texts within a group. */
import { positionsByKey, range, sum } from '../core/arrays.js';
import { LEVEL } from './significance.js';
import { criticalT } from './student.js';

export type Interval = [number, number];

export interface Estimate {
  value: number;
  interval: Interval;
}

/** What a claim rests on: `count` items if there are `columns`, or else that many groups or single texts. */
export interface Units {
  count: number;
  texts: number;
  columns: string[];
  /** The items are not simply the values of one column. */
  areNotValues?: true;
  /** The items could not be held out, so nothing is claimed. */
  tooFew?: true;
  /** An earlier version's tests took no account of these items, so nothing is claimed. */
  ignored?: true;
}

export const Z_95 = 1.959963984540054;
/** Five groups all fall on one side by luck more often than once in twenty times. */
export const FEWEST_INDEPENDENT = 6;

export function wilsonInterval(share: number, count: number): Interval {
  const slack = Z_95 ** 2 / count;
  const reach = Math.sqrt(slack * share * (1 - share) + slack ** 2 / 4);
  return [
    Math.max(0, (share + slack / 2 - reach) / (1 + slack)),
    Math.min(1, (share + slack / 2 + reach) / (1 + slack)),
  ];
}

/** A group's weight, and the weighted sum of its values. */
interface Tally {
  weight: number;
  total: number;
}

function talliesOf(values: readonly number[], groups: readonly number[], weights?: readonly number[]): Tally[] {
  return [...positionsByKey(groups).values()].map((rows) => ({
    weight: sum(rows.map((row) => weights?.[row] ?? 1)),
    total: sum(rows.map((row) => (weights?.[row] ?? 1) * values[row])),
  }));
}

/** The mean and its cluster-robust variance, in which a group's residual is corrected for its pull on the mean (CR2). */
function meanOf(tallies: readonly Tally[]): { value: number; variance: number } {
  const whole = sum(tallies.map(({ weight }) => weight));
  const value = sum(tallies.map(({ total }) => total)) / whole;
  const squares = tallies.map(({ weight, total }) => (total - weight * value) ** 2 / (1 - weight / whole));
  return { value, variance: tallies.length > 1 ? sum(squares) / whole ** 2 : Number.NaN };
}

/** Returns Kish's effective sample size: the number of equal weights that these are worth. */
export function effectiveCount(weights: readonly number[]): number {
  return sum(weights) ** 2 / sum(weights.map((weight) => weight * weight));
}

/** Says how many standard errors an interval reaches. Few groups, or very unequal ones, tell little of the variance. */
function reachOf(tallies: readonly Tally[], level = LEVEL): number {
  return criticalT(Math.max(1, Math.round(effectiveCount(tallies.map(({ weight }) => weight))) - 1), level);
}

function studentInterval(tallies: readonly Tally[], choices = 1): Estimate {
  const { value, variance } = meanOf(tallies);
  const reach = tallies.length > 1 ? reachOf(tallies, LEVEL / choices) * Math.sqrt(variance) : Infinity;
  return { value, interval: [value - reach, value + reach] };
}

/** Student's interval over the groups. With one group it has no ends. Those of as many `choices` hold all together. */
export function groupedSignedMean(values: readonly number[], groups: readonly number[], choices = 1): Estimate {
  return studentInterval(talliesOf(values, groups), choices);
}

/** Estimates the sum of `parts` over that of `wholes`, which are positive. */
export function groupedRatio(parts: readonly number[], wholes: readonly number[], groups: readonly number[]): Estimate {
  const shares = parts.map((part, row) => part / wholes[row]);
  return studentInterval(talliesOf(shares, groups, wholes));
}

/** The values are never negative, so the interval stops at 0. */
export function groupedMean(values: readonly number[], groups: readonly number[]): Estimate {
  const { value, interval } = groupedSignedMean(values, groups);
  return { value, interval: [Math.max(0, interval[0]), interval[1]] };
}

/** Wilson's interval, for as many independent texts as the groups are worth (Korn and Graubard), and never for more than there are. */
export function groupedShare(hits: readonly boolean[], groups: readonly number[]): Estimate {
  const tallies = talliesOf(hits.map(Number), groups);
  const { value, variance } = meanOf(tallies);
  const worth = ((value * (1 - value)) / variance) * (Z_95 / reachOf(tallies)) ** 2 || tallies.length;
  const count = tallies.length === hits.length ? hits.length : Math.min(hits.length, Math.max(1, worth));
  return { value, interval: wilsonInterval(value, count) };
}

/** These widen an interval beyond the luck of the texts. */
export interface Allowances {
  /** The estimate was picked from this many, whose intervals then hold all together (Bonferroni). */
  choices?: number;
  varianceFactor?: number;
}

/**
 * Student's interval after adding texts with the values `added`, which also mark the ends of the range. They keep the
 * interval from shrinking to a point where nearly all values are equal.
 */
function adjustedMean(
  values: readonly number[],
  groups: readonly number[],
  added: readonly number[],
  { choices = 1, varianceFactor = 1 }: Allowances,
  weights?: readonly number[],
): Estimate {
  const tallies = talliesOf(values, groups, weights);
  const { value, variance } = meanOf(tallies);
  const [least, most] = [Math.min(...added), Math.max(...added)];
  if (tallies.length < FEWEST_INDEPENDENT) return { value, interval: [least, most] };
  // An added text weighs as much as the real ones that are together worth one independent text.
  // Where all values are equal, nothing shows that a group is worth more than one.
  const alone = meanOf(talliesOf(values, range(values.length), weights)).variance;
  const designEffect = new Set(values).size > 1 ? variance / alone : values.length / tallies.length;
  const weight = Math.max(1, designEffect) * (weights ? sum(weights) / effectiveCount(weights) : 1);
  const adjusted = meanOf([...tallies, ...added.map((own) => ({ weight, total: weight * own }))]);
  const reach = reachOf(tallies, LEVEL / choices) * Math.sqrt(varianceFactor * adjusted.variance);
  return {
    value,
    interval: [
      Math.max(least, Math.min(value, adjusted.value - reach)),
      Math.min(most, Math.max(value, adjusted.value + reach)),
    ],
  };
}

/** Estimates the mean difference of two shares on the same texts: Bonett and Price's interval, over groups. */
export function pairedDifference(
  first: readonly number[],
  second: readonly number[],
  groups: readonly number[],
  allowances: Allowances = {},
): Estimate {
  const differences = first.map((own, row) => own - second[row]);
  return adjustedMean(differences, groups, [-1, 1], allowances);
}

/** The mean over classes of the share that is right: Agresti and Coull's interval, over groups. */
export function balancedAccuracy(
  hits: readonly number[],
  labels: readonly number[],
  groups: readonly number[],
  allowances: Allowances = {},
): Estimate {
  const members = positionsByKey(labels);
  const weights = labels.map((label) => 1 / (members.get(label) as number[]).length);
  return adjustedMean(hits, groups, [0, 0, 1, 1], allowances, weights);
}
