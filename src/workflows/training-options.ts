/** The options of `finetune` and `predict`. */
import * as z from 'zod';
import { CALIBRATIONS, CLASS_WEIGHTS, HEADS, type Recipe } from '../core/training.js';
import { DEFAULT_RECIPE } from '../train/recipe.js';
import {
  common,
  DEFAULTS,
  name,
  notNegative,
  number,
  oneOf,
  positive,
  reading,
  sample,
  texts,
  toggle,
  whole,
} from './options.js';

const share = number('a number from 0 to 1', (value) => value >= 0 && value <= 1);
const partShare = number('a number between 0 and 1', (value) => value > 0 && value < 1);

const recipe = {
  epochs: whole(1, 10_000).default(DEFAULT_RECIPE.epochs),
  batchSize: whole(1).default(DEFAULT_RECIPE.batchSize),
  accumulate: whole(1).default(DEFAULT_RECIPE.accumulate),
  learningRate: positive.default(DEFAULT_RECIPE.learningRate),
  warmup: number('a share of the steps, from 0 to below 1', (value) => value >= 0 && value < 1).default(
    DEFAULT_RECIPE.warmup,
  ),
  weightDecay: notNegative.default(DEFAULT_RECIPE.weightDecay),
  clip: notNegative.default(DEFAULT_RECIPE.clip),
  dropout: number('a number from 0 to below 1', (value) => value >= 0 && value < 1).optional(),
  dropoutUntil: share.optional(),
  freeze: whole(0).default(DEFAULT_RECIPE.freeze),
  classWeights: oneOf(CLASS_WEIGHTS).default(DEFAULT_RECIPE.classWeights),
  evaluationsPerEpoch: whole(1).default(DEFAULT_RECIPE.evaluationsPerEpoch),
  patience: whole(0).default(DEFAULT_RECIPE.patience),
  calibration: oneOf(CALIBRATIONS).default(DEFAULT_RECIPE.calibration),
  seed: whole(0).default(DEFAULT_RECIPE.seed),
};

export const finetuneSchema = z.strictObject({
  ...common,
  ...reading,
  ...recipe,
  texts,
  model: name.default(DEFAULTS.model),
  out: name.optional(),
  force: toggle.default(false),
  sample: sample.default('all'),
  head: oneOf(HEADS).default('linear'),
  validation: texts.optional(),
  test: texts.optional(),
  validationShare: partShare.optional(),
  testShare: partShare.optional(),
  checkpointSeconds: notNegative.default(DEFAULTS.checkpointSeconds),
});

export const predictSchema = z.strictObject({
  ...common,
  ...reading,
  texts,
  model: name,
  out: name.optional(),
  force: toggle.default(false),
});

export type FinetuneOptions = z.input<typeof finetuneSchema>;
export type ParsedFinetuneOptions = z.output<typeof finetuneSchema>;
export type PredictOptions = z.input<typeof predictSchema>;

export function recipeOf(options: ParsedFinetuneOptions): Recipe {
  const chosen = Object.keys(recipe).map((key) => [key, options[key as keyof Recipe]]);
  return {
    ...Object.fromEntries(chosen),
    dropout: options.dropout ?? null,
    // Whoever names a rate expects it to be used throughout.
    dropoutUntil: options.dropoutUntil ?? (options.dropout ? 1 : DEFAULT_RECIPE.dropoutUntil),
  };
}
