import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { alignedTo } from '../../dist/analysis/trajectory/aligned-maps.js';
import { onsetOf } from '../../dist/analysis/trajectory/results.js';
import { compare, extract, finetune, openRun, runShard, sweep } from '../../dist/index.js';
import { drawing } from '../support/blank-figures.js';
import { readJson, runUntilKilled, scratch, TINY_BERT } from '../support/files.js';
import { assertClose, gaussianCloud, PROPERTY } from '../support/numbers.js';
import { EASY_TRAINING, easyTexts } from '../support/training.js';

const KEEPING = { ...EASY_TRAINING, keepCheckpoints: 3 };
const QUICK = { checkpoints: true, draws: 19, alphaDraws: 0, permutations: 19, threads: 1 };
const keptIn = (folder) => readdirSync(folder).filter((name) => name.startsWith('checkpoint-'));
const weightsIn = (...path) => readFileSync(join(...path, 'model.safetensors'));

test('kept models start from the base, change no result, and survive a kill', async (t) => {
  const notes = [];
  const onProgress = (event) => notes.push(event.message ?? event.task);
  const { model, keptSteps } = await finetune({ ...KEEPING, out: scratch(t), onProgress });
  t.deepEqual(
    [keptSteps, keptIn(model)],
    [
      [0, 16, 32],
      ['checkpoint-0', 'checkpoint-16', 'checkpoint-32'],
    ],
  );
  t.regex(notes.slice(0, notes.indexOf('train')).join(), /Keeping 3 models takes [\d.]+ MB of disk/);
  const statesOf = async (own) =>
    (await openRun((await extract({ texts: ['star'], model: own, out: scratch(t), threads: 1 })).run)).states('03');
  t.deepEqual(await statesOf(join(model, 'checkpoint-0')), await statesOf(TINY_BERT));
  t.deepEqual(weightsIn((await finetune({ ...EASY_TRAINING, patience: 0, out: scratch(t) })).model), weightsIn(model));

  for (const [task, done] of [
    ['train', 18],
    ['baselines', 0],
  ]) {
    const out = scratch(t);
    await runUntilKilled('finetune', { ...KEEPING, out }, task, done);
    await finetune({ ...KEEPING, out });
    for (const name of keptIn(model)) t.true(weightsIn(out, name).equals(weightsIn(model, name)));
    t.deepEqual(readJson(out, 'training.json').files, readJson(model, 'training.json').files);
  }
});

test('an early stop keeps its last step, and another training replaces only the recorded models', async (t) => {
  const out = scratch(t);
  const { keptSteps, history } = await finetune({ ...KEEPING, learningRate: 1e-30, patience: 1, out });
  t.deepEqual(keptSteps, [0, history.losses.length]);
  writeFileSync(join(out, 'checkpoint-0/notes.txt'), 'mine');
  await t.throwsAsync(finetune({ ...EASY_TRAINING, out }), { message: /files in checkpoint-0\// });
  await finetune({ ...EASY_TRAINING, epochs: 1, out, force: true });
  t.deepEqual([keptIn(out), readdirSync(join(out, 'checkpoint-0'))], [['checkpoint-0'], ['notes.txt']]);
  writeFileSync(join(out, 'checkpoint-0/config.json'), 'mine');
  await t.throwsAsync(finetune({ ...KEEPING, out, force: true }), { message: /not Bettiscope’s to replace/ });
  await t.throwsAsync(finetune({ ...KEEPING, keepCheckpoints: 34, out }), { message: /at most 33 models/ });
});

test('a sweep of checkpoints reads the same unseen texts, and its numbers are those of its runs', async (t) => {
  const { model } = await finetune({ ...KEEPING, keepCheckpoints: 2, out: scratch(t) });
  const texts = [...KEEPING.texts, ...easyTexts(12, 7)];
  const { steps, findings, report, run } = await drawing(sweep)({ texts, model, out: scratch(t), ...QUICK });
  const read = await Promise.all(steps.map(async (step) => (await openRun(step.run)).texts()));
  t.deepEqual(read[0], read[1]);
  t.true(read[0].length < 30);
  const { runs } = await compare({ runs: steps.map((step) => step.run), out: scratch(t), threads: 1 });
  const [cell, analysed] = [steps[1].layers[2], runs[1].analysis.layers[2]];
  assertClose(t, [cell.ckaWithStart, steps[0].layers[2].ckaWithStart], [runs[1].changes[2].cka, 1], 1e-9);
  t.like(cell, { layer: '03', clusterGap: analysed.measures.clusterGap, significant: { probe: true } });
  t.regex(
    findings.join(),
    /A linear probe tells .* better than shuffled labels .*The model was not trained on these texts/,
  );
  t.is(readdirSync(join(run, 'figures')).filter((name) => /^steps-.*svg/.test(name)).length, 11);
  t.notRegex(readFileSync(report, 'utf8').split('<script')[0], /digits <b>|NaN|undefined/);
});

test('a Trainer’s folder is swept in the order of its steps, may grow, and is refused without checkpoints', async (t) => {
  const [model, out] = [scratch(t), scratch(t)];
  const options = { texts: easyTexts(4), model, out, ...QUICK, maxDim: 0 };
  const add = (step) => cpSync(TINY_BERT, join(model, `checkpoint-${step}`), { recursive: true });
  await t.throwsAsync(sweep(options), { message: /has no checkpoints/ });
  add(1000);
  await t.throwsAsync(sweep(options), { message: /only one checkpoint/ });
  mkdirSync(join(model, 'checkpoint-500'));
  await t.throwsAsync(sweep(options), { message: /checkpoint-500 has no config\.json/ });
  await t.throwsAsync(sweep({ ...options, model: undefined }), { message: /needs the folder of a training/ });
  await t.throwsAsync(runShard('sweep', options, '1/2'), { message: /cannot be spread/ });
  t.false(existsSync(join(out, 'step-1000')));
  add(500);
  t.regex((await sweep(options)).findings.join(), /do not record the texts that they learnt from/);
  writeFileSync(join(out, 'trajectory.csv'), 'edited');
  t.is(readFileSync((await sweep(options)).csv, 'utf8'), 'edited');
  await t.throwsAsync(openRun(out), { message: /Name one of its step-N folders/ });
  add(1500);
  t.deepEqual(
    (await sweep(options)).steps.map(({ step }) => step),
    [500, 1000, 1500],
  );
  rmSync(join(model, 'checkpoint-1500'), { recursive: true });
  await t.throwsAsync(sweep({ ...options, seed: 1 }), { message: /Add --force/ });
});

test('alignment undoes any rotation or mirroring', (t) => {
  const target = gaussianCloud(20, 2);
  fc.assert(
    fc.property(fc.double({ min: -4, max: 4, noNaN: true }), fc.constantFrom(1, -1), (angle, side) => {
      const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
      const turned = target.flatMap(([x, y]) => [cosine * x - sine * y, side * (sine * x + cosine * y)]);
      assertClose(t, alignedTo(turned, target.flat()), target.flat(), 1e-12);
    }),
    PROPERTY,
  );
});

test('a step is named only if every later one passes too', (t) => {
  const onset = (...passes) =>
    onsetOf(
      passes.map((clusters) => ({ layers: [{ significant: { clusters } }] })),
      'clusters',
    );
  t.deepEqual([onset(false, true, false, true, true), onset(true, true), onset(true, true, false)], [3, 0, undefined]);
});
