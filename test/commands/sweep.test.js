import { existsSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import Papa from 'papaparse';
import { analyze, barsOf, extract, homology, openRun, readTexts, reduce, report, sweep } from '../../dist/index.js';
import { drawing } from '../support/blank-figures.js';
import { alteredModel, readJson, runUntilKilled, SAMPLE, scratch, TINY_BERT } from '../support/files.js';
import { assertSameBars, rowsOf } from '../support/numbers.js';
import { analysedRun, sweptRun } from '../support/runs.js';
import { textbookDiagrams } from '../support/textbook.js';

const FEW_DRAWS = { draws: 19, permutations: 19 };
const OPTIONS = { texts: SAMPLE, model: TINY_BERT, sample: 20, dims: 5, threads: 1, ...FEW_DRAWS };
const swept = (t) => sweptRun(t, OPTIONS);
const analysed = (t, options) => analysedRun(t, { ...OPTIONS, ...options });
const stagesOf = (run) => Object.keys(readJson(run, 'run.json').stages);
const snapshot = (run) => readdirSync(run).map((name) => [name, statSync(join(run, name)).mtimeMs]);

async function numbersOf(path) {
  const run = await openRun(path);
  const layers = await Promise.all(
    run.layers.map(async (layer) => [await run.states(layer), await run.reduced(layer), await run.diagrams(layer)]),
  );
  return { layers, summary: await run.summary(), analysis: await run.analysis() };
}

test('a sweep saves the diagrams of its reduced states, and sums them up', async (t) => {
  const path = await swept(t);
  t.deepEqual(readdirSync(path).sort(), [
    'analysis.csv',
    'analysis.json',
    'bases.h5',
    'classes.h5',
    'diagrams.h5',
    'draws.json',
    'figures',
    'maps.json',
    'probes.h5',
    'reduced.h5',
    'report.html',
    'run.json',
    'states.h5',
    'summary.csv',
    'summary.json',
  ]);
  const run = await openRun(path);
  const summary = await run.summary();
  for (const row of summary) {
    const expected = textbookDiagrams(rowsOf(await run.reduced(row.layer)), { complex: row.complex });
    const diagrams = (await run.diagrams(row.layer))[row.complex];
    for (const dimension of [0, 1]) assertSameBars(t, barsOf(diagrams[dimension]), expected[dimension]);
    t.true(Math.abs(row.h1Total - expected[1].reduce((total, [birth, death]) => total + death - birth, 0)) < 1e-9);
  }
  t.is(summary.length, 10);
  t.like(summary[0], {
    layer: '00',
    points: 1,
    scale: 0,
    h0Bars: 1,
    h1Bars: 0,
    h1LongestOverScale: null,
    distanceRatio: null,
  });
  const csv = Papa.parse(readFileSync(join(path, 'summary.csv'), 'utf8').trim(), { header: true }).data;
  t.deepEqual(
    csv.map(({ layer, h1Longest }) => [layer, Number(h1Longest)]),
    summary.map(({ layer, h1Longest }) => [layer, h1Longest]),
  );
});

test('the stages run alone give the sweep’s numbers, on any number of threads', async (t) => {
  const { dims, draws, permutations, ...extraction } = OPTIONS;
  const { run } = await extract({ ...extraction, seed: 7, out: scratch(t) });
  await t.throwsAsync(homology({ run }), { name: 'UserError', message: /has not finished reduce/ });
  await reduce({ run, dims, threads: 3 });
  await homology({ run, threads: 3 });
  await analyze({ run, ...FEW_DRAWS, threads: 3 });
  await report({ run, threads: 1 });
  t.deepEqual(await numbersOf(run), await numbersOf(await analysed(t, { seed: 7 })));
});

test('homology of a sample names the rows that it used', async (t) => {
  const run = await openRun((await homology({ run: await swept(t), sample: 8, force: true, threads: 1 })).run);
  const [rows, texts, points] = [await run.rows(), await run.texts(), rowsOf(await run.reduced('02'))];
  t.is(rows.filter((row) => texts[row].label === 'cooking').length, 4);
  assertSameBars(
    t,
    barsOf((await run.diagrams('02')).rips[0]),
    textbookDiagrams(
      rows.map((row) => points[row]),
      { complex: 'rips' },
    )[0],
  );
});

test('a finished run is kept: the same command does nothing, and another needs --force', async (t) => {
  const out = await swept(t);
  const before = snapshot(out);
  await sweep({ ...OPTIONS, out });
  await reduce({ run: out });
  const changes = [
    [{ method: 'pca' }, /--method subspace, not pca/],
    [{ maxTokens: 8 }, /--max-tokens 512, not 8/],
    [{ pooling: 'mean' }, /--pooling cls, not mean/],
    [{ maxDim: 0 }, /--max-dim 1, not 0/],
    [{ seed: 1 }, /other texts/],
    [{ scales: [1] }, /--scales/],
    [{ model: await alteredModel(t, { config: { hidden_act: 'relu' } }) }, /another model/],
  ];
  for (const [change, message] of changes)
    await t.throwsAsync(sweep({ ...OPTIONS, out, ...change }), { name: 'UserError', message });
  await t.throwsAsync(reduce({ run: out, dims: 3 }), { message: /--dims 5, not 3\. Add --force/ });
  t.deepEqual(snapshot(out), before);

  await sweep({ ...OPTIONS, out, maxDim: 0, force: true });
  t.false(existsSync(join(out, 'figures/layer-01-loops.svg')));
  t.deepEqual(await numbersOf(out), await numbersOf(await analysed(t, { maxDim: 0 })));
});

test('redoing a stage removes later results, but not the user’s own files', async (t) => {
  const run = await swept(t);
  writeFileSync(join(run, 'figures/mine.svg'), '');
  t.is((await reduce({ run, method: 'top-bottom', force: true, threads: 1 })).dims, OPTIONS.dims);
  t.deepEqual(stagesOf(run), ['extract', 'reduce']);
  t.deepEqual(readdirSync(run, { recursive: true }).sort(), [
    'bases.h5',
    'figures',
    join('figures', 'mine.svg'),
    'reduced.h5',
    'run.json',
    'states.h5',
  ]);
});

test('a forced run that fails keeps the old results', async (t) => {
  const out = await swept(t);
  const before = await numbersOf(out);
  const model = await alteredModel(t, { tensors: (entries) => entries.slice(1) });
  await t.throwsAsync(sweep({ ...OPTIONS, out, model, force: true }), { message: /lacks the tensor/ });
  t.deepEqual(await numbersOf(out), before);
});

test('a damaged file is named, and a sweep rebuilds it', async (t) => {
  const out = await swept(t);
  const before = await numbersOf(out);
  truncateSync(join(out, 'reduced.h5'), 3000);
  await t.throwsAsync(homology({ run: out, force: true }), { name: 'UserError', message: /reduced\.h5 is damaged/ });
  truncateSync(join(out, 'report.html'), 0);
  await sweep({ ...OPTIONS, out });
  t.deepEqual(await numbersOf(out), before);
  t.regex(readFileSync(join(out, 'report.html'), 'utf8'), /<\/html>/);
});

test('other people’s folders and newer formats are left alone', async (t) => {
  const out = scratch(t);
  writeFileSync(join(out, 'summary.csv'), 'mine');
  await t.throwsAsync(sweep({ ...OPTIONS, out }), { message: /already holds summary\.csv/ });
  writeFileSync(join(out, 'run.json'), '{"format": 99}');
  await t.throwsAsync(sweep({ ...OPTIONS, out, force: true }), { message: /format 99.*Upgrade/ });
  t.deepEqual(readdirSync(out).sort(), ['run.json', 'summary.csv']);
});

test('a run has one writer at a time', async (t) => {
  const out = scratch(t);
  const outcomes = await Promise.allSettled([1, 2].map(() => sweep({ ...OPTIONS, out })));
  t.deepEqual(outcomes.map(({ status }) => status).sort(), ['fulfilled', 'rejected']);
  t.regex(outcomes.find(({ reason }) => reason).reason.message, /is in use by process/);
});

test('a sweep killed in each stage in turn ends with the same numbers', async (t) => {
  const options = { ...OPTIONS, sample: 100, tested: 20, out: scratch(t) };
  for (const task of ['extract', 'reduce', 'homology', 'analyze', 'maps', 'report']) {
    await runUntilKilled('sweep', options, task, 1);
    t.false(stagesOf(options.out).includes(task));
    if (['extract', 'reduce', 'homology'].includes(task))
      t.is(readdirSync(join(options.out, 'pieces', task)).filter((name) => name.endsWith('.safetensors')).length, 1);
  }
  await sweep(options);
  t.deepEqual(await numbersOf(options.out), await numbersOf(await analysed(t, { sample: 100, tested: 20 })));
  t.false(existsSync(join(options.out, 'pieces')));
});

test('one text, and a model with no head, still give a report', async (t) => {
  const model = await alteredModel(t, {
    config: { architectures: ['BertModel'] },
    tensors: (entries) => entries.filter(([name]) => !/pooler/.test(name)),
  });
  const result = await drawing(sweep)({ texts: ['alone'], model, out: scratch(t) });
  t.deepEqual([...new Set(result.summary.map(({ layer }) => layer))], ['00', '01', '02', '03']);
  t.regex(readFileSync(result.report, 'utf8'), /no shape to measure/);
});

test('twelve labels are all compared, and a small class is probed but left out of the tests of shape', async (t) => {
  const texts = (await readTexts(SAMPLE)).map(({ text }, row) => ({ text, label: `label ${row % 12}` }));
  const options = { ...OPTIONS, sample: 'all', draws: 0, alphaDraws: 0 };
  const { analysis, report: page } = await drawing(sweep)({ ...options, texts, out: scratch(t) });
  t.deepEqual([analysis.classes.length, analysis.layers[0].classSpreads.length, analysis.classSize], [12, 12, 10]);
  t.notRegex(readFileSync(page, 'utf8').split('<script')[0], /Left out of all|undefined/);

  const uneven = texts.slice(0, 46).map((text, row) => ({ ...text, label: row < 6 ? 'few' : `many ${row % 2}` }));
  const second = await sweep({ ...options, texts: uneven, out: scratch(t) });
  t.like(second.analysis, { classes: [{ name: 'few', tooSmallForShape: true }], classSize: 20 });
  t.regex(readFileSync(second.report, 'utf8'), /left out the class “few”, with under a third/);
});
