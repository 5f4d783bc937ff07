import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { range } from '../../dist/core/arrays.js';
import { analyze, explain, extract, homology, openRun, reduce, report } from '../../dist/index.js';
import { bettiscope, ROOT, SAMPLE, scratch, scratchFile, TINY_BERT } from '../support/files.js';
import { assertClose, rowsOf } from '../support/numbers.js';

const saved = (name) => join(ROOT, 'test/fixtures/states', name);
const imported = async (t, run, options) =>
  openRun((await reduce({ run, out: scratch(t), threads: 1, ...options })).run);
const labelsFile = (t, count) =>
  scratchFile(
    t,
    'labels.csv',
    `label\n${range(count)
      .map((row) => 'ab'[row % 2])
      .join('\n')}`,
  );

test('every usual layout gives the same layers', async (t) => {
  const expected = range(3).map((layer) =>
    range(12).map((text) => range(4).map((axis) => 1000 * layer + 10 * text + axis)),
  );
  const layouts = [
    ['layers-first.npy'],
    ['texts-first.npy', { layerAxis: 1 }],
    ['layers-first.npy', { texts: labelsFile(t, 12) }],
    ['by-layer.h5'],
    ['by-layer.h5:hidden'],
    ['texts-first.h5', { layerAxis: 1 }],
  ];
  for (const [name, options] of layouts) {
    const run = await imported(t, saved(name), options);
    t.deepEqual(await Promise.all(run.layers.map(async (layer) => rowsOf(await run.states(layer)))), expected, name);
  }
  t.like((await (await imported(t, saved('by-layer.h5'))).texts())[3], { id: '4', label: '1', text: '' });
  t.is((await (await imported(t, saved('texts-first.h5'), { layerAxis: 1 })).texts())[3].text, 'Tëxt 3');
});

test('what is unclear or broken is refused by its cause', async (t) => {
  const refusals = [
    ['texts-first.npy', {}, /\[12, 3, 4\]\. Add --layer-axis/],
    ['layers-first.npy', { texts: labelsFile(t, 11) }, /states of 12 texts, but 11 are described/],
    ['not-finite.npy', {}, /text 6 of layer 01/],
    ['by-layer.h5:nothing', {}, /has no nothing/],
    ['../analysis.json', {}, /neither a run folder nor/],
  ];
  for (const [name, options, message] of refusals)
    await t.throwsAsync(imported(t, saved(name), options), { name: 'UserError', message });
});

test('homology takes a file of layers to a run, which can be reported but not explained', async (t) => {
  const run = scratch(t);
  const { stdout } = await bettiscope([
    'homology',
    saved('layers-first.npy'),
    '--texts',
    labelsFile(t, 12),
    '--out',
    run,
    '--json',
  ]);
  t.is(JSON.parse(stdout).summary.length, 6);
  const page = readFileSync((await report({ run, threads: 1 })).report, 'utf8');
  t.regex(page, /states of 12 texts were imported from layers-first\.npy/);
  t.false(page.includes(ROOT));
  await t.throwsAsync(explain({ run }), { message: /states from elsewhere/ });
  await t.throwsAsync(reduce({ run, out: 'other' }), { message: /--out applies to a file/ });
});

test('a run’s own states.h5 comes back whole, and --standardize evens out its coordinates', async (t) => {
  const original = await extract({ texts: SAMPLE, model: TINY_BERT, sample: 20, out: scratch(t) });
  const out = scratch(t);
  const [before, after] = [
    await openRun(original.run),
    await imported(t, original.file, { out, method: 'none', standardize: true }),
  ];
  t.deepEqual(
    [after.layers, await after.texts(), await after.states('head')],
    [before.layers, await before.texts(), await before.states('head')],
  );
  const points = rowsOf(await after.reduced('02'));
  const variances = points[0].map((_, axis) => points.reduce((total, point) => total + point[axis] ** 2, 0) / 20);
  assertClose(
    t,
    variances,
    variances.map(() => 1),
    1e-5,
  );
  await homology({ run: out, threads: 1 });
  const { layers } = await analyze({ run: out, draws: 0, alphaDraws: 0, permutations: 0, threads: 1 });
  t.deepEqual(
    layers.map(({ layer, tests }) => [layer, tests]),
    ['01', '02', '03', 'head'].map((layer) => [layer, {}]),
  );
  assertClose(t, [layers[0].measures.topCoordinatesShare], [5 / variances.length], 1e-9);
});

test('--texts must be in the order of the file’s own texts or ids', async (t) => {
  const { file, run } = await extract({ texts: SAMPLE, model: TINY_BERT, sample: 6, out: scratch(t) });
  const texts = await (await openRun(run)).texts();
  const relabelled = texts.map(({ id, text }) => ({ id, text, label: 'new' }));
  const path = `${file}:/states`;
  t.like(await (await imported(t, path, { texts: relabelled })).texts(), relabelled);
  const reversed = relabelled.toReversed();
  await t.throwsAsync(imported(t, path, { texts: reversed }), { message: /has the text .* in row 1, where --texts/ });
  await t.throwsAsync(imported(t, path, { texts: reversed, textColumn: 'none' }), {
    message: /has the id .* in row 1/,
  });
  t.like(await (await imported(t, path, { texts: reversed, textColumn: 'none', idColumn: 'none' })).texts(), [
    { label: 'new' },
  ]);
});
