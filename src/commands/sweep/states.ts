/** Sweeps a file of states that another program extracted. */

import { analysisSettings } from '../../analysis/settings.js';
import { parseOptions, refuseIdle } from '../../core/options.js';
import { requireDevice } from '../../devices/choose.js';
import type { LaterSettings } from '../../store/run/record.js';
import { noteChords } from '../homology/homology.js';
import { importInto, isWithheld } from '../reduce/import-states.js';
import { reportSettings } from '../report/shown.js';
import { type SweepOptions, sweepSchema } from './options.js';
import { askSweep } from './settings.js';
import { finishSweep, type SweepResult } from './stages.js';

const OF_A_MODEL = ['model', 'maxTokens', 'pooling', 'spanColumn', 'randomWeights', 'trained', 'like', 'checkpoints'];

export async function sweepStates(file: string, given: SweepOptions): Promise<SweepResult> {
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
