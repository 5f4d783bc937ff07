/** Fits a classifier's baselines: logistic regression on words or on length alone, and the commonest class. */
import { commonest, deviation, mean } from '../core/arrays.js';
import type { Matrix } from '../core/matrix.js';
import type { ProgressListener } from '../core/progress.js';
import { type Comparisons, compareClassifier } from '../stats/comparisons.js';
import type { Units } from '../stats/intervals.js';
import { fitLogistic, type LinearLayer, logitsOf } from '../stats/logistic.js';
import { logLoss, predictionsOf, type Scores, scoreLogits } from '../stats/scores.js';
import { fitTfidf, type Vocabulary } from '../stats/tfidf.js';

type Labelled = readonly { text: string; label: number }[];

export interface Dataset {
  train: Labelled;
  /** The validation texts choose the penalty. */
  validation: Labelled;
  test: Labelled;
  /** Each test text has the number of its group. */
  groups: readonly number[];
  items?: Units;
  classWeights: readonly number[];
  /** Set this if the classifier was trained on the validation texts too, so that the baselines are as well. */
  learnsFromValidation?: boolean;
}

export type BaselineScores = Record<'tfidf' | 'length', Scores>;

/** The strongest penalty comes first, since each fit starts from the one before. */
const PENALTIES = [1, 0.1, 0.01];
/** This limit on words times classes bounds the fit's memory at about 200 MB. */
const MOST_WEIGHTS = 1e6;
/** The fit stops when the mean loss's gradient is below this, a tenth of scikit-learn's tolerance. */
const TOLERANCE = 1e-5;

/** The standardised logarithms of a text's characters and words. */
function fitLengths(texts: readonly string[]): Vocabulary {
  const measures = [
    (text: string) => Math.log(text.length),
    (text: string) => Math.log(text.trim().split(/\s+/).length),
  ];
  const standardised = measures.map((measure) => {
    const values = texts.map(measure);
    // The floor keeps rounding noise from being blown up where all lengths are equal.
    const [centre, spread] = [mean(values), Math.max(deviation(values), 1e-3)];
    return (text: string) => (measure(text) - centre) / spread;
  });
  return {
    width: 2,
    vectorOf(text) {
      const [characters, words] = standardised.map((measure) => measure(text) * Math.SQRT1_2);
      // This rotation changes no prediction, but makes the two uncorrelated, which the fit needs far fewer steps for.
      return { columns: [0, 1], values: [characters + words, characters - words] };
    },
  };
}

/** The test texts' logits. The penalty is lowered for as long as the validation loss falls. */
function fitBaseline(
  fitFeatures: (texts: string[]) => Vocabulary,
  dataset: Dataset,
  onFit: (done: number) => void,
): Matrix {
  const { classWeights, learnsFromValidation } = dataset;
  const learnt = learnsFromValidation ? [...dataset.train, ...dataset.validation] : dataset.train;
  const { width, vectorOf } = fitFeatures(learnt.map(({ text }) => text));
  const [train, validation, test] = [dataset.train, dataset.validation, dataset.test].map((cases) => ({
    rows: cases.map(({ text }) => vectorOf(text)),
    labels: cases.map(({ label }) => label),
  }));
  const fitTo = ({ rows, labels }: typeof train, penalty: number, start?: LinearLayer): LinearLayer =>
    fitLogistic({
      rows,
      labels,
      width,
      classWeights,
      penalty,
      start,
      tolerance: TOLERANCE * rows.length,
      isPreconditioned: true,
    });

  let best: { layer: LinearLayer; penalty: number; loss: number } | undefined;
  for (const [done, penalty] of PENALTIES.entries()) {
    onFit(done);
    const layer = fitTo(train, penalty, best?.layer);
    const loss = logLoss(logitsOf(layer, validation.rows), validation.labels, classWeights);
    if (best && !(loss < best.loss)) break;
    best = { layer, penalty, loss };
  }
  const { layer, penalty } = best as NonNullable<typeof best>;
  const both = { rows: [...train.rows, ...validation.rows], labels: learnt.map(({ label }) => label) };
  return logitsOf(learnsFromValidation ? fitTo(both, penalty, layer) : layer, test.rows);
}

/** Fits and scores the baselines, and compares the classifier that gave `testLogits` with them and with chance. */
export function compareWithBaselines(
  testLogits: Matrix,
  dataset: Dataset,
  listener: ProgressListener,
): { baselines: BaselineScores; comparisons: Comparisons } {
  const { train, validation, test, groups, items, classWeights, learnsFromValidation } = dataset;
  const total = 2 * PENALTIES.length;
  const report = (done: number): void => listener({ kind: 'progress', task: 'baselines', unit: 'steps', done, total });
  const tfidf = fitBaseline((texts) => fitTfidf(texts, MOST_WEIGHTS / classWeights.length), dataset, report);
  const length = fitBaseline(fitLengths, dataset, (done) => report(PENALTIES.length + done));
  const usual = commonest([...train, ...(learnsFromValidation ? validation : [])].map(({ label }) => label)) as number;
  const labels = test.map(({ label }) => label);
  const baselines = { tfidf: scoreLogits(tfidf, labels, groups), length: scoreLogits(length, labels, groups) };
  const rivals = {
    'TF-IDF': predictionsOf(tfidf),
    'length alone': predictionsOf(length),
    'the commonest class': labels.map(() => usual),
  };
  report(total);
  return { baselines, comparisons: compareClassifier(predictionsOf(testLogits), rivals, { labels, groups, items }) };
}
