import * as z from 'zod';
import { name } from '../../core/options.js';
import { answers, columns, heavyWork, itemColumn, maxTokens, texts } from '../options.js';

export const predictSchema = z.strictObject({
  texts,
  model: name.describe('The folder or hub id of a classifier, language model or detector (required)'),
  out: name.optional().describe('Write every probability to this CSV file'),
  answers,
  maxTokens,
  ...columns,
  itemColumn,
  ...heavyWork,
});
export type PredictOptions = z.input<typeof predictSchema>;
