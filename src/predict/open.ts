/** Opens a model of either kind. */

import { requireDevice } from '../devices/choose.js';
import { openCheckpoint } from '../model/checkpoint.js';
import { isDetector } from '../store/detector-folder.js';
import type { Predictor, PredictorOptions } from './predictor.js';
import { transformerPredictor } from './transformer.js';

export async function openPredictor(model: string, options: PredictorOptions): Promise<Predictor> {
  await requireDevice(options);
  if (isDetector(model)) return (await import('./detector.js')).detectorPredictor(model, options);
  return transformerPredictor(await openCheckpoint(model, options.onProgress), options);
}
