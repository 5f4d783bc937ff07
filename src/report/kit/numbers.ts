/** Formats the numbers, intervals and p-values of all pages. */
import { rounded } from '../../core/words.js';
import type { Player } from '../../explain/explanation.js';
import { Z_95 } from '../../stats/intervals.js';
import { LEVEL } from '../../stats/significance.js';

export function fixed(value: number | null | undefined, digits = 2): string {
  return value?.toFixed(digits).replace(/^-(?=[0.]+$)/, '') ?? '–';
}

/** Gives a phrase such as "0.81 (95% interval 0.74 to 0.87)". */
export function withInterval(value: number, interval: readonly [number, number] | undefined): string {
  return interval ? `${fixed(value)} (95% interval ${fixed(interval[0])} to ${fixed(interval[1])})` : fixed(value);
}

/** An approximate tail is not to be trusted below this. */
const SMALLEST_P = 0.0001;

/** Two decimals would make a small p-value 0, and one just over the level equal to it. */
export function briefP(p: number): string {
  if (p < SMALLEST_P) return `<${SMALLEST_P}`;
  if (p >= 0.1) return fixed(p);
  return String(Number(p.toPrecision(p > LEVEL && p.toFixed(3) === LEVEL.toFixed(3) ? 4 : 2)));
}

export function pValue(p: number): string {
  return p < SMALLEST_P ? `p < ${SMALLEST_P}` : `p = ${rounded(p, 2)}`;
}

/** Tells whether a Shapley value's 95% interval leaves out 0. An exact value has no error. */
export function excludesZero({ shap, standardError }: Player): boolean {
  return Math.abs(shap) > Z_95 * standardError;
}
