/** Names the statistical tests of a layer. */

/** These compare a layer with draws of the null model. */
export const NULL_TESTS = ['ripsLoop', 'alphaLoop', 'clusters'] as const;
export type NullTest = (typeof NULL_TESTS)[number];
/** They are one family: the classes differ in shape if any is significant. */
export const SHAPE_TESTS = ['shapeH0', 'shapeRips', 'shapeAlpha'] as const;
export const TESTS = [...NULL_TESTS, 'spread', ...SHAPE_TESTS, 'probe', 'betweenClasses', 'length'] as const;
export type TestName = (typeof TESTS)[number];

/** A class whose texts coincide counts as this many times tighter than another, so that the ratio stays finite. */
export const LARGEST_RATIO = 1e6;
