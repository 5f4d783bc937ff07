/** What is known of a trained detector, for its page and for the terminal. */
import type { Scores } from '../stats/scores.js';
import { fixed } from './test-words.js';
import { describeAccuracy } from './training-summary.js';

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
  /** On the test texts. */
  scores: Scores;
  /** The most important first: by the mean size of their log odds over the training texts. */
  terms: { features: string[]; importance: number }[];
}

export function detectorScoreRows({ scores }: DetectorSummary): string[][] {
  return [
    ['Test texts', 'Accuracy (95% interval)', 'AUROC', 'Log loss', 'Calibration error'],
    [
      String(scores.texts),
      describeAccuracy(scores),
      ...[scores.auroc, scores.logLoss, scores.calibrationError].map((score) => fixed(score, 3)),
    ],
  ];
}

export function termName({ features }: { features: string[] }): string {
  return features.join(' × ');
}
