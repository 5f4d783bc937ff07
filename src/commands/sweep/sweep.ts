/** `sweep` does all five stages in one run folder, or in one for each checkpoint of a training. */

import { analysisSettings } from '../../analysis/settings.js';
import { UserError } from '../../core/errors.js';
import { parseOptions, refuseIdle } from '../../core/options.js';
import { isStatesFile } from '../../data/array-files.js';
import { requireDevice } from '../../devices/choose.js';
import type { PartialWork } from '../../store/run/partial-work.js';
import type { LaterSettings } from '../../store/run/record.js';
import { noteChords } from '../homology/homology.js';
import { importInto, isWithheld } from '../reduce/import-states.js';
import { reportSettings } from '../report/shown.js';
import type { TrajectoryResult } from './checkpoints.js';
import { type SweepOptions, sweepSchema } from './options.js';
import { askSweep } from './settings.js';
import { defaultSweepFolder, finishSweep, planSweep, type SweepResult, sweepInto } from './stages.js';

const OF_A_MODEL = [
  'model',
  'maxTokens',
  'pooling',
  'spanColumn',
  'site',
  'answers',
  'randomWeights',
  'trained',
  'like',
  'checkpoints',
];

/** Sweeps a file of states that another program extracted. */
async function sweepStates(file: string, given: SweepOptions): Promise<SweepResult> {
  refuseIdle(given, OF_A_MODEL, 'does not apply to a file of states. Leave it out');
  const options = parseOptions(sweepSchema, given);
  if (await isWithheld(file)) options.excerpt ??= 0;
  await requireDevice(options);
  noteChords(options);
  const { method, dims, iterations, standardize, metric, maxDim, sample, out } = options;
  // These name the default folder. The label column is read as the run's own.
  const asked = out ? [] : [analysisSettings({ ...options, labelColumn: undefined }), reportSettings(options)];
  let settings: LaterSettings;
  return importInto(
    { ...options, run: file },
    [method, dims, iterations, standardize, metric, maxDim, sample, ...asked],
    (run) => finishSweep(run, settings, options),
    (run, extract, swept) => {
      settings = askSweep(run, { given, options, ...swept }, extract);
    },
  );
}

/** Extracts, reduces, computes homology, analyses and writes the report. Stages that are already done are kept. */
export function sweep(given: SweepOptions & { checkpoints: true }): Promise<TrajectoryResult>;
export function sweep(given?: SweepOptions, part?: PartialWork): Promise<SweepResult>;
export async function sweep(given: SweepOptions = {}, part?: PartialWork): Promise<SweepResult | TrajectoryResult> {
  const { checkpoints, states, texts } = parseOptions(sweepSchema, given);
  if (states !== undefined || isStatesFile(texts)) {
    if (part) throw new UserError('A file of states cannot be spread. Run reduce on it first, and spread homology.');
    return states ? sweepStates(states, given) : sweepStates(texts as string, { ...given, texts: undefined });
  }
  refuseIdle(given, ['layerAxis'], 'applies to a file of states. Leave it out');
  if (!checkpoints) {
    const plan = await planSweep(given);
    return sweepInto(plan.options.out ?? defaultSweepFolder(plan), plan, part);
  }
  if (part)
    throw new UserError(
      '--checkpoints cannot be spread. Spread the sweep of each checkpoint, with --out OUT/step-N, and then run this with --out OUT.',
    );
  return (await import('./checkpoints.js')).sweepCheckpoints(given);
}
