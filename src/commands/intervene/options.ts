import * as z from 'zod';
import { name, oneOf, sample, seed } from '../../core/options.js';
import { DIRECTIONS } from '../../intervene/results.js';
import { heavyWork, itemColumn } from '../options.js';

export const interveneSchema = z.strictObject({
  run: name,
  labelColumn: name
    .optional()
    .describe('The column whose direction is steered and erased, or "length" (default: the run\'s labels)'),
  itemColumn,
  direction: oneOf(DIRECTIONS)
    .default('mean')
    .describe("Fit directions on the mean of each text's tokens, or on the run's pooled states"),
  sample: sample.default(100).describe('How many texts to use, or "all"'),
  model: name.optional().describe("Where the run's model is, if it has moved"),
  seed,
  ...heavyWork,
});
export type InterveneOptions = z.input<typeof interveneSchema>;
export type ParsedInterveneOptions = z.output<typeof interveneSchema>;
