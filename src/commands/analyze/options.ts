import * as z from 'zod';
import { columnSettings, testSettings } from '../../analysis/settings.js';
import { leftOpen, name } from '../../core/options.js';
import { force, running } from '../options.js';

export const analyzeSchema = z.strictObject({
  run: name,
  ...columnSettings,
  ...leftOpen(testSettings),
  force,
  ...running,
});
export type AnalyzeOptions = z.input<typeof analyzeSchema>;
