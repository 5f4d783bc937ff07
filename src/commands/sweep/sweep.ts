/** `sweep` does all five stages in one run folder, or in one for each checkpoint of a training. */
import { UserError } from '../../core/errors.js';
import { parseOptions } from '../../core/options.js';
import type { PartialWork } from '../../store/run/partial-work.js';
import type { TrajectoryResult } from './checkpoints.js';
import { type SweepOptions, sweepSchema } from './options.js';
import { defaultSweepFolder, planSweep, type SweepResult, sweepInto } from './stages.js';

/** Extracts, reduces, computes homology, analyses and writes the report. Stages that are already done are kept. */
export function sweep(given: SweepOptions & { checkpoints: true }): Promise<TrajectoryResult>;
export function sweep(given?: SweepOptions, part?: PartialWork): Promise<SweepResult>;
export async function sweep(given: SweepOptions = {}, part?: PartialWork): Promise<SweepResult | TrajectoryResult> {
  if (!parseOptions(sweepSchema, given).checkpoints) {
    const plan = await planSweep(given);
    return sweepInto(plan.options.out ?? defaultSweepFolder(plan), plan, part);
  }
  if (part)
    throw new UserError(
      '--checkpoints cannot be spread. Spread the sweep of each checkpoint, with --out OUT/step-N, and then run this with --out OUT.',
    );
  return (await import('./checkpoints.js')).sweepCheckpoints(given);
}
