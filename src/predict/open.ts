/** Opens a model of either kind. */

import { refuseIdle } from '../core/options.js';
import { note } from '../core/progress.js';
import { requireDevice } from '../devices/choose.js';
import { withAnswers } from '../model/answers.js';
import { openCheckpoint } from '../model/checkpoint.js';
import { isDetector } from '../store/detector-folder.js';
import type { Predictor, PredictorOptions } from './predictor.js';
import { transformerPredictor } from './transformer.js';

export async function openPredictor(model: string, options: PredictorOptions): Promise<Predictor> {
  await requireDevice(options);
  if (isDetector(model)) refuseIdle(options, ['answers'], 'applies to a language model, not a detector. Leave it out');
  const predictor = isDetector(model)
    ? await (await import('./detector.js')).detectorPredictor(model, options)
    : await transformerPredictor(
        withAnswers(await openCheckpoint(model, options.onProgress), options.answers),
        options,
      );
  if (predictor.doubt) note(options.onProgress, `${model}: ${predictor.doubt}`);
  return predictor;
}
