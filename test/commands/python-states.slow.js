import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { readCloud } from '../../dist/data/cloud.js';
import { openRun, reduce, sweep } from '../../dist/index.js';
import { readNpy } from '../../dist/io/npy.js';
import '../support/blank-figures.js';
import { bettiscope, fixture, ROOT, SAMPLE, scratch, scratchFile } from '../support/files.js';

const stored = (name) => join(ROOT, 'test/fixtures/states', name);
const exact = Array.from((await readNpy(stored('exact.npy'), 3)).data);

async function imported(t, path, more) {
  const run = await openRun((await reduce({ run: path, method: 'none', out: scratch(t), threads: 1, ...more })).run);
  const tables = await Promise.all(run.layers.map((layer) => run.states(layer)));
  return { layers: run.layers, tables, values: tables.flatMap(({ data }) => [...data]), texts: await run.texts() };
}

test('states are read as NumPy, h5py and safetensors read them', async (t) => {
  for (const [name, row] of Object.entries(fixture('states/last-rows.json')))
    t.deepEqual(
      (await imported(t, join(ROOT, 'test/fixtures/cases/states', name))).values.slice(-row.length),
      row,
      name,
    );
  const { tables } = await imported(t, stored('half-lzf.h5'), { layerAxis: 1 });
  t.deepEqual(
    tables.flatMap(({ data }) => [...data].filter((_, at) => at % 100 >= 95)),
    exact,
  );
});

test('numbered arrays are layers in the order of their numbers, and a file’s own labels and ids are used', async (t) => {
  for (const name of ['by-layer.npz', 'bfloat16.safetensors'])
    t.like(await imported(t, stored(name)), { layers: ['02', '06', '10'], values: exact });
  t.like(await imported(t, stored('labelled.npz')), {
    values: exact,
    texts: [
      { id: '100', label: '😀 yes' },
      { id: '101', label: 'no' },
    ],
  });
  t.like(await imported(t, stored('bfloat16.safetensors')), { texts: [{ label: '0' }, { label: '1' }] });
  t.like(await imported(t, `${stored('by-layer.npz')}:layer_6`), { layers: ['06'], values: exact.slice(60, 120) });
  t.deepEqual(
    [...(await readCloud(`${stored('by-layer.npz')}:layer_2`, {}, () => {})).matrix.data],
    exact.slice(0, 60),
  );
});

test('any list of a file can be its labels', async (t) => {
  for (const name of ['lists.npz', 'lists.h5']) {
    t.like(await imported(t, stored(name)), { texts: [{ label: '0' }, { label: '1' }, { label: '2' }] });
    t.like(await imported(t, stored(name), { labelColumn: 'y' }), { texts: [{ label: '😀 yes' }] });
  }
});

test('a run of imported states is taken neither for the other axis nor for the default model', async (t) => {
  const options = { run: stored('square.npy'), method: 'none', out: scratch(t), threads: 1 };
  await reduce({ ...options, layerAxis: 0 });
  await t.throwsAsync(reduce({ ...options, layerAxis: 1 }), { message: /--force/ });
  await t.throwsAsync(sweep({ like: options.out }), { message: /names no model/ });
});

test('what cannot be read is refused with its remedy', async (t) => {
  const whole = readFileSync(stored('labelled.npz'));
  for (const [path, message] of [
    [scratchFile(t, 'my acts.pt', 'x'), /is a pickle.*python -c ".*savez.*" '.*my acts\.pt' '.*my acts\.npz'$/],
    [stored('tokens.npz'), /pool its tokens/],
    [`${stored('tokens.npz')}:layer_1`, /pool its tokens/],
    [stored('uneven.npz'), /12 for id, 15 for label/],
    [stored('backwards.npz'), /back from the last/],
    [stored('objects.npz'), /labels holds Python's own objects.*--texts/],
    [`${stored('labelled.npz')}:hidden`, /has no hidden, but "states"/],
    [scratchFile(t, 'cut.npz', whole.subarray(0, 500)), /is no whole \.npz file/],
  ])
    await t.throwsAsync(sweep({ texts: path, out: scratch(t) }), { name: 'UserError', message });
  await t.throwsAsync(sweep({ states: stored('exact.npy'), model: 'x' }), {
    message: /--model does not apply to a file of states/,
  });
  t.like(await imported(t, stored('objects.npz'), { texts: exact.slice(0, 12).map(() => ({ label: 'a' })) }), {
    values: exact,
  });
  t.regex((await bettiscope(['sweep', SAMPLE, '--texts', SAMPLE])).stderr, /--texts applies to a file of states/);
});

test('sweep takes a file of states with a table of its texts, and repeats no stage', async (t) => {
  const table = scratchFile(t, 'labels.csv', `kind\n${'a\nb\n'.repeat(6)}`);
  const flags = [
    '--texts',
    table,
    '--label-column',
    'kind',
    '--draws',
    0,
    '--alpha-draws',
    0,
    '--out',
    scratch(t),
    '--threads',
    1,
  ];
  const { stdout } = await bettiscope(['sweep', stored('by-layer.npz'), ...flags, '--json']);
  t.like(JSON.parse(stdout).analysis, { classes: [{ name: 'a' }, { name: 'b' }], layers: [{ layer: '02' }] });
  const again = await bettiscope(['sweep', stored('by-layer.npz'), ...flags]);
  t.is(again.stderr.match(/is already done/g).length, 4);
  t.regex(again.stdout, /^12 texts in 3 layers, imported from /);
});
