/** What is known of a trained detector, for its page and for the terminal. */
import type { Comparisons } from '../stats/comparisons.js';
import type { Estimate } from '../stats/intervals.js';
import type { Scores } from '../stats/scores.js';
import type { BaselineScores } from '../train/baselines.js';
import { classifierVerdicts, describeTestTexts } from './classifier-verdicts.js';
import { classifierRows, namedBaselines } from './training-summary.js';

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
  /** On the test texts. */
  scores: Scores;
  baselines?: BaselineScores;
  comparisons?: Comparisons;
  /** By class, the share of its test texts that get the other label. Null if it has none. */
  errorRates?: (Estimate | null)[];
  /** The most important first: by the mean size of their log odds over the training texts. */
  terms: { features: string[]; importance: number }[];
}

export function detectorTestTexts({ scores, comparisons, testInput }: DetectorSummary): string {
  return describeTestTexts(scores.texts, comparisons?.groups, testInput);
}

/** Whether the detector beats chance and its baselines. What speaks against it comes first. */
export function detectorVerdicts(summary: DetectorSummary): string[] {
  return classifierVerdicts('The detector', detectorTestTexts(summary), summary.comparisons);
}

export function detectorScoreRows({ scores, baselines }: DetectorSummary): string[][] {
  return classifierRows([['Detector', scores], ...(baselines ? namedBaselines(baselines) : [])]);
}

export function termName({ features }: { features: string[] }): string {
  return features.join(' × ');
}
