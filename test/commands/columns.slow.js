import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { range } from '../../dist/core/arrays.js';
import { seededRandom } from '../../dist/core/random.js';
import { analyze, compare, extract, homology, openRun, reduce, report, sweep } from '../../dist/index.js';
import { readHdf5, writeHdf5, writeTensor } from '../../dist/io/hdf5.js';
import { verdicts } from '../../dist/report/kit/findings/sentences.js';
import { scratch, TINY_BERT } from '../support/files.js';
import { blurred, circleAt, crossed, goesRound, noise, plus } from '../support/loops.js';
import { runOfClouds } from '../support/states.js';

const QUICK = { draws: 19, alphaDraws: 19, permutations: 19, threads: 1 };
const random = seededRandom(0, 'columns');
const rows = range(96);
const templates = noise(8, random, 24);
const texts = rows.map((row) => ({
  text: `Text ${row}`,
  month: 1 + (row % 12),
  template: `t${Math.floor(row / 12)}`,
  height: Math.sin((Math.PI * row) / 6) + 0.1 * random(),
  luck: random(),
  'a/b': 'same',
  secret: row % 2 ? 'private-one' : 'private-two',
}));
/** The templates hide a ring of months in the first layer. In the second, the months are unordered. */
const layers = [
  circleAt(
    rows.map((row) => (Math.PI * row) / 6),
    1,
    random,
    24,
  ),
  noise(12, random, 24),
].map((months) =>
  blurred(
    rows.map((row) => plus(months[row % 12], 4, templates[Math.floor(row / 12)])),
    0.03,
    random,
  ),
);

test('a lattice’s loops exceed the null, and are not called a ring', async (t) => {
  const lattice = blurred(crossed(12, 10, seededRandom(0, 'lattice'), 64), 0.05, seededRandom(0, 'blur'));
  const found = await analyze({ run: await runOfClouds(t, [lattice]), ...QUICK, alphaDraws: 0, allTests: true });
  t.like(found.layers[0].tests, { ripsLoop: { significant: true }, leadingLoop: { significant: false } });
  t.regex(
    verdicts(found).join(' '),
    /In no layer is it shown that a Rips loop stands out.*many loops of about one length.*does not show a ring/,
  );
});

test('a ring that templates hide is found within them', async (t) => {
  const run = await runOfClouds(t, layers, { texts });
  const hidden = await analyze({ run, ...QUICK });
  t.false(hidden.layers.some(({ tests }) => tests.leadingLoop.significant));
  t.false(existsSync(join(run, 'angles.csv')));

  const found = await analyze({
    run,
    within: 'template',
    cycleColumn: 'month',
    allTests: true,
    force: true,
    threads: 1,
  });
  for (const name of ['leadingLoop', 'leadingAlphaLoop', 'order', 'ring'])
    t.deepEqual(
      found.layers.map(({ tests }) => tests[name].significant),
      [true, false],
      name,
    );
  const [{ leads, angleColumns, centroids, measures }] = found.layers;
  t.true(
    goesRound(
      leads.rips.angles,
      rows.map((row) => row % 12),
    ),
  );
  t.deepEqual(angleColumns.flatMap(({ column, significant }) => (significant ? [column] : [])).sort(), [
    'height',
    'month',
  ]);
  t.true(
    centroids.windingInterval[0] < measures.windingLifetime && measures.windingLifetime < centroids.windingInterval[1],
  );
  t.regex(verdicts(found).join(' '), /close into a ring at layer 00.*The angle predicts.*“a\/b” has one value/);
  t.is(readFileSync(join(run, 'angles.csv'), 'utf8').trim().split('\n').length, 97);

  const { report: page, figures } = await report({ run, excerpt: 0, threads: 1 });
  for (const name of ['ring', 'winding', 'layer-00-map-angle'])
    t.true(figures.includes(join(run, `figures/${name}.svg`)));
  t.false(readFileSync(page, 'utf8').includes('private-one'));
});

test('any column is probed without extracting again, and a numeric one by regression', async (t) => {
  const run = await runOfClouds(t, layers.slice(0, 1), { texts });
  const probed = (labelColumn, more) =>
    analyze({ run, ...QUICK, draws: 0, alphaDraws: 0, labelColumn, force: true, ...more });
  const [height, luck] = [await probed('height'), await probed('luck')];
  t.deepEqual(
    [height, luck].map(({ layers: [{ tests }] }) => tests.probe.significant),
    [true, false],
  );
  t.true(height.layers[0].probeInterval[0] > 0.2 && luck.layers[0].probeInterval[0] < 0);
  t.regex(verdicts(height).join(' '), /predicts the numbers of “height” better than shuffled ones/);
  const twice = await compare({ runs: [run, run], out: scratch(t), threads: 1 });
  t.like(twice.runs[1].changes[0].probeGain, { value: 0 });
  t.is((await probed('month', { labelKind: 'numbers' })).classes.length, 0);
  t.is((await probed('template')).classes.length, 8);
  const other = await runOfClouds(t, layers.slice(0, 1), { texts });
  await analyze({ run: other, draws: 0, alphaDraws: 0, permutations: 0, threads: 1 });
  await t.throwsAsync(compare({ runs: [run, other], out: scratch(t) }), { message: /analysed with --label-column/ });
  await t.throwsAsync(analyze({ run, labelColumn: 'luck' }), { message: /--label-column template, not luck/ });
  for (const [options, message] of [
    [{ labelColumn: 'absent' }, /no column "absent".*Give --label-column one of .*"month"/],
    [{ labelColumn: 'a/b' }, /"a\/b" has one value/],
    [{ labelKind: 'numbers' }, /"t0" is not a number/],
    [{ within: 'luck' }, /"luck" has a value of its own/],
    [{ within: 'month', cycleColumn: 'month' }, /the cycle itself/],
    [{ within: 'secret', cycleColumn: 'month' }, /never meet the others/],
    [{ within: 'template' }, /the label itself/],
    [{ cycleColumn: 'secret' }, /takes 6 values/],
    [{ period: 7 }, /applies to --cycle-column/],
  ])
    await t.throwsAsync(analyze({ run, force: true, ...options }), { name: 'UserError', message });
});

test('a run keeps the other columns of its sample, and never out-of-date ones', async (t) => {
  const options = { model: TINY_BERT, sample: 20, out: scratch(t), threads: 1 };
  const { run, file } = await extract({ ...options, texts: texts.map((text) => ({ ...text, nested: {} })) });
  const opened = await openRun(run);
  const [saved, columns] = [await opened.texts(), await opened.columns()];
  t.deepEqual(Object.keys(columns).sort(), ['a/b', 'height', 'luck', 'month', 'secret', 'template']);
  t.deepEqual(
    await readHdf5(file, (own) => own.get('columns/luck').value),
    saved.map(({ id }) => String(texts[id - 1].luck)),
  );
  await t.throwsAsync(extract({ ...options, texts: texts.map((text) => ({ ...text, luck: 1 })) }), {
    message: /other values in the columns/,
  });
  const bare = { ...options, out: scratch(t) };
  await extract({ ...bare, texts: texts.map(({ text }) => ({ text })) });
  await t.throwsAsync(extract({ ...bare, texts }), { message: /other values in the columns/ });
  const out = join(scratch(t), 'run');
  await t.throwsAsync(sweep({ ...options, texts, out, cycleColumn: 'luck' }), { message: /--period/ });
  t.false(existsSync(out));
});

test('imported layers keep their numbers, also when their run is imported in turn', async (t) => {
  const file = join(scratch(t), 'states.h5');
  await writeHdf5(file, (hdf5) => {
    for (const [position, name] of ['v2_layer_12', 'v2_layer_4'].entries())
      writeTensor(hdf5, name, { shape: [96, 24], data: Float32Array.from(layers[position].flat()) });
  });
  const first = await reduce({ run: file, texts, out: scratch(t), threads: 1 });
  const second = await reduce({ run: join(first.run, 'states.h5'), out: scratch(t), threads: 1 });
  for (const { run } of [first, second]) {
    const opened = await openRun(run);
    t.deepEqual(opened.layers, ['04', '12']);
    t.is((await opened.states('12')).data[0], Math.fround(layers[0][0][0]));
    t.is((await opened.columns()).month[1], '2');
  }
  t.is((await homology({ run: second.run, threads: 1 })).summary[0].layer, '04');
});

test('more draws reuse the earlier ones, and give what a fresh analysis on other threads gives', async (t) => {
  const labelled = texts.map(({ template, ...own }) => ({ ...own, label: template < 't4' ? 'a' : 'b' }));
  const [run, fresh] = [
    await runOfClouds(t, layers, { texts: labelled }),
    await runOfClouds(t, layers, { texts: labelled }),
  ];
  const [more, notes] = [{ draws: 39, alphaDraws: 19, permutations: 89 }, []];
  const onProgress = (event) => notes.push(JSON.stringify(event));
  await analyze({ run, ...QUICK, onProgress });
  t.regex(notes.join(), /accuracy by layer, before its test/);
  t.notRegex(notes.join(), /Reusing/);
  const extended = await analyze({ run, ...more, threads: 1, force: true, onProgress });
  t.regex(notes.join(), /Reusing the draws/);
  t.is(extended.layers[0].tests.probe.draws, 89);
  t.deepEqual(extended.layers, (await analyze({ run: fresh, ...more, threads: 2 })).layers);
});
