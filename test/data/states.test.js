import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { range } from '../../dist/core/arrays.js';
import { readCloud } from '../../dist/data/cloud.js';
import { layersAmong } from '../../dist/data/states/layer-arrays.js';
import { openStack, orientStack } from '../../dist/data/states/stack.js';
import { refuseUnwritten } from '../../dist/data/states/unwritten.js';
import { openRun, reduce } from '../../dist/index.js';
import { indexSafetensors, readTensors } from '../../dist/io/safetensors.js';
import { savedCase } from '../support/cases.js';
import { ROOT, scratch } from '../support/files.js';

const made = (name) => join(ROOT, 'test/fixtures/states', name);
const saved = (name) => savedCase(`states/${name}`);
const imported = (t, run, more) => reduce({ run, method: 'none', out: scratch(t), threads: 1, ...more });
const LONG_IDS = range(12).map((row) => String(1500000000000000001n + BigInt(row)));

test('a file of states that is in doubt is refused with what settles it', async (t) => {
  const texts = saved('twelve.csv');
  const reversed = LONG_IDS.toReversed().map((id) => ({ id, label: 'a' }));
  for (const [path, message, more] of [
    [
      saved('layers-and-attention.npz'),
      /"layer_1 \[12, 8\]", "layer_2 \[12, 8\]", "attention \[12, 5, 5\]"/,
      { texts },
    ],
    [saved('batches.npz'), /"batch_0 \[12, 8\]".*--layer-axis 0/],
    [saved('tokens.npy'), /\[12, 5, 8\].*--layer-axis 1.*pool its tokens/, { texts }],
    [saved('bfloat16-bits.npy'), /bits of bfloat16/],
    [made('awkward.h5:bits'), /bits of bfloat16/],
    [made('awkward.h5:unfinished'), /layer 00, has only zeros in 3 rows of its 12 \(10 to 12\)/],
    [made('latin-1.h5'), /\/label has bytes that are not UTF-8, in row 1/],
    [saved('long-ids.npz'), /has the id "1500000000000000001" in row 1/, { texts: reversed }],
  ])
    await t.throwsAsync(imported(t, path, more), { name: 'UserError', message });
  await t.throwsAsync(
    readCloud(made('awkward.h5:unfinished[1]'), {}, () => {}),
    { message: /10 to 12/ },
  );
  t.throws(() => orientStack('a.npy', { shape: [16, 128, 768] }, {}), { message: /pool its tokens/ });
  t.like(orientStack('a.npy', { shape: [16, 128, 768] }, { texts: 128 }), { layers: 16 });
  t.like(await imported(t, saved('batches.npz'), { layerAxis: 0 }), { layers: [{ layer: '00' }, { layer: '01' }] });
});

test('hooks are layers in the network’s order, and the run keeps their names', async (t) => {
  const path = saved('hook-names.safetensors');
  const names = ['pre', 'mid', 'post'].map((site) => `blocks.0.hook_resid_${site}`);
  const { run } = await imported(t, path);
  const [opened, tensors] = [await openRun(run), await readTensors(await indexSafetensors(path))];
  for (const [place, layer] of opened.layers.entries())
    t.deepEqual([...(await opened.states(layer)).data], [...tensors[names[place]].data]);
  t.deepEqual((await openStack(join(run, 'states.h5'))).names, names);
  t.deepEqual(Object.values(JSON.parse(readFileSync(join(run, 'run.json'))).stages.extract.facts.arrays), names);
});

test('only names that say layers are taken for them', (t) => {
  const among = (names) =>
    layersAmong(
      'file',
      names.split(' ').map((path) => ({ path, shape: [12, 8] })),
      false,
    );
  for (const [names, numbers] of [
    ['gpt2.h.10 gpt2.h.9 input_ids', [9, 10]],
    ['/hidden_states/1 /hidden_states/0', [0, 1]],
    ['l2_layer_4 l2_layer_8', [4, 8]],
    ['blocks.0.hook_resid_pre blocks.1.hook_resid_pre', [0, 1]],
  ])
    t.deepEqual(among(names).numbers, numbers);
  for (const names of [
    'arr_0 arr_1',
    'epoch_1 epoch_2',
    'layer_1_batch_0 layer_1_batch_1',
    'encoder.layer.0 decoder.layer.0',
  ])
    t.throws(() => among(names), { message: /not plainly one model's layers/ });
});

test('long ids and UTF-8 bytes are read exactly', async (t) => {
  for (const path of [saved('long-ids.npz'), made('long-ids.safetensors')])
    t.deepEqual((await openStack(path)).columns.id, LONG_IDS);
  t.is((await openStack(saved('byte-strings.h5'))).columns.text[0], 'café 0');
  t.is((await openStack(made('awkward.h5:whole'))).columns.label[0], '😀 yes');
});

test('a row of zeros is refused among dense states, but not among sparse features', (t) => {
  t.throws(() => refuseUnwritten('a', Float32Array.of(1, 2, 3, 4, 0, 0, 0, 0, 5, 6, 7, 8), 4), { message: /\(2\)/ });
  t.notThrows(() => refuseUnwritten('a', Float32Array.of(1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 7, 0), 4));
});
