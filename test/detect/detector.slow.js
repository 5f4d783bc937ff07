import { readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { ofDetector } from '../../dist/commands/train-detector/text.js';
import { mean, range } from '../../dist/core/arrays.js';
import { matrixFromRows } from '../../dist/core/matrix.js';
import { seededRandom } from '../../dist/core/random.js';
import { explain, explainTable, predict, sweep, trainDetector } from '../../dist/index.js';
import { fitBoostedModel } from '../../dist/stats/boosting/fit.js';
import { contributions, logOdds } from '../../dist/stats/boosting/model.js';
import { essays } from '../support/essays.js';
import { alteredModel, scratch, scratchFile, TINY_BERT, TINY_ENCODER } from '../support/files.js';
import { assertClose, gaussianCloud } from '../support/numbers.js';

/** A bump in the first feature, an exclusive-or of the next two, and a fourth that is noise. */
const trueLogOdds = ([bump, left, right]) => (Math.abs(bump) < 0.7 ? 1.5 : -1.5) + 1.5 * Math.sign(left * right);
const points = gaussianCloud(1500, 4).map((point) => [...point, 7]);
const random = seededRandom(0, 'labels');
const labels = points.map((point) => Number(random() < 1 / (1 + Math.exp(-trueLogOdds(point)))));
const model = fitBoostedModel(
  { features: matrixFromRows(points), labels, groups: range(1500) },
  { bags: 3, pairs: 1, seed: 0 },
);

test('boosting recovers a shape and an interaction, and leaves noise nearly alone', (t) => {
  t.deepEqual(
    model.terms
      .at(-1)
      .axes.map(({ feature }) => feature)
      .sort(),
    [1, 2],
  );
  const fresh = gaussianCloud(500, 5, 1);
  t.true(mean(fresh.map((point) => Math.abs(logOdds(model, point) - trueLogOdds(point)))) < 0.9);
  t.true(mean(fresh.map((point) => Math.abs(contributions(model, point)[3]))) < 0.15);
});

test('contributions are the Shapley values against the training cases, by brute force', async (t) => {
  const rows = gaussianCloud(3, 5, 2);
  const exact = await explainTable((batch) => batch.map((values) => logOdds(model, values)), {
    rows,
    background: points,
  });
  for (const { row, shap, baseValue } of exact)
    assertClose(t, [...contributions(model, rows[row]), model.intercept], [...shap, baseValue], 1e-9);
});

test('a detector carries its lexicon, predicts, and explains its own log odds by feature', async (t) => {
  const [texts, fresh] = [essays(30), essays(5, 1)];
  const lexicon = scratchFile(t, 'words.tsv', 'opening\tso\nsky\tcomet\tstar');
  const trained = await trainDetector({ texts, lexicon, encoder: TINY_ENCODER, bags: 3, out: scratch(t), threads: 1 });
  truncateSync(lexicon);
  t.true(trained.scores.auroc > 0.95);
  t.regex(readFileSync(trained.report, 'utf8'), /no evidence against a person/);

  const options = { model: trained.model, threads: 1 };
  const own = await predict({ ...options, texts });
  t.like(own.agreement, { texts: trained.scores.texts, accuracy: trained.scores.accuracy });
  const { predictions } = await predict({ ...options, texts: fresh });
  const { explanations, report } = await explain({
    ...options,
    texts: fresh,
    by: 'feature',
    target: 'wide',
    out: scratch(t),
  });
  const totals = explanations.map(({ baseValue, players }) =>
    players.reduce((total, { shap }) => total + shap, baseValue),
  );
  assertClose(
    t,
    totals,
    predictions.map(({ probabilities }) => Math.log(probabilities.wide / probabilities.narrow)),
    1e-9,
  );
  t.true(explanations[0].players.some(({ text, shap }) => text === 'empath_opening' && shap < 0));
  t.notRegex(readFileSync(report, 'utf8').split('<script')[0], /NaN|undefined|null/);

  await t.throwsAsync(explain({ ...options, text: 'Hi.', by: 'word' }), { message: /Use --by feature/ });
  await t.throwsAsync(explain({ model: TINY_BERT, text: 'Hi.', by: 'feature' }), { message: /needs a detector/ });
  await t.throwsAsync(sweep({ ...options, out: scratch(t) }), { message: /is a detector, not a transformer/ });
  truncateSync(join(trained.model, 'model.json'), 100);
  await t.throwsAsync(predict({ ...options, texts }), { name: 'UserError', message: /model\.json is not valid JSON/ });
});

test('a detector is set against chance and baselines, and an older result prints without a claim', async (t) => {
  const options = {
    encoder: 'none',
    bags: 1,
    pairs: 0,
    test: essays(12, 1).map(({ group, ...text }) => ({ ...text, group: `new ${group}` })),
  };
  const texts = essays(16);
  const good = await trainDetector({ ...options, texts, out: scratch(t) });
  t.regex(ofDetector(good).text(), /^The detector beats chance.*in 12 groups.*\nThe detector is better than TF-IDF/);

  const other = { narrow: 'wide', wide: 'narrow' };
  const misled = texts.map((text) => ({ ...text, label: other[text.label] }));
  const bad = await trainDetector({ ...options, texts: misled, out: scratch(t) });
  t.regex(ofDetector(bad).text(), /^The detector is not shown to beat chance.*is worse than the commonest class/s);
  t.regex(readFileSync(bad.report, 'utf8'), /<ul><li>The detector is not shown to beat chance.*may all be noise/s);

  const { baselines, comparisons, errorRates, ...older } = good;
  t.regex(ofDetector(older).text(), /^This result was saved without a test.*\nDetector +[01]\.\d/s);
});

test('test texts of another file are never learnt from, and three classes or a taken folder are refused', async (t) => {
  const texts = essays(12);
  const options = { texts, encoder: 'none', bags: 1, out: scratch(t) };
  t.like(
    await trainDetector({
      ...options,
      test: texts
        .slice(0, 3)
        .map(({ text, label }) => ({ label, text: text.replace(' ', '\u200B\n').replaceAll("'", '’') })),
    }),
    { trained: 20, scores: { texts: 3 } },
  );
  await t.throwsAsync(trainDetector(options), { message: /other texts.*--force/ });
  await t.throwsAsync(trainDetector({ ...options, out: await alteredModel(t), force: true }), {
    message: /already holds config\.json/,
  });
  await t.throwsAsync(trainDetector({ ...options, texts: [...texts, { text: 'Odd.', label: 'third' }] }), {
    message: /two classes apart/,
  });
});
