import test from 'ava';
import { dot } from '../../dist/core/matrix.js';
import { fillGaussian } from '../../dist/core/random.js';
import { explain, extract, openRun, readTexts } from '../../dist/index.js';
import { readHdf5 } from '../../dist/io/hdf5.js';
import '../support/blank-figures.js';
import { alteredModel, SAMPLE, scratch, TINY_BERT } from '../support/files.js';
import { assertClose } from '../support/numbers.js';
import { runCli } from '../support/warm-cli.js';

const texts = (await readTexts(SAMPLE)).map((text, row) => ({ ...text, parity: `p${row % 2}` }));

/** Gives the file's numbers, and how many tokens went through the network. */
async function extracted(options) {
  let computed = 0;
  const onProgress = ({ task, total }) => {
    if (task === 'extract') computed = total;
  };
  const { file, run } = await extract({ texts, model: TINY_BERT, threads: 1, onProgress, ...options });
  const read = (opened) =>
    Object.fromEntries(
      ['states', 'head', 'logits', 'tokens', 'id', 'label'].map((name) => [name, opened.get(name)?.value]),
    );
  return { run, computed, ...(await readHdf5(file, read)) };
}

const tokensIn = ({ tokens, id }, isCounted = () => true) =>
  tokens.reduce((total, own, row) => total + (isCounted(id[row]) ? own : 0), 0);

test('a larger sample extracts only the new texts, and gives what a fresh run gives', async (t) => {
  const out = scratch(t);
  const small = await extracted({ out, sample: 100 });
  await t.throwsAsync(extracted({ out, sample: 110 }), { message: /--force/ });
  const [grown, fresh] = [
    await extracted({ out, sample: 110, force: true }),
    await extracted({ out: scratch(t), sample: 110 }),
  ];
  t.is(grown.id.filter((id) => !small.id.includes(id)).length, 10);
  t.is(
    grown.computed,
    tokensIn(grown, (id) => !small.id.includes(id)),
  );
  t.deepEqual(grown.id, fresh.id);
  for (const name of ['states', 'head', 'logits']) assertClose(t, grown[name], fresh[name], 2e-5, name);
});

test('another label column extracts nothing, whereas anything that changes a state extracts all', async (t) => {
  const options = { texts: texts.slice(50, 70), out: scratch(t), force: true };
  const first = await extracted(options);
  const relabelled = await extracted({ ...options, labelColumn: 'parity' });
  t.like(relabelled, { computed: 0, states: first.states, label: ['p0', 'p1'] });
  const other = await alteredModel(t, { config: { hidden_act: 'relu' } });
  const changed = { labelColumn: 'parity' };
  for (const change of [
    {},
    { pooling: 'mean' },
    { maxTokens: 12 },
    { model: other },
    { randomWeights: true },
    { seed: 1 },
  ]) {
    const again = await extracted({ ...options, ...Object.assign(changed, change) });
    t.true(again.computed > 0.8 * tokensIn(again), JSON.stringify(change));
  }
});

test('random weights follow the seed, give no logits, and cannot be explained', async (t) => {
  const options = { texts: texts.slice(0, 4), randomWeights: true };
  const [first, again, other, trained] = await Promise.all(
    [{}, {}, { seed: 1 }, { randomWeights: false }].map((change) =>
      extracted({ ...options, out: scratch(t), ...change }),
    ),
  );
  t.deepEqual(first.states, again.states);
  t.notDeepEqual(first.states, other.states);
  t.notDeepEqual(first.states, trained.states);
  t.deepEqual((await openRun(first.run)).layers, (await openRun(trained.run)).layers);
  t.is(first.logits, undefined);
  await t.throwsAsync(explain({ run: first.run }), { message: /made with --random-weights/ });
  await t.throwsAsync(extracted({ ...options, out: trained.run }), { message: /was made with trained weights/ });
});

test('random weights are normal, and independent within and between tensors', (t) => {
  const count = 200_000;
  const [first, second] = ['a', 'b'].map((purpose) => {
    const data = new Float32Array(count);
    fillGaussian(data, 1, 0, purpose);
    return Float64Array.from(data);
  });
  const moment = (power) => first.reduce((total, value) => total + value ** power, 0) / count;
  assertClose(t, [moment(1), moment(2), moment(4) / 3], [0, 1, 1], 0.03);
  const lagged = [1, 768, 65_536].map((lag) => dot(first.subarray(lag), first.subarray(0, -lag)));
  assertClose(
    t,
    [...lagged, dot(first, second)].map((total) => total / count),
    [0, 0, 0, 0],
    0.01,
  );
});

test('a run with a default name takes the states of an earlier one of the same file', async (t) => {
  const cwd = scratch(t);
  const notesOf = async (sample) =>
    (await runCli(['extract', SAMPLE, '--model', TINY_BERT, '--sample', sample], { cwd })).stderr;
  t.notRegex(await notesOf(10), /Reusing/);
  t.regex(await notesOf(12), /Reusing the states of 10 texts, and extracting 2\./);
});
