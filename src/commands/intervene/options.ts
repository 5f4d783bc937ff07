import * as z from 'zod';
import { columnSettings } from '../../analysis/settings.js';
import { name, oneOf, sample, seed, whole } from '../../core/options.js';
import { DIRECTIONS, EDITED_TOKENS } from '../../intervene/results.js';
import { FEWEST_DRAWS } from '../../stats/significance.js';
import { answers, heavyWork, itemColumn } from '../options.js';

export const ORDERS = 39;

export const interveneSchema = z.strictObject({
  run: name,
  labelColumn: name
    .optional()
    .describe('The column whose direction is steered and erased, or "length" (default: the run\'s labels)'),
  itemColumn,
  cycleColumn: name.optional().describe('Steer along the ring of this column, or "none" (default: the run\'s)'),
  period: columnSettings.period.describe("The period of the cycle, or of the run's numbers, to steer as a ring"),
  within: name.optional().describe('The column that names the templates, or "none" (default: the run\'s)'),
  orders: whole(FEWEST_DRAWS, 999).optional().describe(`Shuffled orders for the test of a ring (default ${ORDERS})`),
  answers,
  tokens: oneOf(EDITED_TOKENS).optional().describe("Which tokens to change (default: the span's, if the run has one)"),
  direction: oneOf(DIRECTIONS)
    .default('mean')
    .describe("Fit directions on the mean of those tokens, or on the run's pooled states"),
  sample: sample.default(100).describe('How many texts to use, or "all"'),
  model: name.optional().describe("Where the run's model is, if it has moved"),
  seed,
  ...heavyWork,
});
export type InterveneOptions = z.input<typeof interveneSchema>;
export type ParsedInterveneOptions = z.output<typeof interveneSchema>;
