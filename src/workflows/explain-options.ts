/** The options of `explain`, and of the solver on its own. */
import * as z from 'zod';
import { PLAYER_KINDS } from '../core/explanation.js';
import { ESTIMATOR_CHOICES, MAX_EVALUATIONS } from '../explain/budget.js';
import { LINKS } from '../explain/table.js';
import { common, DEFAULTS, name, oneOf, positive, reading, sample, texts, toggle, whole } from './options.js';

const solving = {
  evaluations: whole(1, MAX_EVALUATIONS).optional(),
  estimator: oneOf(ESTIMATOR_CHOICES).default('auto'),
  tolerance: positive.optional(),
  seed: whole(0).default(DEFAULTS.seed),
};

export const shapleySchema = z.strictObject(solving);
export const tableSchema = z.strictObject({ ...solving, link: oneOf(LINKS).default('identity') });

export const explainSchema = z.strictObject({
  ...common,
  ...reading,
  ...solving,
  text: z.string({ error: 'a text' }).optional(),
  texts: texts.optional(),
  run: name.optional(),
  model: name.optional(),
  out: name.optional(),
  force: toggle.default(false),
  sample: sample.default(DEFAULTS.explained),
  by: oneOf(PLAYER_KINDS).optional(),
  target: name.optional(),
  layer: z.union([name, z.int()], { error: 'a layer, such as 12 or head' }).optional(),
  background: whole(1, 1000).optional(),
});

export type ShapleyOptions = z.input<typeof shapleySchema>;
export type TableOptions = z.input<typeof tableSchema>;
export type ExplainOptions = z.input<typeof explainSchema>;
export type ParsedExplainOptions = z.output<typeof explainSchema>;
