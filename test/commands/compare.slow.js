import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { range } from '../../dist/core/arrays.js';
import { analyze, compare, extract, finetune, homology, openRun, reduce, report, sweep } from '../../dist/index.js';
import '../support/blank-figures.js';
import { alteredModel, readJson, SAMPLE, scratch, TINY_BERT } from '../support/files.js';
import { withClusters } from '../support/noise.js';
import { assertClose, gaussianCloud } from '../support/numbers.js';
import { analysedRun } from '../support/runs.js';
import { runOfClouds } from '../support/states.js';
import { runCli } from '../support/warm-cli.js';

const QUICK = { model: TINY_BERT, sample: 24, dims: 5, draws: 19, alphaDraws: 0, permutations: 19, threads: 1 };
const swept = async (t, options) => (await sweep({ texts: SAMPLE, ...QUICK, out: scratch(t), ...options })).run;
const analysed = (t) => analysedRun(t, { texts: SAMPLE, ...QUICK });
const settingsOf = (run) => Object.values(readJson(run, 'run.json').stages).map(({ settings }) => settings);

test('--like takes a run’s texts and settings but not its model, given flags win, and the two compare', async (t) => {
  const first = await swept(t, { maxTokens: 12, pooling: 'mean', seed: 3, tested: 20 });
  const like = async (options) =>
    (await sweep({ like: first, out: join(scratch(t), 'sample-0123456789'), threads: 1, ...options })).run;
  const second = await like({ model: TINY_BERT, method: 'top-bottom' });
  t.deepEqual(
    settingsOf(second),
    settingsOf(first).with(1, { ...settingsOf(first)[1], method: 'top-bottom', iterations: 0 }),
  );
  const third = await like({ model: await alteredModel(t, { config: { hidden_act: 'relu' } }), method: 'top-bottom' });

  const out = scratch(t);
  const { runs, csv } = await compare({ runs: [first, second, third], out });
  t.deepEqual(runs[0].changes, []);
  // A folder with a default name goes by what tells its run from the others.
  t.is(runs[1].name, 'tiny-bert --method top-bottom');
  t.deepEqual(runs[1].changedSettings, ['--method top-bottom, not subspace']);
  assertClose(
    t,
    runs[1].changes.map(({ cka }) => cka),
    [1, 1, 1, 1, 1],
    1e-12,
  );
  t.true(runs[1].changes.every(({ divergence }) => divergence > 0));
  t.deepEqual(
    runs[2].changes.map(({ cka, divergence }) => cka > 1 - 1e-12 && divergence < 1e-9),
    [true, false, false, false, false],
  );
  t.is(readFileSync(csv, 'utf8').trim().split('\n').length, 16);
  t.true(existsSync(join(out, 'figures/probe.csv')));
  await t.notThrowsAsync(compare({ runs: [first, second, third], out }));
  await t.throwsAsync(compare({ runs: [first, third], out }), { message: /a comparison of other runs/ });
  await t.throwsAsync(compare({ runs: [first, third], out: first, force: true }), { message: /is a run folder/ });
});

test('runs of other texts, token limits or pooling are refused, with a command that mends it', async (t) => {
  const first = await analysed(t);
  const staged = async (options) =>
    (await extract({ texts: SAMPLE, model: TINY_BERT, sample: 24, out: scratch(t), ...options })).run;
  for (const [options, cause] of [
    [{ seed: 1 }, /other texts/],
    [{ maxTokens: 9 }, /--max-tokens 9, not 512/],
    [{ pooling: 'mean' }, /--pooling mean, not cls/],
  ])
    await t.throwsAsync(compare({ runs: [first, await staged(options)] }), { name: 'UserError', message: cause });

  const other = await staged({});
  await reduce({ run: other, method: 'pca', dims: 5 });
  await homology({ run: other, sample: 12, metric: 'chord' });
  const { status, stderr } = await runCli(['compare', first, other, '--quiet'], { cwd: scratch(t) });
  t.is(status, 2);
  const mended = scratch(t);
  await runCli([.../"bettiscope (.*)"/.exec(stderr)[1].split(' '), '--out', mended]);
  t.deepEqual([settingsOf(mended)[1].method, settingsOf(mended)[2].metric], ['pca', 'chord']);
  t.regex(
    (await runCli(['compare', first, mended], { cwd: scratch(t) })).stdout,
    /full states are alike in every layer/,
  );
});

test('--like never hands a model the texts that it learnt from, unless asked', async (t) => {
  const { model } = await finetune({
    texts: SAMPLE,
    model: TINY_BERT,
    sample: 60,
    epochs: 1,
    maxTokens: 16,
    out: scratch(t),
  });
  const options = { like: await analysed(t), model, out: scratch(t), threads: 1 };
  await t.throwsAsync(sweep(options), { name: 'UserError', message: /learnt from some texts.*--trained include/ });
  const { run } = await sweep({ ...options, trained: 'include' });
  t.deepEqual(await (await openRun(run)).texts(), await (await openRun(options.like)).texts());
});

test('a comparison leaves other people’s files alone', async (t) => {
  const [run, out] = [await analysed(t), scratch(t)];
  writeFileSync(join(out, 'report.html'), 'mine');
  await t.throwsAsync(compare({ runs: [run, run], out }), { message: /holds report\.html/ });
  await t.throwsAsync(compare({ runs: [run] }), { message: /from 2 to 8 run folders/ });
});

test('each difference in accuracy has an interval, and only one that leaves out 0 is claimed', async (t) => {
  const texts = range(60).map((row) => ({ label: 'ab'[row % 2] }));
  const noise = gaussianCloud(60, 8, 1);
  const runOf = async (points) => {
    const run = await runOfClouds(t, [noise, points], { texts });
    return (await analyze({ run, draws: 0, alphaDraws: 0, permutations: 19, threads: 1 })).run;
  };
  const [weak, strong] = [await runOf(noise), await runOf(withClusters(noise, 9))];
  const { stdout } = await runCli(['compare', weak, strong, strong, '--out', scratch(t), '--threads', 1]);
  t.regex(stdout, /accuracy in 2\. \S+ is higher at layer 01, over 60 texts\. .* \+0\.\d\d \(\+0\.\d\d to \+[\d.]+\)/);
  t.regex(stdout, /No layer is shown to differ between 2\. \S+ and 3\. /);
});

test('compare and report obey --seed', async (t) => {
  const run = await swept(t, { draws: 0 });
  const accuracies = ({ layers }) => layers.map(({ measures }) => measures.probeAccuracy);
  const compared = async (seed) =>
    accuracies((await compare({ runs: [run, run], seed, out: scratch(t), threads: 1 })).runs[0].analysis);
  t.deepEqual(await compared(), accuracies(readJson(run, 'analysis.json')));
  t.notDeepEqual(await compared(7), await compared());
  const before = readJson(run, 'maps.json');
  await t.throwsAsync(report({ run, seed: 7 }), { message: /--seed 0, not 7/ });
  await report({ run, seed: 7, force: true, threads: 1 });
  t.notDeepEqual(readJson(run, 'maps.json'), before);
});
