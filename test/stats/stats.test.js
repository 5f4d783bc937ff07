import test from 'ava';
import { matrixFromRows, readTexts } from '../../dist/index.js';
import { fitLogistic, logitsOf } from '../../dist/stats/logistic.js';
import { scoreLogits } from '../../dist/stats/scores.js';
import { softmax } from '../../dist/stats/softmax.js';
import { fitTfidf } from '../../dist/stats/tfidf.js';
import { fixture, SAMPLE } from '../support/files.js';
import { assertClose, rowsOf } from '../support/numbers.js';

const { scores: expected, tfidf, binarySlope } = fixture('statistics.json');

test('scores equal scikit-learn’s', (t) => {
  const scores = scoreLogits(matrixFromRows(expected.logits), expected.labels);
  for (const name of ['accuracy', 'accuracyInterval', 'f1', 'auroc', 'logLoss'])
    assertClose(t, [scores[name]].flat(), [expected[name]].flat(), 1e-12, name);
  t.deepEqual(scores.confusion, expected.confusion);
  assertClose(t, scores.classes.flatMap(Object.values), expected.classes.flat(), 1e-12);
});

test('tied texts count half in AUROC, and are caught only together', (t) => {
  const logits = [3, 2, 2, 1].map((logit) => [logit, 0, 0]);
  t.like(scoreLogits(matrixFromRows(logits), [0, 0, 1, 2]).classes[0], { auroc: 0.875, detectionAt5: 0.5 });
});

test('calibration error is the mean gap between confidence and accuracy', (t) => {
  // Four texts at 0.75 of which one is right, and one at 0.95 that is right.
  const logits = [...new Array(4).fill([Math.log(3), 0]), [0, Math.log(19)]];
  assertClose(
    t,
    [scoreLogits(matrixFromRows(logits), [0, 1, 1, 1, 1]).calibrationError],
    [(4 * 0.5 + 0.05) / 5],
    1e-12,
  );
});

test('certain predictions still rank, and an absent class has no scores', (t) => {
  const { classes, auroc, logLoss } = scoreLogits(
    matrixFromRows([
      [900, 0, 0],
      [800, 0, 0],
    ]),
    [0, 1],
  );
  t.deepEqual([auroc, logLoss], [1, 400]);
  t.like(classes[2], { texts: 0, precision: null, recall: null, f1: null, auroc: null, detectionAt1: null });
});

test('TF-IDF and weighted logistic regression equal scikit-learn’s', async (t) => {
  const texts = (await readTexts(SAMPLE)).map(({ text }) => text);
  const { width, vectorOf } = fitTfidf(texts.slice(0, 105));
  const rows = texts.slice(0, 105).map(vectorOf);
  const layer = fitLogistic({
    rows,
    width,
    labels: rows.map((_, row) => Math.floor(row / 35)),
    classWeights: [1, 2, 0.5],
    penalty: 0.1,
  });
  const probabilities = rowsOf(logitsOf(layer, texts.slice(105).map(vectorOf))).flatMap((logits) => [
    ...softmax(Float64Array.from(logits)),
  ]);
  assertClose(t, probabilities, tfidf.flat(), 1e-5);
});

test('the penalty is scikit-learn’s for two classes too', (t) => {
  const rows = [0, 1, 2, 3].map((x) => ({ columns: [0], values: [x] }));
  const { weight } = fitLogistic({ rows, width: 1, labels: [0, 1, 0, 1], classWeights: [1, 1], penalty: 1 });
  assertClose(t, [weight.data[1] - weight.data[0]], [binarySlope], 1e-5);
});
