import * as z from 'zod';
import { leftOpen, name, oneOf, sample, whole } from '../../core/options.js';
import { PLAYER_KINDS } from '../../explain/explanation.js';
import { shapleySchema } from '../library/options.js';
import { answers, columns, heavyWork, maxTokens, runFolder, texts } from '../options.js';

export const EXPLAINED_TEXTS = 20;
export const BACKGROUND_TEXTS = 8;

export const explainSchema = z.strictObject({
  texts: texts.optional(),
  run: name.optional(),
  text: z
    .string({ error: 'a text' })
    .optional()
    .describe('Explain this one text, and without --out only print the result'),
  textPair: z.string({ error: 'a text' }).optional().describe('With --text: the second text of a pair'),
  model: name.optional().describe("The folder or hub id of a classifier or language model (for a run: the run's own)"),
  out: runFolder,
  ...leftOpen({ sample: sample.default(EXPLAINED_TEXTS).describe('How many texts to explain, or "all"') }),
  answers,
  maxTokens,
  ...columns,
  by: oneOf(PLAYER_KINDS)
    .optional()
    .describe('The players (default: words if they are cheap, else sentences; features for a detector)'),
  target: name.optional().describe("The class to explain (default: each text's predicted one)"),
  layer: z
    .union([name, z.int()], { error: 'a layer, such as 12 or head' })
    .optional()
    .describe('With --by dimension: the layer, such as 12 or head'),
  ...leftOpen({
    background: whole(1, 1000)
      .default(BACKGROUND_TEXTS)
      .describe('With --by dimension: how many texts lend their coordinates'),
  }),
  ...shapleySchema.shape,
  ...heavyWork,
});
export type ExplainOptions = z.input<typeof explainSchema>;
export type ParsedExplainOptions = z.output<typeof explainSchema>;
