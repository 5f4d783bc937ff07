import * as z from 'zod';
import { leftOpen, name } from '../../core/options.js';
import { reduceSettingsSchema } from '../../reduce/settings.js';
import { columns, heavyWork, texts } from '../options.js';

/** These options apply where a file of states takes the place of a run. */
export const importing = {
  out: name.optional().describe('For a file of states: the run folder to make'),
  texts: texts
    .optional()
    .describe('For a file of states: a table with the label, and any text, id and group, of each row'),
  layerAxis: z
    .literal([0, 1], { error: '0 or 1' })
    .optional()
    .describe('For a file of states: 0 if its layers come first or are its numbered arrays, 1 if its texts come first'),
  ...columns,
};

export const reduceSchema = z.strictObject({
  run: name,
  ...leftOpen(reduceSettingsSchema.shape),
  ...importing,
  ...heavyWork,
});
export type ReduceOptions = z.input<typeof reduceSchema>;
