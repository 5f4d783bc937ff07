import type * as z from 'zod';
import { columnSettings, reportSettingsSchema, SAMPLED_TEXTS, testSettings } from '../../analysis/settings.js';
import { leftOpen, name, seed, toggle } from '../../core/options.js';
import { reduceSettingsSchema } from '../../reduce/settings.js';
import { extractSchema, trained } from '../extract/options.js';
import { homologyChoices } from '../homology/options.js';
import { columns, textSample } from '../options.js';
import { importing } from '../reduce/options.js';

export const sweepSchema = extractSchema.extend({
  like: name.optional().describe("Take this run's texts and settings; its model only with --random-weights or --site"),
  checkpoints: toggle.default(false).describe('Sweep every checkpoint in the folder of --model, and show the training'),
  ...leftOpen(reduceSettingsSchema.shape),
  ...homologyChoices,
  ...columnSettings,
  labelColumn: columns.labelColumn,
  ...leftOpen(testSettings),
  ...leftOpen(reportSettingsSchema.shape),
  /** A file of states takes the place of the model. */
  states: name.optional(),
  texts: importing.texts,
  layerAxis: importing.layerAxis,
  sample: textSample.default(SAMPLED_TEXTS),
  trained: trained.default('exclude'),
  seed,
});
export type SweepOptions = z.input<typeof sweepSchema>;
export type ParsedSweepOptions = z.output<typeof sweepSchema>;
