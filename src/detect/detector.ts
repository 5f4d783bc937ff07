/** Predicts and explains with a detector, an Explainable Boosting Machine on text features. */
import { UserError } from '../core/errors.js';
import { type Matrix, matrixFromRows } from '../core/matrix.js';
import type { Attribution } from '../explain/explanation.js';
import { type BoostedModel, contributions, logOdds } from '../stats/boosting/model.js';
import type { Comparisons } from '../stats/comparisons.js';
import type { Estimate } from '../stats/intervals.js';
import type { Scores } from '../stats/scores.js';
import type { BaselineScores } from '../train/baselines.js';
import { lackingFeatures } from './feature-names.js';
import type { Features } from './features.js';
import type { FeatureRecipe } from './measurer.js';

export interface Detector extends BoostedModel {
  /** The log odds are those of the second class. */
  classes: string[];
  features: string[];
  recipe: FeatureRecipe;
  /** Fingerprints of the texts that it learnt from. */
  seenTexts: string[];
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

/**
 * The Shapley values are exact. Without a `target`, the predicted class is explained. A feature that the text lacks is one
 * player with the count that says why. No term has over two features, so that player's value is the sum of theirs.
 */
export function explainByFeature(detector: Detector, measured: Features, target?: number): Attribution {
  const values = featureValues(detector, measured);
  const odds = logOdds(detector, values);
  const predicted = Number(odds > 0);
  const sign = (target ?? predicted) === 1 ? 1 : -1;
  const [shares, lacking] = [contributions(detector, values), lackingFeatures(measured)];
  for (const [feature, code] of detector.features.entries()) {
    if (!lacking.has(code)) continue;
    shares[detector.features.indexOf(lacking.get(code) as string)] += shares[feature];
    shares[feature] = 0;
  }
  return {
    predicted: detector.classes[predicted],
    target: detector.classes[target ?? predicted],
    baseValue: sign * detector.intercept,
    value: sign * odds,
    evaluations: 1,
    estimator: 'exact',
    players: shares.map((share, feature) => ({
      text: detector.features[feature],
      start: null,
      end: null,
      shap: sign * share + 0,
      standardError: 0,
      unseen: false,
      coordinate: values[feature],
      ...(lacking.has(detector.features[feature]) && { lacking: true as const }),
    })),
  };
}

/** The optional fields are absent from the results of versions that did not record them. */
export interface DetectorSummary {
  input: string;
  /** Null if the test texts are a part of the input. */
  testInput: string | null;
  encoder: string | null;
  lexicon: string | null;
  parser: string | null;
  bags: number;
  seed: number;
  classes: string[];
  /** How many features it reads, and how many texts it learnt from. */
  features: number;
  trained: number;
  /** How many of the input's texts were taken, for training and testing. */
  sampled?: { texts: number; of: number };
  /** The scores are measured on the test texts. */
  scores: Scores;
  baselines?: BaselineScores;
  comparisons?: Comparisons;
  /** By class, the share of its test texts that get the other label. Null if it has none. */
  errorRates?: (Estimate | null)[];
  /** The most important first: by the mean size of their log odds over the training texts. */
  terms: { features: string[]; importance: number }[];
}
