import test from 'ava';
import { range } from '../../dist/core/arrays.js';
import { zeros } from '../../dist/core/matrix.js';
import { seededRandom } from '../../dist/core/random.js';
import { fitLogistic, logitsOf } from '../../dist/stats/logistic.js';
import { logLoss } from '../../dist/stats/scores.js';
import { fitTfidf } from '../../dist/stats/tfidf.js';
import { compareWithBaselines } from '../../dist/train/baselines.js';
import { assertClose } from '../support/numbers.js';

const CLASSES = 7;

/** Each word is its text's own class's with the probability `signal`, and otherwise one of 200 others. */
function casesWith(signal, count, random) {
  return range(count).map((row) => {
    const label = row % CLASSES;
    const words = range(8).map(() => (random() < signal ? `own${label}` : `any${Math.floor(200 * random())}`));
    return { text: words.join(' '), label };
  });
}

test('a preconditioned fit of more rows than are taken at once equals the plain one', (t) => {
  const cases = casesWith(0.1, 1100, seededRandom(0, 'many'));
  const { width, vectorOf } = fitTfidf(cases.map(({ text }) => text));
  const [rows, labels] = [cases.map(({ text }) => vectorOf(text)), cases.map(({ label }) => label)];
  const problem = { width, classWeights: range(CLASSES).map((label) => 1 + label / 2), penalty: 1 };
  const plain = fitLogistic({ ...problem, rows, labels });
  const fast = fitLogistic({
    ...problem,
    rows: rows.toReversed(),
    labels: labels.toReversed(),
    isPreconditioned: true,
  });
  // A shift of all the biases changes no probability.
  const odds = (layer) => [...logitsOf(layer, rows.slice(0, 1)).data].map((logit, _, all) => logit - all[0]);
  assertClose(t, odds(fast), odds(plain), 1e-4);
});

for (const [signal, bestPenalty] of [
  [0, 1],
  [0.6, 0.01],
]) {
  test(`warm starts find the fit that a full search does, with a penalty of ${bestPenalty}`, (t) => {
    const random = seededRandom(0, 'words');
    const cases = {
      train: casesWith(signal, 140, random),
      validation: casesWith(signal, 70, random),
      test: casesWith(signal, 70, random),
    };
    const classWeights = new Array(CLASSES).fill(1);
    const { width, vectorOf } = fitTfidf(cases.train.map(({ text }) => text));
    const [train, validation, tested] = Object.values(cases).map((own) => ({
      rows: own.map(({ text }) => vectorOf(text)),
      labels: own.map(({ label }) => label),
    }));
    const lossOn = ({ rows, labels }, { layer }) => logLoss(logitsOf(layer, rows), labels);
    const [best] = [1, 0.1, 0.01]
      .map((penalty) => ({ penalty, layer: fitLogistic({ ...train, width, classWeights, penalty }) }))
      .sort((a, b) => lossOn(validation, a) - lossOn(validation, b));
    t.is(best.penalty, bestPenalty);

    const dataset = { ...cases, groups: range(70), classWeights };
    const { baselines } = compareWithBaselines(zeros(70, CLASSES), dataset, () => {});
    assertClose(t, [baselines.tfidf.logLoss], [lossOn(tested, best)], 1e-3);
  });
}
