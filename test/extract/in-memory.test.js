import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import test from 'ava';
import { extract, loadModel, openRun, UserError } from '../../dist/index.js';
import { ALL_REFERENCES, tinyModel } from '../support/families.js';
import { fixture, ROOT, runProgram, scratch, TINY_BERT } from '../support/files.js';
import { NODE_FLAGS } from '../support/node-flags.js';
import { assertClose } from '../support/numbers.js';

const { cases } = fixture('tiny-bert.json');
const texts = cases.map(({ text }) => text);
const TOLERANCE = 5e-5;

async function loaded(t, name, options) {
  const model = await loadModel(name, { threads: 1, ...options });
  t.teardown(() => model.dispose());
  return model;
}

const bert = await loadModel(TINY_BERT, { threads: 1 });
test.after.always(() => bert.dispose());

test('every pooling equals PyTorch’s, from weights that are read once', async (t) => {
  const folder = scratch(t);
  cpSync(TINY_BERT, folder, { recursive: true });
  const model = await loaded(t, folder);
  rmSync(join(folder, 'model.safetensors'));
  t.deepEqual(model.layers, ['00', '01', '02', '03', 'head']);
  const agrees = async (pooling) => {
    const states = await model.states(texts, { pooling });
    t.deepEqual(Object.keys(states).sort(), model.layers);
    for (const layer of model.layers) {
      const expected = cases.flatMap((each) => (layer === 'head' ? each.head : each[pooling][Number(layer)]));
      t.is(states[layer].rows, texts.length);
      assertClose(t, states[layer].data, expected, TOLERANCE, `${pooling} at ${layer}`);
    }
  };
  await Promise.all(['cls', 'mean', 'last'].map(agrees));
});

for (const [name, model, loading, reading] of [
  ['a decoder’s default pooling', tinyModel('gpt2'), {}, {}],
  ['random weights and truncation', TINY_BERT, { randomWeights: true, seed: 3 }, { maxTokens: 6 }],
]) {
  test(`with ${name}, the states are those of extract`, async (t) => {
    const own = ['The cat sat on the mat by the door.', 'A dog.', 'The cat sat on the mat by the door.', 'Rain fell.'];
    const { run: path } = await extract({ texts: own, model, out: scratch(t), threads: 1, ...loading, ...reading });
    const [run, inMemory] = [await openRun(path), await loaded(t, model, loading)];
    const states = await inMemory.states(own, reading);
    t.deepEqual(inMemory.layers, run.layers);
    for (const layer of run.layers) assertClose(t, states[layer].data, (await run.states(layer)).data, 1e-5, layer);
  });
}

test('pairs and spans have Python’s states', async (t) => {
  const { pairs, spans } = ALL_REFERENCES.roberta;
  const model = await loaded(t, tinyModel('roberta'));
  const agree = async (references, rows, options) => {
    const states = await model.states(rows, options);
    const layers = model.layers.filter((layer) => layer !== 'head').map((layer) => states[layer]);
    for (const [row, { mean }] of references.entries()) {
      const own = layers.flatMap(({ data, columns }) => [...data.subarray(row * columns, (row + 1) * columns)]);
      assertClose(t, own, mean, TOLERANCE);
    }
  };
  const paired = pairs.map(({ text, text_pair }) => ({ text, textPair: text_pair }));
  await agree(pairs, paired, { pooling: 'mean', maxTokens: 64 });
  const marked = spans.map(({ text, span }) => ({ text, word: text.replace(span, '[$&]') }));
  await agree(spans, marked, { spanColumn: 'word' });
});

test('progress goes to the call’s listener, and ends at the total', async (t) => {
  const events = [];
  await bert.states(texts, { maxTokens: 5, onProgress: (event) => events.push(event) });
  t.regex(events[0].message, /^Truncated \d+ of/);
  t.like(events.at(-1), { task: 'extract', done: events.at(-1).total });
});

test('mistakes are refused in one line, and leave the model usable', async (t) => {
  for (const [call, message] of [
    [() => loadModel({ model: TINY_BERT }), /^The model must be a folder or a hub id/],
    [() => loadModel(TINY_BERT, { device: 'abacus' }), /^--device must be one of/],
    [() => loadModel(TINY_BERT, { pooling: 'mean' }), /^--pooling does not apply here/],
    [() => bert.states('A text.'), /^The texts must be a list/],
    [() => bert.states([]), /^The texts must be a list/],
    [() => bert.states(['A text.', ' ']), /item 2, is empty/],
    [() => bert.states(texts, { pooling: 'max' }), /^--pooling must be one of/],
    [() => bert.states(texts, { pooling: 'span' }), /--span-column/],
    [() => bert.states([{ text: 'A cat.', span: 'dog' }], { spanColumn: 'span' }), /item 1: the span .* is not in/],
    [() => bert.states(texts, { maxTokens: 100_000 }), /reads at most/],
  ])
    await t.throwsAsync(call, { instanceOf: UserError, message });
  t.is((await bert.states(['A text.']))['00'].rows, 1);
});

test('dispose waits for earlier calls, refuses later ones, and may be repeated', async (t) => {
  const model = await loaded(t, TINY_BERT);
  const [earlier, disposed] = [model.states(texts), model.dispose()];
  await t.throwsAsync(model.states(texts), { instanceOf: UserError, message: /has been disposed of/ });
  t.deepEqual(await earlier, await bert.states(texts));
  await disposed;
  await t.notThrowsAsync(model.dispose());
});

test('no file is written in the working, home, temporary or model folder', async (t) => {
  const folder = scratch(t);
  cpSync(TINY_BERT, join(folder, 'model'), { recursive: true });
  const before = readdirSync(folder, { recursive: true });
  const script = `
    import { loadModel } from ${JSON.stringify(pathToFileURL(join(ROOT, 'dist/index.js')))};
    const model = await loadModel('./model', { threads: 1 });
    console.log((await model.states(['A text.']))['00'].rows);
    await model.dispose();`;
  const env = { HOME: folder, TMPDIR: folder, XDG_CACHE_HOME: folder, HF_HOME: folder };
  const args = [...NODE_FLAGS, '--input-type=module', '-e', script];
  t.like(await runProgram(process.execPath, args, { cwd: folder, env }), { status: 0, stdout: '1\n' });
  t.deepEqual(readdirSync(folder, { recursive: true }), before);
});
