/** The tail of a weighted sum of chi-squared variables, by the saddlepoint (Kuonen, 1999). */
import { bisect, maximum, sum } from '../core/arrays.js';
import { tailOfT } from './student.js';

export type ChiSquaredTerm = [weight: number, freedom: number];

/** With this many degrees of freedom, Student's tail is a little above the normal one. */
const NEARLY_NORMAL = 1000;

/** Gives the chance that the sum is positive. Some weight must be positive. Where the sum's mean is not negative, it gives 1. */
export function chanceOverZero(terms: readonly ChiSquaredTerm[]): number {
  const total = (partOf: (weight: number) => number): number =>
    sum(terms.map(([weight, freedom]) => freedom * partOf(weight)));
  if (total((weight) => weight) >= 0) return 1;
  const pole = 1 / (2 * maximum(terms.map(([weight]) => weight)));
  const saddle = bisect((at) => total((weight) => weight / (1 - 2 * at * weight)) >= 0, pole);
  const root = Math.sqrt(total((weight) => Math.log1p(-2 * saddle * weight)));
  const scale = saddle * Math.sqrt(total((weight) => 2 * (weight / (1 - 2 * saddle * weight)) ** 2));
  const score = root + Math.log(scale / root) / root;
  return score > 0 ? tailOfT(NEARLY_NORMAL, score) / 2 : 1;
}
