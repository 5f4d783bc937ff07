import * as z from 'zod';
import { name, whole } from '../../core/options.js';
import { force, running } from '../options.js';

const RUNS = { error: 'from 2 to 8 run folders' };

export const compareSchema = z.strictObject({
  runs: z.array(name, RUNS).min(2, RUNS).max(8, RUNS),
  out: name.optional().describe('The folder for the comparison (default: one under runs/)'),
  seed: whole(0).optional().describe("The seed of the probes' folds and shuffles (default: that of the analysis)"),
  force,
  ...running,
});
export type CompareOptions = z.input<typeof compareSchema>;
