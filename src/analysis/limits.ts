/** The bounds that both the tests and their words need. */

/** With fewer texts than this, loops and correlations are not tested. */
export const FEWEST_TESTED = 8;
/** Each fold of a regression should test two groups. */
export const FEWEST_REGRESSED = 10;

/** A loop can stand out only if it is this many times as long as the second. */
export const LEADING_RATIO = 4;
/** A loop with no second counts as this many times as long, so that the ratio stays finite. */
export const LONE_RATIO = 1000;
/** A class whose texts coincide counts as this many times tighter than another, so that the ratio stays finite. */
export const LARGEST_RATIO = 1e6;
