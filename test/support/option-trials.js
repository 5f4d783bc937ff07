// How to call each command, and what to try for each of its options. `on` stands for the command's arguments.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { analyzeSchema } from '../../dist/commands/analyze/options.js';
import { doPart } from '../../dist/commands/cluster/commands.js';
import { extractSchema } from '../../dist/commands/extract/options.js';
import { homologySchema } from '../../dist/commands/homology/options.js';
import { reduceSchema } from '../../dist/commands/reduce/options.js';
import { isStatesFile } from '../../dist/data/array-files.js';
import { analyze, extract, finetune, homology, reduce, serve } from '../../dist/index.js';
import { readHdf5 } from '../../dist/io/hdf5.js';
import { tinyModel } from './families.js';
import { readJson, SAMPLE, TINY_ENCODER } from './files.js';
import * as inputs from './option-inputs.js';
import { NO_DRAWS, sharedFolder } from './runs.js';

const { MODEL, OTHER_CLOUD, OTHER_TABLE, REGIONS_TABLE, STATES, TABLE } = inputs;

/** A value that matters only in the context of these other options. */
const beside = (context, value) => ({ context, value });

export const asTrial = (trial) => (trial.context ? trial : beside({}, trial));

/** For each option, a value that is allowed and is not the usual one. */
export const OTHER = {
  textColumn: 'reply',
  pairColumn: 'reply',
  labelColumn: 'topic',
  idColumn: 'serial',
  groupColumn: 'batch',
  itemColumn: beside({ on: REGIONS_TABLE, na: 'class', itemColumn: 'none' }, 'region'),
  na: beside({ on: REGIONS_TABLE, na: 'class', labelColumn: 'side' }, 'missing'),
  classColumns: beside({ on: inputs.WIDE_TABLE, classColumns: ['low', 'high'] }, ['low', 'high=middle']),
  sheet: beside({ on: inputs.WORKBOOK, sheet: 'first' }, 'second'),
  encoding: 'windows-1252',
  header: beside({ on: inputs.NUMBERED_TABLE, textColumn: '1', labelColumn: '2', header: true }, false),
  quotes: beside({ on: inputs.QUOTED_TABLE, quotes: true }, false),
  sample: 20,
  seed: 3,

  model: inputs.OTHER_MODEL,
  maxTokens: 7,
  pooling: 'mean',
  spanColumn: 'word',
  site: 'mlp',
  answers: beside({ model: tinyModel('gpt2'), maxTokens: undefined, on: inputs.PROMPTS, answers: ['star', 'dough'] }, [
    'star',
    'and',
  ]),
  randomWeights: true,
  trained: beside({ model: inputs.LEARNER, trained: 'include' }, 'exclude'),
  device: 'cuda',

  texts: OTHER_TABLE,
  layerAxis: beside({ on: inputs.CUBE, texts: undefined }, 1),
  method: 'pca',
  dims: 3,
  iterations: 0,
  standardize: true,
  maxDim: 0,
  metric: 'chord',
  cycles: 0,
  simplices: true,

  labelKind: beside({ labelColumn: 'level', labelKind: 'classes' }, 'numbers'),
  cycleColumn: 'month',
  period: beside({ cycleColumn: 'month' }, 6),
  within: 'topic',
  transferColumn: 'topic',
  tested: 20,
  draws: 19,
  alphaDraws: 19,
  permutations: 19,
  allTests: beside({ draws: 19 }, true),
  alphaClasses: beside({ permutations: 19 }, true),
  scales: [1],
  tsne: true,
  excerpt: 3,
  pageColumns: ['topic'],

  test: OTHER_TABLE,
  testShare: 0.4,
  encoder: TINY_ENCODER,
  lexicon: inputs.LEXICON,
  parser: 'link-grammar',
};

/** A command that needs every label can miss only an item's name. */
const NA_OF_ITEMS = beside({ on: REGIONS_TABLE, na: 'class', itemColumn: 'region' }, 'missing');
const OF_STATES = { on: STATES, texts: TABLE, layerAxis: 0 };
const OF_MODEL = { on: TABLE, model: MODEL, maxTokens: 24 };

/** Beside a file of states, the options of a table read that of `--texts`. It must have a row for each state. */
const IMPORTING = {
  ...Object.fromEntries(
    ['na', 'classColumns', 'sheet', 'quotes', 'header'].map((name) => {
      const { on, ...context } = OTHER[name].context;
      return [name, beside({ ...context, texts: on }, OTHER[name].value)];
    }),
  ),
};
IMPORTING.header.along = { on: inputs.ONE_MORE_STATE };

/** Every dataset of a run's HDF5 files. Their attributes are left out, since those repeat the settings. */
function arraysOf({ run }) {
  const contents = (node) => node.keys?.().map((key) => [key, contents(node.get(key))]) ?? node.value;
  const files = readdirSync(run).filter((name) => name.endsWith('.h5'));
  return Promise.all(files.map((name) => readHdf5(join(run, name), contents)));
}

/** What a run's page draws from, and the cells of its tables of numbers. */
function pageOf({ report }) {
  const page = readFileSync(report, 'utf8');
  return [JSON.parse(/id="page-data">(.*?)<\/script>/.exec(page)[1]), page.match(/(?<=<td>)\d+(?=<\/td><td>)/g)];
}

const splitsOf = ({ model }) => readFileSync(join(model, 'splits.csv'), 'utf8');

const extracted = async (texts) => (await extract({ texts, model: MODEL, out: sharedFolder(), threads: 1 })).run;

async function withDiagrams(texts, more) {
  const { run } = await reduce({ run: STATES, texts, layerAxis: 0, dims: 4, out: sharedFolder(), threads: 1, ...more });
  return (await homology({ run, threads: 1 })).run;
}

const analysed = async () => (await analyze({ run: await withDiagrams(TABLE), ...NO_DRAWS, threads: 1 })).run;

/** A sweep stops before the stage `until`, so that an early option is tried without the later work. */
async function sweepUntil({ until, ...options }, on) {
  const input = isStatesFile(on) ? { states: on } : { texts: on };
  await doPart('sweep', { ...options, ...input }, until && { kind: 'until', stage: until });
  return options.out;
}

async function filesOfSweep(run) {
  const [report, analysis] = ['report.html', 'analysis.json'].map((name) => join(run, name));
  if (existsSync(join(run, 'trajectory.json'))) return readJson(run, 'trajectory.json').steps;
  return [
    await arraysOf({ run }),
    existsSync(analysis) && readJson(analysis).layers,
    existsSync(report) && pageOf({ report }),
  ];
}

async function askServer(options) {
  const { url, close } = await serve({ ...options, port: 0 });
  const [headers, body] = [{ 'content-type': 'application/json' }, JSON.stringify({ text: 'A star. It is a comet.' })];
  return fetch(`${url}/analyze`, { method: 'POST', headers, body })
    .then((response) => response.json())
    .finally(close);
}

/**
 * For each command, a way to call it for each of its schemas: the `usual` options, any `other` values of its own, and
 * what of its result was `computed`. A `run` is copied and is then the argument. A `file` is the name for `out`.
 */
export const CALLS = {
  sweep: async () => {
    const training = { texts: OTHER_TABLE, model: MODEL, epochs: 1, keepCheckpoints: 2, threads: 1 };
    const { model } = await finetune({ ...training, out: sharedFolder() });
    const ofStates = { ...OF_STATES, model: undefined, maxTokens: undefined };
    const other = {
      texts: beside(ofStates, OTHER_TABLE),
      layerAxis: beside({ ...ofStates, ...OTHER.layerAxis.context }, 1),
      like: beside({ on: undefined, maxTokens: undefined, like: await extracted(TABLE) }, await extracted(OTHER_TABLE)),
      checkpoints: { ...beside({ model }, true), along: { out: sharedFolder() } },
    };
    for (const [until, schema] of [
      ['reduce', extractSchema],
      ['analyze', reduceSchema],
      ['analyze', homologySchema],
      ['report', analyzeSchema],
    ])
      for (const name of Object.keys(schema.shape).filter((own) => own in OTHER)) {
        const { context, value } = asTrial(OTHER[name]);
        other[name] ??= beside({ ...context, until: name === 'seed' ? undefined : until }, value);
      }
    return [{ usual: { ...OF_MODEL, dims: 4, ...NO_DRAWS }, other, call: sweepUntil, computed: filesOfSweep }];
  },
  extract: () => [{ usual: OF_MODEL, other: { seed: beside({ sample: 20 }, 3) }, computed: arraysOf }],
  reduce: () => [{ usual: { ...OF_STATES, dims: 4 }, other: IMPORTING, computed: arraysOf }],
  homology: () => [
    { usual: OF_STATES, other: { ...IMPORTING, seed: beside({ sample: 20 }, 3) }, computed: arraysOf },
    {
      usual: { on: inputs.CLOUD, header: true },
      file: 'bars.h5',
      other: {
        complex: 'alpha',
        simplices: beside({ out: undefined }, true),
        sample: 12,
        seed: beside({ sample: 12 }, 3),
        threshold: 1,
        input: beside({ on: inputs.DISTANCES, header: undefined, input: 'points' }, 'distances'),
        format: beside({ on: inputs.DISTANCES, header: undefined, format: 'point-cloud' }, 'distance'),
        idColumn: beside({ idColumn: 'none' }, '1'),
        encoding: beside({ on: inputs.NAMED_CLOUD }, 'windows-1252'),
        header: false,
        diameters: [1],
        against: OTHER_CLOUD,
        order: beside({ against: OTHER_CLOUD }, 3),
        norm: beside({ against: OTHER_CLOUD }, 'euclidean'),
        vectors: true,
        resolution: beside({ vectors: true }, 3),
        extent: beside({ vectors: true }, 40),
        explicit: beside({ complex: 'alpha', threshold: 2 }, true),
        weights: beside({ explicit: true, threshold: 2 }, inputs.WEIGHTS),
      },
      computed: ({ input, unit, complex, device, threshold, metric, file, ...numbers }) => numbers,
    },
  ],
  analyze: async () => [
    {
      usual: { run: await withDiagrams(TABLE), ...NO_DRAWS },
      other: {
        itemColumn: beside({ run: await withDiagrams(REGIONS_TABLE, { na: 'class' }), itemColumn: 'none' }, 'region'),
      },
      computed: async (result) => [result.layers, await arraysOf(result)],
    },
  ],
  report: async () => [{ usual: { run: await analysed() }, computed: pageOf }],
  compare: async () => {
    const run = await analysed();
    return [{ usual: { on: [run, run] }, computed: ({ runs }) => runs.map(({ analysis }) => analysis.layers) }];
  },
  finetune: () => [
    {
      usual: { ...OF_MODEL, epochs: 1, batchSize: 4 },
      other: {
        na: NA_OF_ITEMS,
        maxTokens: 30,
        validation: OTHER_TABLE,
        validationShare: 0.4,
        head: beside({ maxTokens: 12 }, 'bilstm'),
        epochs: 2,
        batchSize: 3,
        accumulate: 2,
        learningRate: 0.01,
        warmup: 0.6,
        weightDecay: 40,
        clip: 1e-9,
        dropout: 0.4,
        dropoutUntil: 0.6,
        freeze: 1,
        classWeights: beside({ on: inputs.UNEVEN_TABLE }, 'balanced'),
        evaluationsPerEpoch: 4,
        patience: beside({ learningRate: 1, evaluationsPerEpoch: 4 }, 1),
        calibration: 'none',
        keepCheckpoints: 2,
      },
      computed: (result) => [splitsOf(result), result.history, result.scores, result.comparisons, result.keptSteps],
    },
  ],
  predict: () => [
    {
      usual: OF_MODEL,
      file: 'labels.csv',
      other: { na: NA_OF_ITEMS },
      computed: ({ predictions, agreement }) => [predictions, agreement],
    },
  ],
  explain: async () => {
    const { run } = await reduce({ run: await extracted(TABLE), dims: 3, threads: 1 });
    const ofRun = {
      run,
      on: undefined,
      model: undefined,
      maxTokens: undefined,
      out: undefined,
      by: 'dimension',
      layer: 'head',
    };
    const ofText = { on: undefined, sample: undefined, text: 'a b c' };
    const ofLongText = { ...ofText, text: [...'abcdefghijklmnop'].join(' '), evaluations: 100 };
    const other = {
      text: beside(ofText, 'd e f'),
      textPair: beside(ofText, 'd e f'),
      sample: 1,
      by: 'sentence',
      target: beside({ target: 'low' }, 'high'),
      layer: beside(ofRun, '01'),
      background: beside(ofRun, 3),
      evaluations: beside(ofLongText, 60),
      estimator: beside(ofLongText, 'linear'),
      tolerance: beside({ ...ofLongText, evaluations: 2000, estimator: 'linear' }, 10),
      interactions: true,
    };
    return [{ usual: { ...OF_MODEL, maxTokens: 18, sample: 2 }, other, computed: ({ explanations }) => explanations }];
  },
  intervene: async () => {
    const { run } = await extract({ texts: REGIONS_TABLE, na: 'class', model: MODEL, out: sharedFolder(), threads: 1 });
    const spans = await extract({
      texts: inputs.RING_TABLE,
      spanColumn: 'word',
      model: tinyModel('gpt2'),
      out: sharedFolder(),
      threads: 1,
    });
    const ring = { run: spans.run, cycleColumn: 'place', answers: ['star', 'dough'], orders: 19 };
    const other = {
      direction: 'pooled',
      itemColumn: beside({ run, itemColumn: 'none' }, 'region'),
      cycleColumn: beside(ring, 'turn'),
      period: beside(ring, 2.6),
      within: beside(ring, 'third'),
      orders: beside({ ...ring, answers: ['the', 'star', 'lit'], seed: 3 }, 39),
      answers: beside(ring, ['star', 'and']),
      tokens: beside(ring, 'all'),
    };
    return [
      { usual: { run: await extracted(TABLE) }, other, computed: ({ layers, orders }) => [layers, orders?.count] },
    ];
  },
  sentences: () => {
    const encoded = { embedding: 'sbert', encoder: TINY_ENCODER };
    const other = {
      na: { ...NA_OF_ITEMS, along: { force: true } },
      complex: 'alpha',
      embedding: beside(encoded, 'bow'),
      encoder: beside(encoded, inputs.OTHER_ENCODER),
      // A bag of words holds no signs.
      encoding: beside(encoded, OTHER.encoding),
      quotes: beside({ ...encoded, ...OTHER.quotes.context }, false),
    };
    return [{ usual: { on: TABLE, embedding: 'bow' }, other, computed: ({ run, report, ...tables }) => tables }];
  },
  features: () => [
    { usual: { on: TABLE, encoder: 'none', sample: 4 }, file: 'table.csv', computed: ({ rows }) => rows },
  ],
  'train-detector': () => [
    {
      usual: { on: TABLE, encoder: 'none', bags: 1, pairs: 0 },
      other: { na: NA_OF_ITEMS, bags: 2, pairs: beside({ on: SAMPLE, sample: 40 }, 2) },
      computed: (result) => [splitsOf(result), result.scores, result.comparisons, result.terms],
    },
  ],
  serve: () => [
    {
      usual: { model: MODEL, encoder: 'none' },
      other: { answers: beside({ model: tinyModel('gpt2'), answers: ['star', 'dough'] }, ['star', 'and']) },
      call: askServer,
      computed: ({ attributions, features }) => [attributions.map(({ players }) => players), features],
    },
  ],
  devices: () => [{ usual: { device: 'cpu' }, computed: ({ devices }) => devices.map(({ name }) => name) }],
};
