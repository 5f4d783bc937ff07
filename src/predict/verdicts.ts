/** Models that stay loaded, and give their verdict on one text after another. */

import { basename, resolve } from 'node:path';
import { UserError } from '../core/errors.js';
import type { TextOrPair } from '../data/pairs.js';
import { MODEL_CAUTION } from '../detect/caution.js';
import type { Features } from '../detect/features.js';
import { featureRecipe, type Measurer, openMeasurer, sentencesToMeasure } from '../detect/measurer.js';
import type { MeasuringOptions } from '../detect/options.js';
import type { DeviceOptions } from '../devices/choose.js';
import type { ModelAttribution, ModelPrediction, Verdict } from '../explain/verdict.js';
import { composeExplanation } from '../report/server/verdict-words.js';
import { openPredictor } from './open.js';
import { predictionOf } from './prediction.js';
import type { LoadedPredictor, Predictor } from './predictor.js';

export interface VerdictOptions extends MeasuringOptions, DeviceOptions {
  model: string[];
  answers?: string[];
  seed: number;
}

/** The features in a verdict are those that the options ask for, or else those of the first detector. */
export async function loadModels(
  options: VerdictOptions,
): Promise<(text: TextOrPair, signal?: AbortSignal) => Promise<Verdict>> {
  const names = options.model.map((model) => basename(resolve(model)));
  if (new Set(names).size < names.length)
    throw new UserError('Two models have the same name, by which answers are told apart. Rename a folder.');
  const models: (LoadedPredictor & Pick<Predictor, 'classes' | 'leavesOut'>)[] = [];
  let caution = MODEL_CAUTION;
  for (const model of options.model) {
    const predictor = await openPredictor(model, options);
    caution = predictor.caution ?? caution;
    models.push({
      classes: predictor.classes,
      leavesOut: predictor.leavesOut,
      ...(await predictor.load(options.seed)),
    });
  }
  const isAsked = (options.encoder ?? options.lexicon ?? options.parser) !== undefined;
  const ofDetector = isAsked ? undefined : models.find(({ measurer }) => measurer)?.measurer;
  const shown = ofDetector ?? (await openMeasurer(await featureRecipe(options, options.onProgress), options));

  return async (text, signal) => {
    const sentences = sentencesToMeasure(text);
    const [features] = await shown.measure([sentences]);
    const measure = async (measurer: Measurer): Promise<Features> =>
      measurer === shown ? features : (await measurer.measure([sentences]))[0];
    const predictions: ModelPrediction[] = [];
    const attributions: ModelAttribution[] = [];
    for (const [position, { classes, leavesOut, testAccuracy, answer }] of models.entries()) {
      const { logits, truncated, by, attribution } = await answer(text, measure, signal);
      const [{ label, probabilities }, { share, target, baseValue, value, players }] = [
        predictionOf(classes, logits),
        attribution,
      ];
      predictions.push({ model: names[position], label, probabilities, share, truncated, testAccuracy });
      attributions.push({ model: names[position], by, leavesOut, target, baseValue, value, players });
    }
    const explanation = composeExplanation(predictions, attributions);
    return { predictions, features, attributions, explanation, caution };
  };
}
