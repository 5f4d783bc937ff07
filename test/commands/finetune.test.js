import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import Papa from 'papaparse';
import { extract, finetune, openRun, predict, sweep } from '../../dist/index.js';
import { modelCard } from '../../dist/report/training/model-card.js';
import { trainingVerdicts } from '../../dist/report/training/summary.js';
import { drawing } from '../support/blank-figures.js';
import { alteredModel, CLI, readJson, runProgram, runUntilKilled, scratch, scratchFile } from '../support/files.js';
import { assertClose } from '../support/numbers.js';
import { EASY_TRAINING, easyTexts } from '../support/training.js';

const trained = (t, options) => finetune({ ...EASY_TRAINING, out: scratch(t), ...options });
const weightsIn = (folder) => readFileSync(join(folder, 'model.safetensors'));
const splitsIn = (folder) => Papa.parse(readFileSync(join(folder, 'splits.csv'), 'utf8').trim(), { header: true }).data;
const idsIn = (folder, part) =>
  splitsIn(folder)
    .filter((row) => row.part === part)
    .map(({ id }) => id);
const textsIn = (folder, part) => EASY_TRAINING.texts.filter(({ id }) => idsIn(folder, part).includes(id));

test('it learns three classes, and the saved model gives the reported scores', async (t) => {
  const result = await drawing(trained)(t, { maxTokens: 14 });
  const { model, scores, classes } = result;
  t.regex(trainingVerdicts(result).join('\n'), /^The model is not shown to be better than TF-IDF.*model beats chance/s);
  t.true(scores.model.accuracy > 0.9 && scores.tfidf.accuracy > 0.9);
  t.like(readJson(model, 'config.json'), {
    id2label: { ...classes },
    label2id: { kitchen: 1 },
    architectures: ['BertForSequenceClassification'],
  });
  t.is(readJson(model, 'tokenizer_config.json').model_max_length, 14);
  t.false(existsSync(join(model, 'unfinished')));

  const tested = textsIn(model, 'test');
  const { predictions, agreement } = await predict({ texts: tested, model });
  const losses = predictions.map(({ probabilities }, row) => -Math.log(probabilities[tested[row].label]));
  assertClose(
    t,
    [losses.reduce((sum, loss) => sum + loss) / losses.length, agreement.accuracy],
    [scores.model.logLoss, scores.model.accuracy],
    1e-5,
  );
  t.not(scores.model.logLoss, scores.uncalibrated.logLoss);

  t.true(splitsIn(model).some(({ label }) => label === "'=digits <b>"));
  for (const file of ['report.html', 'README.md'])
    t.notRegex(readFileSync(join(model, file), 'utf8').split('<script')[0], /digits <b>|NaN|undefined/);
});

test('a model that learnt nothing is called so first, after it is saved, and each part’s file is named', async (t) => {
  const pairs = easyTexts(30, 4).map((text, row) => ({ ...text, group: `pair ${row >> 1}` }));
  const [texts, own] = [EASY_TRAINING.texts, pairs].map((rows, file) =>
    scratchFile(t, ['old.csv', 'new.csv'][file], Papa.unparse(rows)),
  );
  const out = scratch(t);
  const saved = [];
  const onProgress = ({ task }) =>
    task === 'baselines' &&
    saved.push(readdirSync(out, { recursive: true }).some((name) => name.endsWith('config.json')));
  const result = await drawing(trained)(t, {
    texts,
    test: own,
    out,
    epochs: 1,
    learningRate: 1e-9,
    calibration: 'none',
    onProgress,
  });
  t.true(saved.length > 2 && saved.every(Boolean));
  t.like(readJson(out, 'training.json'), { input: 'old.csv', validationInput: null, testInput: 'new.csv' });
  const verdicts = trainingVerdicts(result);
  t.regex(verdicts[0], /^The model is not shown to beat chance: on 30 test texts from new\.csv in 15 groups/);
  t.regex(verdicts[1], /^The model is worse than TF-IDF/);
  const [page, card] = ['report.html', 'README.md'].map((file) => readFileSync(join(out, file), 'utf8'));
  t.true(page.includes(`<ul><li>${verdicts[0]}`) && card.includes(`old.csv\n\n- ${verdicts[0]}`));
  for (const document of [page, card]) t.regex(document, /split off old\.csv.*30 of new\.csv, given as --test/s);

  const { comparisons, overconfidence, validationInput, testInput, ...older } = result;
  t.regex(trainingVerdicts(older).join(), /^This result was saved without a test/);
  t.notRegex(modelCard(older), /undefined|split off|beat/);
});

test('it stops early, and keeps the weights with the lowest validation loss', async (t) => {
  // The better it learns, the worse it does on these.
  const validation = easyTexts(12, 1).map((text) => ({ ...text, label: text.label === 'sky' ? 'kitchen' : 'sky' }));
  const { model, history, bestStep, plannedSteps } = await trained(t, { validation, patience: 2, calibration: 'none' });
  const best = history.evaluations.at(-3);
  t.true(history.losses.length < plannedSteps);
  t.deepEqual([best.step, best.loss], [bestStep, Math.min(...history.evaluations.map(({ loss }) => loss))]);
  const { predictions } = await predict({ texts: validation, model });
  assertClose(
    t,
    [predictions.reduce((sum, { probabilities }, row) => sum - Math.log(probabilities[validation[row].label]), 0) / 12],
    [best.loss],
    1e-5,
  );
});

test('killed twice, with dropout and accumulation, it ends as an unbroken run does', async (t) => {
  const options = {
    ...EASY_TRAINING,
    epochs: 2,
    dropout: 0.1,
    dropoutUntil: 0.8,
    batchSize: 4,
    accumulate: 2,
    classWeights: 'balanced',
  };
  const out = scratch(t);
  await runUntilKilled('finetune', { ...options, out, checkpointSeconds: 0 }, 'train', 3);
  await t.throwsAsync(finetune({ ...options, out, epochs: 3 }), {
    message: /unfinished training with --epochs 2, not 3/,
  });
  await t.throwsAsync(predict({ texts: ['star'], model: out }), { message: /has not finished training/ });
  await runUntilKilled('finetune', { ...options, out }, 'train', 11);
  const notes = [];
  const resumed = await finetune({ ...options, out, onProgress: ({ message }) => notes.push(message) });
  const unbroken = await trained(t, options);
  t.true(notes.includes('Resuming after step 8 of 16.'));
  t.deepEqual([resumed.history, resumed.scores], [unbroken.history, unbroken.scores]);
  t.true(weightsIn(out).equals(weightsIn(unbroken.model)));
});

test('a full disk gives one line, keeps the last checkpoint, and resumes', async (t) => {
  const texts = scratchFile(t, 'texts.csv', Papa.unparse(EASY_TRAINING.texts));
  const options = { ...EASY_TRAINING, texts, epochs: 1, out: scratch(t) };
  await runUntilKilled('finetune', options, 'train', 5);
  const state = join(options.out, 'unfinished/state.safetensors');
  const before = readFileSync(state);
  const flags = [
    '--model',
    options.model,
    '--out',
    options.out,
    '--epochs',
    '1',
    '--learning-rate',
    '0.01',
    '--threads',
    '1',
    '--quiet',
  ];
  // With its signal ignored, a limit on file size makes writes fail as a full disk does.
  const { status, stderr } = await runProgram('sh', [
    '-c',
    'ulimit -f 120; exec "$@"',
    'sh',
    process.execPath,
    '--import',
    'data:text/javascript,process.on("SIGXFSZ", () => {})',
    CLI,
    'finetune',
    texts,
    ...flags,
  ]);
  t.is(status, 1);
  t.regex(stderr, /^bettiscope: The disk is full[^\n]*resumes\.\n$/);
  t.true(readFileSync(state).equals(before));

  truncateSync(state, 5000);
  await t.throwsAsync(finetune(options), { name: 'UserError', message: /checkpoint in .* is damaged/ });
  writeFileSync(state, before);
  await finetune(options);
  t.true(weightsIn(options.out).equals(weightsIn((await trained(t, { epochs: 1 })).model)));
});

test('a loss that stops being finite is named, and the last good checkpoint and model stay', async (t) => {
  const { model: out } = await trained(t, { epochs: 1 });
  const before = weightsIn(out);
  await t.throwsAsync(trained(t, { out, force: true, learningRate: 1e30, checkpointSeconds: 0 }), {
    name: 'UserError',
    message: /stopped being finite at step \d.*--learning-rate/,
  });
  t.true(existsSync(join(out, 'unfinished/state.safetensors')));
  t.true(weightsIn(out).equals(before));
});

test('a finished model is kept: the same command does nothing, and another needs --force', async (t) => {
  const first = await trained(t, { epochs: 1 });
  const out = first.model;
  const savedAt = () => statSync(join(out, 'model.safetensors')).mtimeMs;
  const before = savedAt();
  t.deepEqual(await trained(t, { epochs: 1, out }), first);
  await t.throwsAsync(trained(t, { epochs: 1, out, freeze: 1 }), { message: /--freeze 0, not 1\. Add --force/ });
  await t.throwsAsync(trained(t, { model: out, out, force: true }), { message: /own input/ });
  t.is(savedAt(), before);
  t.is((await trained(t, { epochs: 1, out, freeze: 3, force: true })).settings.freeze, 3);
  t.not(savedAt(), before);
  await t.throwsAsync(trained(t, { out: await alteredModel(t) }), { message: /already holds config\.json/ });
  const own = scratch(t);
  mkdirSync(join(own, 'unfinished/settings.json'), { recursive: true });
  await t.throwsAsync(trained(t, { out: own }), { message: /already holds unfinished/ });
});

test('texts that cannot be trained on are refused before any work', async (t) => {
  const { texts } = EASY_TRAINING;
  const faults = [
    [{ texts: texts.map((text) => ({ ...text, label: 'same' })) }, /Every text has the label "same"/],
    [{ texts: texts.map(({ text }) => text) }, /no usual label column/],
    [{ texts: [...texts, { text: 'star' }] }, /item 91, has no label/],
    [{ texts: [...texts, { text: 'star', label: 'NaN' }] }, /item 91, has no label/],
    [{ labelColumn: 'id' }, /90 different labels/],
    [
      { texts: texts.map((text) => ({ ...text, group: 'one' })) },
      /validation part has no texts labelled.*--group-column none/,
    ],
    [{ validation: easyTexts(1, 3) }, /validation part has no texts labelled .*Give --validation texts of every class/],
    [{ test: texts }, /train part has no texts.*repeat them/],
    [{ test: [{ text: 'star', label: 'sea' }] }, /--test has the label "sea"/],
    [{ test: texts, testShare: 0.2 }, /--test and --test-share/],
    [{ validationShare: 0.5, testShare: 0.5 }, /no texts to train on/],
  ];
  for (const [options, message] of faults) {
    const out = scratch(t);
    await t.throwsAsync(trained(t, { out, ...options }), { name: 'UserError', message });
    t.deepEqual(readdirSync(out), []);
  }
});

test('no text is trained on that the user’s own test file has, even past the token limit', async (t) => {
  const [copied, lengthened] = EASY_TRAINING.texts;
  const own = [
    ...easyTexts(6, 2),
    { ...copied, id: 'copy', text: copied.text.toUpperCase(), label: 'SKY' },
    { ...lengthened, id: 'longer', text: `${lengthened.text} the` },
  ];
  const { model } = await trained(t, { test: own, epochs: 1, maxTokens: 10 });
  t.deepEqual(
    idsIn(model, 'test'),
    own.map(({ id }) => id),
  );
  t.false(splitsIn(model).some(({ id }) => id === copied.id || id === lengthened.id));
});

test('a model with no pooler can be trained, and then trained further without leaking', async (t) => {
  const tensors = (entries) => entries.filter(([name]) => !/pooler|classifier/.test(name));
  const first = await trained(t, {
    model: await alteredModel(t, { config: { architectures: ['BertForMaskedLM'] }, tensors }),
    epochs: 1,
  });
  const second = await trained(t, { model: first.model, epochs: 1, seed: 5 });
  await t.throwsAsync(trained(t, { model: first.model, validation: textsIn(first.model, 'train') }), {
    message: /has already learnt from/,
  });
  t.true(idsIn(second.model, 'test').every((id) => idsIn(first.model, 'test').includes(id)));
});

test('a sweep of the model has its head and logits, its token limit, and only texts that it was not trained on', async (t) => {
  const { texts } = EASY_TRAINING;
  const { model } = await trained(t, { epochs: 1, maxTokens: 15 });
  const notes = [];
  const result = await sweep({
    texts,
    model,
    out: scratch(t),
    maxDim: 0,
    draws: 0,
    alphaDraws: 0,
    permutations: 0,
    threads: 1,
    onProgress: ({ message }) => notes.push(message),
  });
  t.deepEqual(
    (await (await openRun(result.run)).texts()).map(({ id }) => id),
    idsIn(model, 'test'),
  );
  t.like(result.extraction, {
    maxTokens: 15,
    classes: ['=digits <b>', 'kitchen', 'sky'],
    layers: ['00', '01', '02', '03', 'head'],
  });
  t.regex(notes.join(), /only texts that .* was not trained on/);
  t.regex(readFileSync(result.report, 'utf8'), /was not trained on these texts/);
  await t.throwsAsync(sweep({ texts: textsIn(model, 'train'), model, out: scratch(t) }), {
    message: /--trained include/,
  });
  t.is((await extract({ texts, model, out: scratch(t) })).texts, texts.length);
});
