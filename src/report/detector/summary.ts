/** Describes a trained detector, for its page and for the terminal. */
import type { DetectorSummary } from '../../detect/detector.js';
import { classifierVerdicts, describeTestTexts } from '../kit/classifier-verdicts.js';
import { classifierRows } from '../kit/score-table.js';

export function detectorTestTexts({ scores, comparisons, testInput }: DetectorSummary): string {
  return describeTestTexts(scores.texts, comparisons?.groups, testInput);
}

export function detectorVerdicts(summary: DetectorSummary): string[] {
  return classifierVerdicts('The detector', detectorTestTexts(summary), summary.comparisons);
}

export function detectorScoreRows({ scores, baselines }: DetectorSummary): string[][] {
  return classifierRows([['Detector', scores]], baselines);
}

export function termName({ features }: { features: string[] }): string {
  return features.join(' × ');
}
