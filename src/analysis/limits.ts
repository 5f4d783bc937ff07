/** The bounds that both the tests and their words need. */

/** With fewer texts than this, loops and correlations are not tested. */
export const FEWEST_TESTED = 8;
/** Each fold of a regression should test two groups. */
export const FEWEST_REGRESSED = 10;

/** A loop with no second counts as this many times as long, so that the ratio stays finite. */
export const LONE_RATIO = 1000;
/** A class whose texts coincide counts as this many times tighter than another, so that the ratio stays finite. */
export const LARGEST_RATIO = 1e6;

/** A ring's gap is under 3 steps, and under a fifth of the whole way round. */
export function widestRingGap(values: number): number {
  return Math.min(3, (values - 1) / 4);
}
