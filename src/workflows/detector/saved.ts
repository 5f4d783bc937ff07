/** A trained detector's folder: `detector.json` has the settings and scores, and `model.json` all that it computes with. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { UserError } from '../../core/errors.js';
import type { Explanation } from '../../core/explanation.js';
import { type Matrix, matrixFromRows } from '../../core/matrix.js';
import type { Features } from '../../detect/features.js';
import { readJson } from '../../io/files.js';
import { type BoostedModel, contributions, logOdds } from '../../stats/boosting/model.js';
import { readResultRecord } from '../../store/result-folder.js';
import type { FeatureRecipe } from './measurer.js';

export const DETECTOR_FILES = { record: 'detector.json', model: 'model.json' } as const;

export interface Detector extends BoostedModel {
  /** The log odds are those of the second. */
  classes: string[];
  features: string[];
  recipe: FeatureRecipe;
  /** Fingerprints of the texts that it learnt from. */
  seenTexts: string[];
}

const numbers = z.array(z.number());
const axis = z.object({ feature: z.int(), cuts: numbers });
const detectorSchema = z.object({
  classes: z.array(z.string()).length(2),
  features: z.array(z.string()),
  recipe: z.object({
    encoder: z.object({ model: z.string(), revision: z.string() }).nullable(),
    lexicon: z.record(z.string(), z.array(z.string())).nullable(),
    parser: z.literal('link-grammar').nullable(),
  }),
  seenTexts: z.array(z.string()),
  intercept: z.number(),
  terms: z.array(z.object({ axes: z.array(axis).min(1).max(2), scores: numbers, spreads: numbers, counts: numbers })),
});

export function isDetector(model: string): boolean {
  return existsSync(join(model, DETECTOR_FILES.record));
}

export async function readDetector(folder: string): Promise<Detector> {
  const { result } = await readResultRecord(join(folder, DETECTOR_FILES.record));
  if (result === undefined)
    throw new UserError(`${folder} has not finished training. Run its train-detector command again: it resumes.`);
  return readJson(join(folder, DETECTOR_FILES.model), detectorSchema, 'Run its train-detector command again.');
}

export function featureValues({ features }: Pick<Detector, 'features'>, measured: Features): number[] {
  return features.map((name) => {
    if (name in measured) return measured[name];
    throw new UserError(`The detector reads ${name}, which this version does not measure. Train it again.`);
  });
}

/** [texts, 2] */
export function detectorLogits(detector: Detector, measured: readonly Features[]): Matrix {
  return matrixFromRows(measured.map((own) => [0, logOdds(detector, featureValues(detector, own))]));
}

/** Exact. Without a `target`, the predicted class is explained. */
export function explainByFeature(
  detector: Detector,
  measured: Features,
  target?: number,
): Omit<Explanation, 'id' | 'text' | 'label'> {
  const values = featureValues(detector, measured);
  const odds = logOdds(detector, values);
  const predicted = Number(odds > 0);
  const sign = (target ?? predicted) === 1 ? 1 : -1;
  return {
    predicted: detector.classes[predicted],
    target: detector.classes[target ?? predicted],
    baseValue: sign * detector.intercept,
    value: sign * odds,
    evaluations: 1,
    estimator: 'exact',
    players: contributions(detector, values).map((share, feature) => ({
      text: detector.features[feature],
      start: null,
      end: null,
      shap: sign * share + 0,
      standardError: 0,
      unseen: false,
      coordinate: values[feature],
    })),
  };
}
