/** What a fine-tuned model must beat: logistic regression on words, and on length alone. Both read whole texts. */
import { mean } from '../core/arrays.js';
import type { Part } from '../data/split.js';
import { fitLogistic, logitsOf, type SparseRow } from '../stats/logistic.js';
import { logLoss, type Scores, scoreLogits } from '../stats/scores.js';
import { fitTfidf, type Vocabulary } from '../stats/tfidf.js';

export type Dataset = Record<Part, readonly { text: string; label: number }[]>;

const PENALTIES = [1, 0.1, 0.01];
/** Words times classes. It bounds the fit's memory at about 200 MB. */
const MOST_WEIGHTS = 1e6;

/** The standardised logarithms of a text's characters and words. */
function fitLengths(texts: readonly string[]): Vocabulary {
  const measures = [
    (text: string) => Math.log(text.length),
    (text: string) => Math.log(text.trim().split(/\s+/).length),
  ];
  const standardised = measures.map((measure) => {
    const values = texts.map(measure);
    const centre = mean(values);
    // The floor keeps rounding noise from being blown up where all lengths are equal.
    const deviation = Math.max(Math.sqrt(mean(values.map((value) => (value - centre) ** 2))), 1e-3);
    return (text: string) => (measure(text) - centre) / deviation;
  });
  return { width: 2, vectorOf: (text) => ({ columns: [0, 1], values: standardised.map((measure) => measure(text)) }) };
}

/** Fits on the training part, chooses the penalty on the validation part, and scores the test part. */
function scoreFeatures(
  fitFeatures: (texts: string[]) => Vocabulary,
  dataset: Dataset,
  classWeights: readonly number[],
): Scores {
  const { width, vectorOf } = fitFeatures(dataset.train.map(({ text }) => text));
  const [train, validation, test] = [dataset.train, dataset.validation, dataset.test].map(
    (cases): { rows: SparseRow[]; labels: number[] } => ({
      rows: cases.map(({ text }) => vectorOf(text)),
      labels: cases.map(({ label }) => label),
    }),
  );
  const [best] = PENALTIES.map((penalty) => fitLogistic({ ...train, width, classWeights, penalty }))
    .map((layer) => ({ layer, loss: logLoss(logitsOf(layer, validation.rows), validation.labels, classWeights) }))
    .sort((a, b) => a.loss - b.loss);
  return scoreLogits(logitsOf(best.layer, test.rows), test.labels);
}

export function scoreBaselines(dataset: Dataset, classWeights: readonly number[]): { tfidf: Scores; length: Scores } {
  return {
    tfidf: scoreFeatures((texts) => fitTfidf(texts, MOST_WEIGHTS / classWeights.length), dataset, classWeights),
    length: scoreFeatures(fitLengths, dataset, classWeights),
  };
}
