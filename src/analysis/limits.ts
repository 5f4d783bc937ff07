/** The bounds that both the tests and their words need. */

/** With fewer texts than this, loops and correlations are not tested. */
export const FEWEST_TESTED = 8;
/** Each fold of a regression should test two groups. */
export const FEWEST_REGRESSED = 10;

/** Fewer distinct numbers than this are given no shape. */
export const FEWEST_NUMBERS = 20;
/** A wave must come round this often to be told from a smooth curve. */
export const FEWEST_CYCLES = 3;
/** Each value of a transfer column needs this many labelled texts. */
export const FEWEST_TRANSFERRED = 10;

/** A loop with no second counts as this many times as long, so that the ratio stays finite. */
export const LONE_RATIO = 1000;
/** A class whose texts coincide counts as this many times tighter than another, so that the ratio stays finite. */
export const LARGEST_RATIO = 1e6;

/** A ring's gap is under 3 steps, and under a fifth of the whole way round. */
export function widestRingGap(values: number): number {
  return Math.min(3, (values - 1) / 4);
}
