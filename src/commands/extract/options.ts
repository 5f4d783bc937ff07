import * as z from 'zod';
import { SITES } from '../../core/layers.js';
import { name, oneOf, seed, toggle } from '../../core/options.js';
import { POOLINGS } from '../../extract/pooling.js';
import { answers, BERT, columns, heavyWork, maxTokens, runFolder, textSample, texts } from '../options.js';

export const trained = oneOf(['include', 'exclude']).describe('What to do with texts that the model was fine-tuned on');

export const extractSchema = z.strictObject({
  texts,
  model: name.default(BERT).describe('The folder or hub id of a model, as OWNER/NAME or OWNER/NAME@REVISION'),
  out: runFolder,
  sample: textSample,
  maxTokens,
  pooling: oneOf(POOLINGS)
    .optional()
    .describe("A text's state (default: the model's own, or else cls, or last for a decoder)"),
  spanColumn: name
    .optional()
    .describe('For --pooling span: the column that holds a piece of each text, such as one word'),
  site: oneOf(SITES)
    .optional()
    .describe("Read each block's output, or what its attention or MLP adds (default residual)"),
  answers,
  randomWeights: toggle
    .default(false)
    .describe('Use seeded initial weights in place of the trained ones, as a control'),
  trained: trained.default('include'),
  ...columns,
  seed,
  ...heavyWork,
});
export type ExtractOptions = z.input<typeof extractSchema>;
