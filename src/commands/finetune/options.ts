import * as z from 'zod';
import { leftOpen, name, notNegative, oneOf, whole } from '../../core/options.js';
import { HEADS, recipeSchema } from '../../train/recipe.js';
import {
  BERT,
  columns,
  heavyWork,
  heldOut,
  itemColumn,
  maxTokens,
  modelFolder,
  textSample,
  texts,
} from '../options.js';

const [validation, validationShare] = heldOut('validate');
const [test, testShare] = heldOut('test');

export const finetuneSchema = z.strictObject({
  texts,
  model: name.default(BERT).describe('The folder or hub id of an encoder, such as BERT or ModernBERT'),
  out: modelFolder,
  sample: textSample,
  maxTokens,
  ...columns,
  itemColumn,
  validation,
  validationShare,
  test,
  testShare,
  head: oneOf(HEADS)
    .default('linear')
    .describe('The classifier on top of the encoder, where bilstm reads up to 128 tokens'),
  ...recipeSchema.shape,
  ...leftOpen({ dropoutUntil: recipeSchema.shape.dropoutUntil, patience: recipeSchema.shape.patience }),
  keepCheckpoints: whole(2, 100)
    .optional()
    .describe('Keep this many evenly spaced models, the start included, for sweep --checkpoints'),
  checkpointSeconds: notNegative.default(120).describe('The time between checkpoints'),
  ...heavyWork,
});
export type FinetuneOptions = z.input<typeof finetuneSchema>;
export type ParsedFinetuneOptions = z.output<typeof finetuneSchema>;
