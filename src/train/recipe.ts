/** The settings that decide a fine-tuning run. */

import * as z from 'zod';
import { notNegative, number, oneOf, positive, seed, whole } from '../core/options.js';
import type { Tokens } from '../model/tokens.js';

export const HEADS = ['linear', 'bilstm'] as const;

const belowOne = (error: string): z.ZodNumber => number(error, (value) => value >= 0 && value < 1);

/** bench/recipes.js compares the defaults with other recipes. */
export const recipeSchema = z.object({
  epochs: whole(1, 10_000).default(3).describe('Passes over the training texts'),
  batchSize: whole(1).default(8).describe('Texts in a batch'),
  accumulate: whole(1).default(1).describe('Batches in an optimiser step'),
  learningRate: positive.default(5e-5).describe('The peak learning rate'),
  warmup: belowOne('a share of the steps, from 0 to below 1')
    .default(0.1)
    .describe('The share of the steps for warm-up'),
  weightDecay: notNegative.default(0.01).describe("AdamW's decay, of all but biases and layer norms"),
  clip: notNegative.default(1).describe('The largest norm of the gradient; 0 for none'),
  dropout: belowOne('a number from 0 to below 1')
    .nullable()
    .default(null)
    .describe("One rate of dropout, in place of the model's own"),
  dropoutUntil: number('a number from 0 to 1', (value) => value >= 0 && value <= 1)
    .default(0)
    .describe('The share of the steps that use dropout (default 0; with --dropout, 1)'),
  freeze: whole(0).default(0).describe('Leave the embeddings and this many blocks untrained; 0 trains all'),
  classWeights: oneOf(['none', 'balanced']).default('none').describe("The classes' weights in the loss"),
  evaluationsPerEpoch: whole(1).default(2).describe('How often to validate'),
  patience: whole(0).default(4).describe('Stop after this many validations without gain; 0 never stops early'),
  calibration: oneOf(['none', 'scale', 'refit'])
    .default('scale')
    .describe('How the validation texts correct the last layer'),
  seed,
});
export type Recipe = z.output<typeof recipeSchema>;
export type Calibration = Recipe['calibration'];
export const DEFAULT_RECIPE: Recipe = recipeSchema.parse({});

export interface Example extends Tokens {
  /** The class's position among the labels. */
  label: number;
}

export function classCounts(examples: readonly Example[], classCount: number): number[] {
  const counts = new Array<number>(classCount).fill(0);
  for (const { label } of examples) counts[label]++;
  return counts;
}

/** Each class's weight in the loss. Balanced weights give every class the same total. */
export function classWeightsOf(examples: readonly Example[], classCount: number, { classWeights }: Recipe): number[] {
  return classCounts(examples, classCount).map((count) =>
    classWeights === 'balanced' ? examples.length / (classCount * count) : 1,
  );
}
