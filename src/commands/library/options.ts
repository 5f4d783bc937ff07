/** The options of the functions that work in memory. */

import * as z from 'zod';
import { cycles, homologySettingsSchema } from '../../analysis/settings.js';
import { notNegative, number, oneOf, positive, seed, threads, toggle, whole } from '../../core/options.js';
import { ESTIMATOR_CHOICES, MAX_EVALUATIONS } from '../../explain/budget.js';
import { LINKS } from '../../explain/table.js';
import { MAX_DIMENSION } from '../../topology/cost.js';
import { COMPLEXES, DISTANCE_KINDS } from '../../topology/diagram.js';
import { NORMS } from '../../topology/measures/wasserstein.js';
import { extractSchema } from '../extract/options.js';

export const cloudInput = oneOf(['points', 'distances']);
export const anyNumber = number('a finite number', Number.isFinite);
export const resolution = whole(1, 1000).default(20).describe("The vectors' steps, and pixels on a side");
const interval = z
  .tuple([anyNumber, anyNumber], { error: 'two numbers' })
  .refine(([from, to]) => from < to, { error: 'two rising numbers' });

export const topology = {
  complex: oneOf(COMPLEXES).default('rips').describe('The complex of a file'),
  maxDim: whole(0, MAX_DIMENSION.rips).default(1).describe(`For Rips of a file, up to ${MAX_DIMENSION.rips}`),
  metric: oneOf(DISTANCE_KINDS).default('euclidean').describe('The distance between points'),
  simplices: homologySettingsSchema.shape.simplices,
};

export const persistenceSchema = z.strictObject({
  ...topology,
  input: cloudInput.default('points'),
  threshold: notNegative.optional(),
  cycles: cycles.unwrap().default(0),
  threads,
});
export const alphaComplexSchema = z.strictObject({
  input: cloudInput.default('points'),
  metric: topology.metric,
  threshold: anyNumber,
  weights: z
    .custom<ArrayLike<number>>((value) => Array.isArray(value) || ArrayBuffer.isView(value), {
      error: 'a list of numbers',
    })
    .optional(),
});
export const wassersteinSchema = z.strictObject({
  order: number('a number from 1 to 8', (value) => value >= 1 && value <= 8)
    .default(1)
    .describe('The order of the Wasserstein distance'),
  norm: oneOf(NORMS).default('max').describe("The Wasserstein distance's norm between bars"),
});
export const landscapeSchema = z.strictObject({
  range: interval.optional(),
  resolution,
  levels: whole(1, 1000).default(5),
});
export const imageSchema = z.strictObject({
  births: interval.optional(),
  lifetimes: interval.optional(),
  resolution,
  sigma: positive.optional(),
  birthSigma: positive.optional(),
});
export const shapleySchema = z.strictObject({
  evaluations: whole(1, MAX_EVALUATIONS)
    .optional()
    .describe('The most coalitions to evaluate for a text (default: from a budget of tokens)'),
  estimator: oneOf(ESTIMATOR_CHOICES)
    .default('auto')
    .describe("The estimator, where linear is Kernel SHAP's regression alone"),
  tolerance: positive.optional().describe('Sample until no standard error is above this'),
  interactions: toggle.default(false).describe('Also give the Shapley interaction value of every two players'),
  seed,
});
export const tableSchema = shapleySchema.extend({ link: oneOf(LINKS).default('identity') });
export const modelSchema = extractSchema.pick({
  randomWeights: true,
  seed: true,
  device: true,
  threads: true,
  onProgress: true,
});
export const statesSchema = extractSchema.pick({
  pooling: true,
  maxTokens: true,
  textColumn: true,
  pairColumn: true,
  spanColumn: true,
  onProgress: true,
});

export type ModelOptions = z.input<typeof modelSchema>;
export type StatesOptions = z.input<typeof statesSchema>;
export type PersistenceOptions = z.input<typeof persistenceSchema>;
export type AlphaComplexOptions = z.input<typeof alphaComplexSchema>;
export type WassersteinOptions = z.input<typeof wassersteinSchema>;
export type LandscapeOptions = z.input<typeof landscapeSchema>;
export type ImageOptions = z.input<typeof imageSchema>;
export type ShapleyOptions = z.input<typeof shapleySchema>;
export type TableOptions = z.input<typeof tableSchema>;
