import { readFileSync } from 'node:fs';
import test from 'ava';
import { ofSentences } from '../../dist/commands/sentences/text.js';
import { range } from '../../dist/core/arrays.js';
import { matrixFromRows, rowProducts, squaredDistances } from '../../dist/core/matrix.js';
import { seededRandom, shuffled } from '../../dist/core/random.js';
import { blockOf, CLASSIFIERS, crossPredict } from '../../dist/detect/image-classifiers.js';
import { bagProducts, sentenceDistances } from '../../dist/detect/sentence-cloud.js';
import { sentenceImage } from '../../dist/detect/sentence-study.js';
import { sentences } from '../../dist/index.js';
import { groupedFolds } from '../../dist/stats/folds.js';
import { groupedShare } from '../../dist/stats/intervals.js';
import { wilsonInterval } from '../../dist/stats/scores.js';
import { fitSvm, fitSvmClassifier } from '../../dist/stats/svm.js';
import '../support/blank-figures.js';
import { essays } from '../support/essays.js';
import { fixture, scratch, TINY_ENCODER } from '../support/files.js';
import { assertClose, gaussianCloud } from '../support/numbers.js';

const angle = (cosine) => (2 / Math.PI) * Math.acos(cosine);
const productsOf = (vectors) => rowProducts(matrixFromRows(vectors), matrixFromRows(vectors));
const firstRow = (products, embedding, setting) => {
  const { data, columns } = sentenceDistances(products, { embedding, smoothed: false, complex: 'rips', ...setting });
  return data.subarray(0, columns);
};

test('the SVM gives scikit-learn’s decisions, and its classes', (t) => {
  const { points, labels, fits } = fixture('detectors.json').svm;
  const kernel = {
    size: 90,
    values: Float32Array.from(squaredDistances(matrixFromRows(points)).data, (squared) => Math.exp(-0.4 * squared)),
  };
  const [train, held] = [range(60), range(90).slice(60)];
  for (const { cost, decisions, predictions } of fits) {
    assertClose(
      t,
      held.map(
        fitSvm(
          kernel,
          train,
          train.map((row) => (labels[row] === 0 ? 1 : -1)),
          cost,
          1e-7,
        ),
      ),
      decisions,
      1e-4,
    );
    if (cost >= 1) t.deepEqual(held.map(fitSvmClassifier(kernel, train, labels, cost)), predictions);
  }
});

test('distances are clamped angles, mixes of them, or chords; smoothing does not wrap around', (t) => {
  const products = {
    bow: bagProducts([['a', 'a', 'b'], ['a'], [], ['b', 'a', 'a']]),
    sbert: productsOf([
      [1, 0],
      [0.6, 0.8],
      [-1, 0],
      [0, 1],
    ]),
  };
  const [bow, sbert] = [
    [0, angle(2 / Math.sqrt(5)), 1, 0],
    [0, angle(0.6), 1, 1],
  ];
  assertClose(t, firstRow(products, 'bow'), bow, 1e-12);
  assertClose(
    t,
    firstRow(products, 'mix-0.3'),
    bow.map((own, other) => 0.3 * own + 0.7 * sbert[other]),
    1e-12,
  );
  assertClose(t, firstRow(products, 'sbert', { complex: 'alpha' }), [0, Math.sqrt(0.8), 2, Math.SQRT2], 1e-12);
  const smoothed = {
    sbert: productsOf([
      [1.3, 0.4],
      [0.6, 0.8],
      [-0.7, 0.9],
      [-0.5, 1],
    ]),
  };
  assertClose(
    t,
    firstRow(products, 'sbert', { smoothed: true, complex: 'alpha' }),
    firstRow(smoothed, 'sbert', { complex: 'alpha' }),
    1e-12,
  );
  t.deepEqual([...firstRow({ bow: bagProducts([[], [], ['a']]) }, 'bow')], [0, 0, 1]);
});

test('an H0 image holds half of each finite bar’s lifetime, in its first column of births', (t) => {
  const image = sentenceImage(Float64Array.of(0, 0.5, 0, Infinity), 0, 1);
  assertClose(
    t,
    [image.subarray(0, 20), image].map((pixels) => pixels.reduce((a, b) => a + b)),
    [0.25, 0.25],
    1e-9,
  );
});

test('no classifier learns from a test text: its own label never moves its prediction', (t) => {
  const labels = range(50).map((row) => row % 2);
  const folds = groupedFolds(labels, range(50), seededRandom(0, 'folds'));
  const blocks = [blockOf(matrixFromRows(gaussianCloud(50, 8).map((point) => point.map(Math.abs))))];
  const flipped = labels.map((label, row) => (folds[0].test.includes(row) ? 1 - label : label));
  for (const classifier of CLASSIFIERS) {
    const [before, after] = [labels, flipped].map((own) =>
      crossPredict(classifier, blocks, { labels: own, classCount: 2, folds }),
    );
    t.deepEqual(...[before, after].map((predictions) => folds[0].test.map((row) => predictions[row])));
  }
});

test('binning takes the class whose normalised image overlaps most, however bright or many its texts', (t) => {
  const blocks = [
    blockOf(
      matrixFromRows([
        [9, 1],
        [90, 10],
        [0.2, 0.8],
        [2, 1],
        [1, 2],
      ]),
    ),
  ];
  const folds = [{ train: [0, 1, 2], test: [3, 4] }];
  t.deepEqual(crossPredict('binning', blocks, { labels: [0, 0, 1, 1, 0], classCount: 2, folds }).slice(3), [0, 1]);
});

test('twins that always agree count as one text in an interval', (t) => {
  const hits = range(400).map((row) => row % 8 < 6);
  // The normal quantile over Student’s makes up for the variance being estimated.
  assertClose(
    t,
    groupedShare(
      hits,
      range(400).map((row) => row >> 1),
    ).interval,
    wilsonInterval(0.75, 199 * (1.959964 / 1.971957) ** 2),
    1e-7,
  );
  assertClose(t, groupedShare(hits, range(400)).interval, wilsonInterval(0.75, 400), 1e-9);
});

test('one command gives every setting, counts the short texts, and finds texts that repeat themselves', async (t) => {
  const texts = [...essays(20), { id: 'short', text: 'Too short. By far.', label: 'wide' }];
  const options = { texts, encoder: TINY_ENCODER, out: scratch(t), threads: 1 };
  const result = await sentences(options);
  t.is(result.results.length, 5 * 2 * (4 * 3 + 1));
  t.deepEqual(result.classes, [
    { name: 'narrow', texts: 20, leftOut: 0 },
    { name: 'wide', texts: 20, leftOut: 1 },
  ]);
  const ofBags = result.results.filter(
    ({ embedding, smoothed, dimension }) => embedding === 'bow' && !smoothed && dimension === 0,
  );
  for (const name of ['logistic', 'svm']) t.true(ofBags.find(({ classifier }) => classifier === name).accuracy > 0.9);
  t.regex(readFileSync(result.report, 'utf8'), /no evidence against a person/);
  t.regex(
    ofSentences(result).text(),
    /^The best topological setting is not shown to be better than the mean distance.*\n.*beats chance.*\n.*among 130/,
  );
  t.regex(
    ofSentences({ ...result, best: undefined }).text(),
    /^This result was saved without a test.*\nbow +[01]\.\d/s,
  );
  t.deepEqual(await sentences(options), result);
  await t.throwsAsync(sentences({ ...options, seed: 1 }), { message: /--seed 0, not 1\. Add --force/ });
});

test('labels that say nothing of the texts are called so first', async (t) => {
  const random = seededRandom(0, 'labels');
  const labels = range(20).flatMap(() => shuffled(['a', 'b'], random));
  const texts = essays(20).map((text, row) => ({ ...text, label: labels[row] }));
  const { report } = await sentences({ texts, embedding: 'bow', out: scratch(t), threads: 1 });
  t.regex(readFileSync(report, 'utf8'), /<ul><li>The best topological setting is not shown to beat chance/);
});

test('texts that come split are not split again, and Alpha takes single embeddings', async (t) => {
  const texts = essays(6).map(({ text, ...rest }) => ({ ...rest, sentences: text.match(/(\S+ ){3}/g).slice(0, 7) }));
  const { bars, results } = await sentences({ texts, complex: 'alpha', embedding: 'bow', out: scratch(t), threads: 1 });
  t.like(
    bars.find(({ label }) => label === 'wide'),
    { dimension: 0, total: 42, perText: 7 },
  );
  t.is(results.length, 26);
  await t.throwsAsync(sentences({ texts: essays(4), embedding: 'bow' }), {
    name: 'UserError',
    message: /5 separate texts or groups/,
  });
});
