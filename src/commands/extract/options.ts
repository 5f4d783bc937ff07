import * as z from 'zod';
import { name, oneOf, seed } from '../../core/options.js';
import { POOLINGS } from '../../extract/pooling.js';
import { BERT, columns, device, force, maxTokens, runFolder, running, textSample, texts } from '../options.js';

export const trained = oneOf(['include', 'exclude']).describe('What to do with texts that the model was fine-tuned on');

export const extractSchema = z.strictObject({
  texts,
  model: name.default(BERT).describe('The hub id or folder of a BERT, RoBERTa, DistilBERT or GPT-2'),
  out: runFolder,
  sample: textSample,
  maxTokens,
  pooling: oneOf(POOLINGS).optional().describe("A text's state (default cls; last for GPT-2)"),
  trained: trained.default('include'),
  ...columns,
  seed,
  force,
  device,
  ...running,
});
export type ExtractOptions = z.input<typeof extractSchema>;
