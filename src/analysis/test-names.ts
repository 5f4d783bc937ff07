/** Names the statistical tests of a layer. */

/** These compare a layer with draws of the null model. */
export const NULL_TESTS = ['ripsLoop', 'alphaLoop', 'clusters'] as const;
export type NullTest = (typeof NULL_TESTS)[number];
/** They are one family: the classes differ in shape if any is significant. */
export const SHAPE_TESTS = ['shapeH0', 'shapeRips', 'shapeAlpha'] as const;
/** These shuffle the label. */
export const LABEL_TESTS = ['spread', ...SHAPE_TESTS, 'probe', 'betweenClasses'] as const;
export const LEAD_TESTS = { rips: 'leadingLoop', alpha: 'leadingAlphaLoop' } as const;
export const TESTS = [...NULL_TESTS, ...LABEL_TESTS, 'length', ...Object.values(LEAD_TESTS), 'order', 'ring'] as const;
export type TestName = (typeof TESTS)[number];

/** A loop can stand out only if it is this many times as long as the second. */
export const LEADING_RATIO = 4;
/** A loop with no second counts as this many times as long, so that the ratio stays finite. */
export const LONE_RATIO = 1000;
/** A draw for a ring is of the centroids alone, so it costs next to nothing. */
export const RING_DRAWS = 999;

/** Each fold of a regression should test two groups. */
export const FEWEST_REGRESSED = 10;
/** A class whose texts coincide counts as this many times tighter than another, so that the ratio stays finite. */
export const LARGEST_RATIO = 1e6;
