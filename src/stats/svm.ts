/** A support vector machine on a given kernel, by SMO with second-order selection (Fan, Chen and Lin), as in LIBSVM. */
import { commonest, range } from '../core/arrays.js';

/** Holds the kernel's value for every pair of cases, row by row. */
export interface SvmKernel {
  size: number;
  values: Float32Array;
}

/** A case's decision value: positive for the class with the sign +1. */
export type Decision = (row: number) => number;

const LEAST_CURVATURE = 1e-12;

/** `signs` has +1 or −1 for each of `rows`, and both occur. `cost` is C. */
export function fitSvm(
  { size, values }: SvmKernel,
  rows: readonly number[],
  signs: readonly number[],
  cost: number,
  tolerance = 1e-3,
): Decision {
  const count = rows.length;
  const columns = Int32Array.from(rows);
  const diagonal = Float64Array.from(rows, (row) => values[row * size + row]);
  // A weight is a multiplier times its sign, and a slope is the dual's derivative along it.
  const weights = new Float64Array(count);
  const slopes = Float64Array.from(signs);
  const upper = slopes.map((sign) => Math.max(0, sign * cost));
  const lower = slopes.map((sign) => Math.min(0, sign * cost));
  let [highest, lowest] = [0, 0];
  for (;;) {
    let rising = -1;
    highest = -Infinity;
    for (let at = 0; at < count; at++) {
      if (slopes[at] <= highest || weights[at] >= upper[at]) continue;
      rising = at;
      highest = slopes[at];
    }
    const risingRow = columns[rising] * size;
    let falling = -1;
    let bestGain = 0;
    let bestStep = 0;
    lowest = Infinity;
    for (let at = 0; at < count; at++) {
      if (weights[at] <= lower[at]) continue;
      if (slopes[at] < lowest) lowest = slopes[at];
      const gap = highest - slopes[at];
      if (gap <= 0) continue;
      const curvature = Math.max(
        LEAST_CURVATURE,
        diagonal[rising] + diagonal[at] - 2 * values[risingRow + columns[at]],
      );
      if (gap * gap <= bestGain * curvature) continue;
      falling = at;
      bestStep = gap / curvature;
      bestGain = gap * bestStep;
    }
    if (highest - lowest < tolerance) break;
    const step = Math.min(bestStep, upper[rising] - weights[rising], weights[falling] - lower[falling]);
    weights[rising] = Math.min(upper[rising], weights[rising] + step);
    weights[falling] = Math.max(lower[falling], weights[falling] - step);
    const fallingRow = columns[falling] * size;
    for (let at = 0; at < count; at++)
      slopes[at] -= step * (values[risingRow + columns[at]] - values[fallingRow + columns[at]]);
  }
  const bias = (highest + lowest) / 2;
  const support = range(count).filter((at) => weights[at] !== 0);
  return (row) => support.reduce((total, at) => total + weights[at] * values[row * size + columns[at]], bias);
}

/** Handles any number of classes by a vote of every pair. `labels` is indexed like the kernel. */
export function fitSvmClassifier(
  kernel: SvmKernel,
  rows: readonly number[],
  labels: readonly number[],
  cost: number,
): (row: number) => number {
  const classes = [...new Set(rows.map((row) => labels[row]))].sort((a, b) => a - b);
  const contests = classes.flatMap((first, place) =>
    classes.slice(place + 1).map((second) => {
      const own = rows.filter((row) => labels[row] === first || labels[row] === second);
      const decide = fitSvm(
        kernel,
        own,
        own.map((row) => (labels[row] === first ? 1 : -1)),
        cost,
      );
      return (row: number): number => (decide(row) > 0 ? first : second);
    }),
  );
  return (row) => commonest(contests.map((winnerOf) => winnerOf(row)).sort((a, b) => a - b)) ?? classes[0];
}
