// A command accepts no option that it does not read: each must change the result, the notes or the refusal.

import { once } from 'node:events';
import { cpSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import test from 'ava';
import Papa from 'papaparse';
import { COMMANDS } from '../../dist/cli/commands.js';
import { flagsOf } from '../../dist/cli/flags.js';
import { executorSchema, slurmSchema } from '../../dist/commands/cluster/options.js';
import { textFingerprint } from '../../dist/data/fingerprint.js';
import { essays } from '../support/essays.js';
import { scratch, TINY_BERT, TINY_ENCODER } from '../support/files.js';
import { gaussianCloud } from '../support/numbers.js';
import { runOfClouds } from '../support/states.js';

const MISSING = './missing';
/** For each option, a value that is allowed and is not its default. */
const OTHER = {
  ...Object.fromEntries(
    [
      'textColumn',
      'pairColumn',
      'spanColumn',
      'textPair',
      'labelColumn',
      'idColumn',
      'groupColumn',
      'itemColumn',
      'sheet',
      'encoding',
      'target',
      'cycleColumn',
      'within',
    ].map((name) => [name, 'absent']),
  ),
  ...Object.fromEntries(
    ['model', 'like', 'validation', 'test', 'texts', 'against', 'weights', 'encoder', 'lexicon'].map((name) => [
      name,
      MISSING,
    ]),
  ),
  ...Object.fromEntries(
    [
      'standardize',
      'simplices',
      'alphaClasses',
      'tsne',
      'vectors',
      'explicit',
      'force',
      'randomWeights',
      'checkpoints',
      'interactions',
    ].map((name) => [name, true]),
  ),
  ...Object.fromEntries(
    ['seed', 'dims', 'iterations', 'cycles', 'excerpt', 'epochs', 'batchSize', 'accumulate', 'clip'].map((name) => [
      name,
      3,
    ]),
  ),
  ...Object.fromEntries(
    [
      'freeze',
      'evaluationsPerEpoch',
      'patience',
      'bags',
      'pairs',
      'order',
      'resolution',
      'tested',
      'keepCheckpoints',
    ].map((name) => [name, 3]),
  ),
  ...Object.fromEntries(
    ['draws', 'alphaDraws', 'permutations', 'evaluations', 'background', 'extent'].map((name) => [name, 40]),
  ),
  ...Object.fromEntries(
    ['validationShare', 'testShare', 'learningRate', 'warmup', 'weightDecay', 'dropout'].map((name) => [name, 0.4]),
  ),
  ...{
    dropoutUntil: 0.4,
    tolerance: 0.4,
    period: 12,
    labelKind: 'numbers',
    na: 'missing',
    threshold: 0.4,
    maxTokens: 5,
    sample: 4,
    maxDim: 2,
    layerAxis: 1,
    layer: '01',
  },
  ...{
    pageColumns: false,
    header: false,
    quotes: false,
    classColumns: ['absent'],
    scales: [1],
    diameters: [1],
    text: 'A star.',
  },
  ...{
    pooling: 'mean',
    method: 'pca',
    metric: 'chord',
    complex: 'alpha',
    input: 'distances',
    format: 'sparse',
    norm: 'euclidean',
  },
  ...{
    head: 'bilstm',
    classWeights: 'balanced',
    calibration: 'none',
    by: 'sentence',
    estimator: 'linear',
    embedding: 'bow',
  },
  ...{ parser: 'link-grammar', device: 'cuda', trained: 'exclude', direction: 'pooled' },
};
/** These change only how fast the work goes, or need a client or a program of their own. Other tests hold them. */
const UNSEEN = {
  all: ['threads'],
  finetune: ['checkpointSeconds'],
  serve: ['host', 'port', 'queue', 'seed', 'parser'],
};

const NO_TESTS = { draws: 0, alphaDraws: 0, permutations: 0 };
const commands = await Promise.all(COMMANDS.map(async ({ name, load }) => ({ name, ...(await load()).default })));
const run = (name, ...args) => commands.find((command) => command.name === name).run(...args);
const cloudRun = (t) => runOfClouds(t, [gaussianCloud(12, 4)], { method: 'subspace', texts: essays(6) });

/** A model that has learnt one of the texts, so that `--trained` has something to decide. */
function learner(t, { text }) {
  const model = scratch(t);
  cpSync(TINY_BERT, model, { recursive: true });
  writeFileSync(join(model, 'seen-texts.json'), JSON.stringify([textFingerprint(text)]));
  return model;
}

/** For each command, the ways to call it: its arguments and options. `file` has texts, and `out` is an empty folder. */
const CALLS = {
  sweep: async (t, { file, out, texts }) => [
    [[file], { model: learner(t, texts[0]), trained: 'include', maxTokens: 8, maxDim: 0, ...NO_TESTS, out }],
  ],
  extract: async (t, { file, out, texts }) => [[[file], { model: learner(t, texts[0]), sample: 8, maxTokens: 8, out }]],
  reduce: async (t) => [[[await cloudRun(t)], {}]],
  homology: async (t, { out }) => {
    const [points, other] = [1, 2].map((seed) => join(out, `${seed}.csv`));
    for (const [seed, path] of [points, other].entries())
      writeFileSync(path, ['a,b,c,d,e', ...gaussianCloud(40, 5, seed)].join('\n'));
    return [
      [[await cloudRun(t)], {}],
      [[points], { sample: 35, against: other, vectors: true, out: join(out, 'bars.h5'), force: true }],
    ];
  },
  analyze: async (t) => [[[await cloudRun(t)], NO_TESTS]],
  report: async (t) => [[[await cloudRun(t)], {}]],
  compare: async (t, { out }) => {
    const path = await cloudRun(t);
    await run('analyze', { ...NO_TESTS, threads: 1 }, path);
    return [[[path, path], { out }]];
  },
  finetune: (_, { file, out }) => [[[file], { model: TINY_BERT, epochs: 1, maxTokens: 16, out }]],
  predict: (_, { file, out }) => [
    [[file], { model: TINY_BERT, maxTokens: 8, out: join(out, 'labels.csv'), force: true }],
  ],
  explain: (_, { file, out }) => [[[file], { model: TINY_BERT, maxTokens: 6, sample: 1, out }]],
  intervene: async (_, { file, out }) => {
    await run('extract', { model: TINY_BERT, maxTokens: 8, threads: 1, out }, file);
    return [[[out], {}]];
  },
  sentences: (_, { file, out }) => [[[file], { embedding: 'sbert', encoder: TINY_ENCODER, out }]],
  features: (_, { file, out }) => [[[file], { encoder: 'none', sample: 2, out: join(out, 'table.csv'), force: true }]],
  'train-detector': (_, { file, out }) => [[[file], { encoder: 'none', bags: 1, pairs: 0, out }]],
  // With its port taken, the server stops once it has loaded everything.
  serve: async (t) => {
    const taken = createServer().listen(0, '127.0.0.1');
    t.teardown(() => taken.close());
    await once(taken, 'listening');
    return [[[], { model: [TINY_BERT], encoder: 'none', port: taken.address().port }]];
  },
  devices: () => [[[], { device: 'cpu' }]],
};

async function outcomeOf(command, args, options) {
  const notes = [];
  const onProgress = ({ message }) => message && notes.push(message);
  try {
    const result = (await command.run({ threads: 1, ...options, onProgress }, ...args)).json();
    return JSON.stringify([notes, result], (key, value) => (key === 'speeds' ? undefined : value));
  } catch (error) {
    if (error.name !== 'UserError') throw error;
    return error.message;
  }
}

for (const command of commands) {
  test.serial(`${command.name} reads every option that it accepts`, async (t) => {
    const [texts, file] = [essays(8), join(scratch(t), 'texts.csv')];
    writeFileSync(file, Papa.unparse(texts, { quotes: true }));
    const schemas = command.schemas.filter((schema) => schema !== executorSchema && schema !== slurmSchema);
    const calls = await CALLS[command.name](t, { texts, file, out: scratch(t) });
    for (const [position, [args, options]] of calls.entries()) {
      // The second call finds the work done, so that other settings are refused at once.
      await outcomeOf(command, args, options);
      const usual = await outcomeOf(command, args, options);
      t.regex(usual, /^\[|is in use/);
      const unseen = [...UNSEEN.all, ...(UNSEEN[command.name] ?? [])];
      const names = flagsOf([schemas[position]])
        .map(({ option }) => option)
        .filter((name) => !unseen.includes(name));
      const unread = [];
      for (const name of names) {
        const value =
          name === 'out'
            ? join(file, 'below a file')
            : typeof options[name] === 'boolean'
              ? !options[name]
              : OTHER[name];
        t.not(value, undefined, `${name} needs a value to try`);
        // Where the work is always redone, force matters only beside another change.
        const more = name === 'force' && ['sweep', 'report', 'compare'].includes(command.name) ? { seed: 3 } : {};
        const before = name === 'force' && more.seed ? await outcomeOf(command, args, { ...options, ...more }) : usual;
        if ((await outcomeOf(command, args, { ...options, ...more, [name]: value })) === before) unread.push(name);
      }
      t.deepEqual(unread, [], usual.slice(0, 300));
    }
  });
}

// A refusal shows only that a setting is recorded, so these must also change what is computed.
for (const [name, settings, usual, numbersOf] of [
  ['reduce', ['method', 'dims', 'iterations', 'seed', 'standardize'], { dims: 2 }, ({ layers }) => layers],
  [
    'homology',
    ['maxDim', 'metric', 'sample'],
    { maxDim: 1, metric: 'euclidean', sample: 'all' },
    ({ summary }) => summary,
  ],
  [
    'analyze',
    ['draws', 'alphaDraws', 'permutations', 'seed', 'tested'],
    { ...NO_TESTS, draws: 19, seed: 0, tested: 300 },
    ({ layers }) => layers,
  ],
]) {
  test.serial(`each setting of ${name} changes its numbers`, async (t) => {
    const numbersWith = async (change) =>
      numbersOf(
        (
          await run(
            name,
            { threads: 1, force: true, ...usual, ...change },
            await runOfClouds(t, [gaussianCloud(40, 30)], { method: 'subspace', texts: essays(20) }),
          )
        ).json(),
      );
    const before = await numbersWith({});
    for (const setting of settings) t.notDeepEqual(await numbersWith({ [setting]: OTHER[setting] }), before, setting);
  });
}
