import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import Papa from 'papaparse';
import { range, sum } from '../../dist/core/arrays.js';
import { explain, extract, openRun, reduce } from '../../dist/index.js';
import { drawing } from '../support/blank-figures.js';
import {
  alteredModel,
  bettiscope,
  fixture,
  readJson,
  runUntilKilled,
  SAMPLE,
  scratch,
  TINY_BERT,
} from '../support/files.js';
import { judge } from '../support/games.js';
import { assertClose } from '../support/numbers.js';

const reference = fixture('explanations.json');
const TINY = { model: TINY_BERT, threads: 1 };
const shapOf = ({ players }) => players.map(({ shap }) => shap);

async function explainOne(text, options) {
  return (await explain({ ...TINY, text, ...options })).explanations[0];
}

async function notesOf(options) {
  const notes = [];
  const result = await explain({ ...options, onProgress: ({ message }) => message && notes.push(message) });
  return { ...result, notes: notes.join('\n') };
}

async function reducedRun(t, reduction = {}, extraction = {}) {
  const { run } = await extract({ ...TINY, texts: reference.dimension.texts, out: scratch(t), ...extraction });
  await reduce({ run, method: 'pca', dims: 4, threads: 1, ...reduction });
  return run;
}

function assertMatches(t, found, expected) {
  t.is(found.target, expected.target);
  assertClose(
    t,
    [found.baseValue, found.value, ...shapOf(found)],
    [expected.baseValue, expected.value, ...expected.shap],
    1e-5,
  );
}

for (const by of ['word', 'sentence']) {
  test(`values by ${by} equal PyTorch’s by brute force`, async (t) => {
    const { text, players } = reference[by];
    const found = await explainOne(text, { by, evaluations: 2048 });
    t.deepEqual(
      found.players.map(({ start, end }) => text.slice(start, end)),
      players,
    );
    assertMatches(t, found, reference[by]);
  });
}

test('values by dimension equal PyTorch’s by brute force, at every layer', async (t) => {
  const run = await reducedRun(t);
  for (const [layer, expected] of Object.entries(reference.dimension.layers)) {
    const { explanations } = await explain({ run, by: 'dimension', layer, threads: 1 });
    assertMatches(t, explanations[0], expected);
  }
  const opened = await openRun(run);
  const views = (await opened.explanations())['1'];
  t.deepEqual(Object.keys(views), ['dimension-01', 'dimension-02', 'dimension-03', 'dimension-head']);
  t.deepEqual(
    views['dimension-02'].players.map(({ coordinate }) => coordinate),
    [...(await opened.reduced('02')).data.subarray(0, 4)],
  );
});

test('with a full basis, every dimension absent gives the background’s own margin', async (t) => {
  for (const reduction of [
    { method: 'none' },
    { method: 'subspace', iterations: 0 },
    { method: 'top-bottom-columns' },
    { method: 'subspace' },
  ]) {
    const run = await reducedRun(t, { ...reduction, dims: 12 });
    const { explanations } = await explain({
      run,
      by: 'dimension',
      layer: 3,
      target: 'LOW',
      evaluations: 40,
      threads: 1,
    });
    const meanMargin = sum(explanations.map(({ value }) => value)) / explanations.length;
    assertClose(t, [explanations[0].baseValue, explanations[0].backgroundValue], [meanMargin, meanMargin], 1e-5);
  }
});

test('the page of dimensions says how much they explain and which leads, for any pooling', async (t) => {
  const run = await reducedRun(t, { dims: 8 }, { pooling: 'mean' });
  const { report } = await explain({ run, by: 'dimension', layer: 'head', threads: 1 });
  t.regex(
    readFileSync(report, 'utf8'),
    /the \d dimensions of layer head explain 100\.0% \(95% .*Dimension \d has the largest/s,
  );
});

test('interactions name the players of the text, skip unseen ones, and are saved with their page', async (t) => {
  const pair = { text: 'the star and the comet rose', textPair: 'dough', maxTokens: 7 };
  const { explanations, run, report } = await drawing(explain)({
    ...TINY,
    ...pair,
    interactions: true,
    out: scratch(t),
  });
  const [{ players, interactions }] = explanations;
  const seen = range(players.length).filter((player) => !players[player].unseen);
  t.true(seen.at(-1) >= seen.length);
  t.deepEqual(
    interactions.map((own) => own.players),
    seen.flatMap((first) => seen.filter((second) => second > first).map((second) => [first, second])),
  );
  t.is(readFileSync(join(run, 'interactions.csv'), 'utf8').trim().split('\n').length, interactions.length + 1);
  t.regex(readFileSync(report, 'utf8'), /pairs of words, the strongest is “.*” with “.*The strongest pairs/s);
});

test('intervals cover the exact values of the tiny model', async (t) => {
  const results = [];
  for (const seed of range(12)) {
    const { players } = await explainOne(reference.word.text, { evaluations: 128, seed });
    results.push({ shap: shapOf({ players }), standardErrors: players.map(({ standardError }) => standardError) });
  }
  const { coverage } = judge(results, reference.word.shap);
  t.true(coverage >= 0.9 && coverage <= 0.99, String(coverage));
});

test('logits of −60 and 60 give finite values', async (t) => {
  const biased = (entries) =>
    entries.map(([name, tensor]) => [
      name,
      name === 'classifier.bias' ? { ...tensor, data: Float32Array.of(-60, 60, -60) } : tensor,
    ]);
  const found = await explainOne('the star and dough', { model: await alteredModel(t, { tensors: biased }) });
  t.true(found.value > 100 && shapOf(found).every((shap) => Number.isFinite(shap) && shap !== 0));
});

test('one word is exact, and unseen words get nothing', async (t) => {
  const found = await explainOne('star and dough', { maxTokens: 3 });
  t.deepEqual(
    found.players.map(({ shap, unseen }) => [shap, unseen]),
    [
      [found.value - found.baseValue, false],
      [0, true],
      [0, true],
    ],
  );
});

test('without --by, the budget of tokens chooses, and the cost comes first', async (t) => {
  const short = await notesOf({ ...TINY, text: 'The star. The dough.' });
  t.regex(short.notes, /by word: words need at least 448 tokens a text, within[\s\S]*64 evaluations on 512 tokens\./);
  const long = await notesOf({ ...TINY, text: `The ${'star '.repeat(40)}and. `.repeat(3) });
  t.deepEqual([short.by, long.by, short.run], ['word', 'sentence', undefined]);
  const { notes } = await notesOf({ ...TINY, text: 'star '.repeat(60), evaluations: 600, estimator: 'linear' });
  t.regex(notes, /37,200 tokens, about \d+ s/);
});

test('a tolerance is met, or said not to be', async (t) => {
  const { players } = await explainOne(reference.word.text, { tolerance: 2e-4 });
  t.true(players.every(({ standardError }) => standardError <= 2e-4));
  const options = { ...TINY, text: reference.word.text, tolerance: 1e-12, evaluations: 60, out: scratch(t) };
  const [first, again] = [await notesOf(options), await notesOf(options)];
  for (const said of [first.notes, again.notes, readFileSync(first.report, 'utf8')])
    t.regex(said, /1 text did not reach the tolerance/);
});

const FILE = { ...TINY, texts: SAMPLE, maxTokens: 24, evaluations: 64 };

test('a file gives 20 texts, saved alike as JSON and CSV, and a killed job resumes by text', async (t) => {
  const whole = await explain({ ...FILE, out: scratch(t) });
  t.is(whole.explanations.length, 20);
  const saved = readJson(whole.json);
  const rows = Papa.parse(readFileSync(whole.csv, 'utf8').trim(), { header: true }).data;
  for (const explanation of whole.explanations) {
    const { id, value, baseValue, deletion } = explanation;
    t.deepEqual(saved[id], { word: explanation });
    t.deepEqual(
      rows.filter((row) => row.id === id).map(({ shap }) => Number(shap)),
      shapOf(explanation),
    );
    assertClose(
      t,
      [sum(shapOf(explanation)), deletion.ranked[0], deletion.random[10]],
      [value - baseValue, value, baseValue],
      1e-12,
    );
  }
  const area = (curve) => sum(whole.explanations.flatMap(({ deletion }) => deletion[curve]));
  t.true(area('ranked') < area('random'));

  const options = { ...FILE, out: scratch(t) };
  await runUntilKilled('explain', options, 'explain', 12_000);
  const resumed = await notesOf(options);
  t.regex(resumed.notes, /Resuming explain: [1-9]\d* of 20/);
  t.deepEqual(resumed.explanations, whole.explanations);
  t.regex((await notesOf(options)).notes, /already done/);
  const [{ text, players }] = whole.explanations;
  t.deepEqual((await explainOne(text, { maxTokens: 24, evaluations: 64 })).players, players);
});

test('a sample may be smaller than any group', async (t) => {
  const texts = ['one', 'two', 'three', 'four'].map((text, row) => ({
    text,
    label: `${row % 2}`,
    group: `${row >> 1}`,
  }));
  t.is((await explain({ ...TINY, texts, sample: 1, out: scratch(t) })).explanations.length, 1);
});

test('finished explanations are replaced only by force, and repaired if lost', async (t) => {
  const options = { ...TINY, texts: [{ id: '__proto__', text: '=star. The dough' }], out: scratch(t) };
  const first = await explain(options);
  t.regex(readFileSync(first.csv, 'utf8'), /\n__proto__,\w+,0,"'=",0,1,/);
  await t.throwsAsync(explain({ ...options, by: 'sentence' }), {
    message: /by word .*made with --by word, not sentence/,
  });
  await t.throwsAsync(extract({ ...TINY, texts: ['a'], out: options.out }), { message: /holds explanations/ });
  writeFileSync(first.csv, 'edited');
  rmSync(first.report);
  t.notRegex((await notesOf(options)).notes, /The cost/);
  t.deepEqual([existsSync(first.report), readFileSync(first.csv, 'utf8')], [true, 'edited']);
  writeFileSync(first.json, '{');
  await explain({ ...options, force: true });
  t.is(readFileSync(`${first.json}.damaged`, 'utf8'), '{');
  rmSync(first.json);
  t.deepEqual((await explain(options)).explanations, first.explanations);
  await explain({ ...options, by: 'sentence', force: true });
  t.deepEqual(
    Object.entries(readJson(first.json)).map(([id, views]) => [id, Object.keys(views)]),
    [['__proto__', ['sentence']]],
  );
  t.true(readdirSync(join(first.run, 'figures')).every((name) => name.startsWith('sentence')));
});

test('redoing a stage removes the explanations that were built on it, and no others', async (t) => {
  const run = await reducedRun(t);
  const words = await explain({ run, sample: 2 });
  const dimensions = await explain({ run, sample: 2, by: 'dimension', layer: 'head' });
  await reduce({ run, dims: 3, force: true, threads: 1 });
  t.deepEqual([existsSync(words.report), existsSync(dimensions.report)], [true, false]);
  t.deepEqual(Object.values(readJson(words.json)).map(Object.keys), [['word'], ['word']]);
  await extract({ ...TINY, texts: ['other'], out: run, force: true });
  t.deepEqual(readdirSync(run).sort(), ['run.json', 'states.h5']);
});

test('a run’s model may move, but not change', async (t) => {
  const model = join(scratch(t), 'model');
  cpSync(TINY_BERT, model, { recursive: true });
  const run = await reducedRun(t, {}, { model });
  rmSync(model, { recursive: true });
  await t.throwsAsync(explain({ run }), { message: /is not at .*Give its path with --model/ });
  const other = await alteredModel(t, { config: { layer_norm_eps: 0.1 } });
  await t.throwsAsync(explain({ run, model: other }), { message: /is not the model/ });
  t.is((await explain({ run, model: TINY_BERT, sample: 1 })).explanations.length, 1);
});

test('what cannot be explained is refused by cause', async (t) => {
  const run = await reducedRun(t);
  const byDimension = { by: 'dimension', layer: '02' };
  for (const [options, message] of [
    [{ ...TINY, text: 'star '.repeat(30), evaluations: 10 }, /with 30 words, needs at least 76 evaluations/],
    [{ ...TINY, text: ' ' }, /text is empty/],
    [{ ...TINY, text: '\u200b' }, /only invisible characters/],
    [{ text: 'star' }, /Name one with --model/],
    [{ ...TINY, text: 'star', texts: SAMPLE }, /one of a file of texts, a run folder or --text/],
    [{ ...TINY, text: 'star', target: 'top' }, /no class "top".*"low", "middle", "high"/],
    [{ ...TINY, text: 'star', ...byDimension }, /needs the reduced states of a run/],
    [{ ...TINY, texts: SAMPLE, out: run }, /holds a sweep/],
    [
      { ...TINY, text: 'star', model: await alteredModel(t, { config: { architectures: ['BertModel'] } }) },
      /no trained head/,
    ],
    [{ run, maxTokens: 9 }, /--max-tokens does not apply to a run/],
    [{ run, layer: 2 }, /--layer applies to --by dimension/],
    [{ run, by: 'dimension' }, /needs --layer\. Choose one of 01, 02, 03, head/],
    [{ run, by: 'dimension', layer: 0 }, /same state at layer 00/],
    [{ run: await reducedRun(t, { method: 'top-bottom' }), ...byDimension }, /no orthonormal basis/],
  ])
    await t.throwsAsync(explain(options), { name: 'UserError', message });
});

test('the terminal colours the text when it can, and a text cannot steer it', async (t) => {
  const cwd = scratch(t);
  const run = (env) => bettiscope(['explain', '--text', 'the \u001b[2J star', '--model', TINY_BERT], { cwd, env });
  const [coloured, plain] = await Promise.all([run({ FORCE_COLOR: '2' }), run({ FORCE_COLOR: undefined })]);
  t.true(coloured.stdout.includes('\u001b[38;5;16;48;5;') && !coloured.stdout.includes('\u001b[2J'));
  t.regex(plain.stdout, /^Margin of \w+: .*exact.*\nthe +\[2J star\n +value/);
  t.deepEqual(readdirSync(cwd), []);
});

test('no word means anything to the figures', async (t) => {
  const words = ['if', 'constructor', 'toString', 'datum', 'null', 'labels', '"', '\\', '{'];
  const { run } = await drawing(explain)({ ...TINY, text: words.join(' '), out: scratch(t) });
  const svg = readFileSync(join(run, 'figures/word-waterfall-1.svg'), 'utf8');
  for (const word of words) t.true(svg.includes(`>${word}</text>`), word);
});

test('a file of the user’s is not overwritten, and a text may start with a dash', async (t) => {
  const out = scratch(t);
  writeFileSync(join(out, 'explanations.csv'), 'mine');
  await t.throwsAsync(explain({ ...TINY, text: 'a b', out }), { message: /already holds explanations\.csv/ });
  const { stdout } = await bettiscope(['explain', '--text', '- a star', '--model', TINY_BERT, '--json']);
  t.is(JSON.parse(stdout).explanations[0].text, '- a star');
});
