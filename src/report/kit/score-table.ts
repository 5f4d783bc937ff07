/** Tabulates the scores of classifiers beside those of their baselines. */
import type { Scores } from '../../stats/scores.js';
import type { BaselineScores } from '../../train/baselines.js';
import { fixed } from './numbers.js';

export function describeAccuracy({
  accuracy,
  accuracyInterval,
}: Pick<Scores, 'accuracy' | 'accuracyInterval'>): string {
  return `${fixed(accuracy, 3)} (${accuracyInterval.map((end) => fixed(end, 3)).join(' to ')})`;
}

/** The first row holds the headings. */
export function classifierRows(named: [string, Scores][], baselines?: BaselineScores): string[][] {
  const rivals = baselines ? Object.entries({ 'TF-IDF': baselines.tfidf, 'Length alone': baselines.length }) : [];
  const rows = [...named, ...rivals].map(([name, own]) => [
    name,
    describeAccuracy(own),
    ...[own.f1, own.auroc, own.logLoss, own.calibrationError].map((score) => fixed(score, 3)),
  ]);
  return [['Classifier', 'Accuracy (95% interval)', 'Macro F1', 'AUROC', 'Log loss', 'Calibration error'], ...rows];
}
