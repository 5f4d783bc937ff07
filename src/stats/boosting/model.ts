/** An Explainable Boosting Machine for two classes: log odds that are a sum of small look-up tables. */
import { firstAtLeast, range, sum } from '../../core/arrays.js';

export interface Axis {
  feature: number;
  /** The cuts rise. A value falls in the bin of the first cut that is not below it, or else in the last. */
  cuts: number[];
}

export interface Term {
  /** A term has one axis, or two for a pair. */
  axes: Axis[];
  /** There is a score for each cell, the last axis changing fastest. Their mean over the training cases is 0. */
  scores: number[];
  /** Holds each score's standard deviation over the bags. */
  spreads: number[];
  /** Counts the training cases in each cell. */
  counts: number[];
}

export interface BoostedModel {
  /** The mean log odds of the second class over the training cases. */
  intercept: number;
  terms: Term[];
}

function binOf({ feature, cuts }: Axis, values: ArrayLike<number>): number {
  return firstAtLeast(cuts.length, (cut) => cuts[cut], values[feature]);
}

export function cellOf(axes: readonly Axis[], values: ArrayLike<number>): number {
  return axes.reduce((cell, axis) => cell * (axis.cuts.length + 1) + binOf(axis, values), 0);
}

export function logOdds({ intercept, terms }: BoostedModel, values: ArrayLike<number>): number {
  return terms.reduce((total, { axes, scores }) => total + scores[cellOf(axes, values)], intercept);
}

/** A term's importance is its mean absolute score over the training cases. */
export function importanceOf({ scores, counts }: Term): number {
  return weightedMean(counts, (cell) => Math.abs(scores[cell]));
}

export function weightedMean(weights: readonly number[], valueAt: (position: number) => number): number {
  return weights.reduce((total, weight, position) => total + weight * valueAt(position), 0) / sum(weights);
}

/** Gives the first feature's share of a pair's score, by the Shapley formula for two players. */
function firstShare({ axes, scores, counts }: Term, values: ArrayLike<number>): number {
  const columns = axes[1].cuts.length + 1;
  const [row, column] = axes.map((axis) => binOf(axis, values));
  const withFirst = weightedMean(counts, (cell) => scores[row * columns + (cell % columns)]);
  const withSecond = weightedMean(counts, (cell) => scores[cell - (cell % columns) + column]);
  return (withFirst + scores[row * columns + column] - withSecond) / 2;
}

/** Gives exact Shapley values, with the training cases as background. With the intercept, they sum to the log odds. */
export function contributions({ terms }: BoostedModel, values: ArrayLike<number>): number[] {
  const shares = range(values.length).map(() => 0);
  for (const term of terms) {
    const [first, second] = term.axes;
    const score = term.scores[cellOf(term.axes, values)];
    const own = second ? firstShare(term, values) : score;
    shares[first.feature] += own;
    if (second) shares[second.feature] += score - own;
  }
  return shares;
}
