/** The commands. Each loads its workflow only when it runs, so that light commands start at once. */

import { join } from 'node:path';
import { UserError } from '../core/errors.js';
import { quoted } from '../core/words.js';
import { hdf5Place } from '../data/hdf5-cloud.js';
import { holdsLayers } from '../data/state-stack.js';
import { statOf } from '../io/files.js';
import { DEFAULTS } from '../workflows/options.js';
import type { FlagName } from './flags.js';
import * as outputs from './outputs.js';
import { runSpread, SPREAD_FLAGS } from './spread.js';

export interface Command {
  name: string;
  /** In yargs's notation: `<required>`, `[optional]` or `<several..>`. */
  argument: string;
  help: string;
  flags: FlagName[];
  /** The common flags that would do nothing here. */
  lacks?: FlagName[];
  /** A flag that may be given several times. Of any other, the last counts. */
  repeatable?: FlagName;
  /** Where a flag means something else for this command. */
  ownHelp?: Partial<Record<FlagName, string>>;
  /** The options are as the user typed them, and the workflow's schema checks them. */
  run(argument: string, options: object, ...more: string[]): Promise<outputs.Output>;
}

const COLUMN_FLAGS: FlagName[] = [
  'textColumn',
  'labelColumn',
  'idColumn',
  'groupColumn',
  'classColumns',
  'sheet',
  'encoding',
  'header',
  'quotes',
];
const READING_FLAGS: FlagName[] = ['model', 'out', 'maxTokens', ...COLUMN_FLAGS];
const IMPORT_FLAGS: FlagName[] = ['out', 'texts', 'layerAxis', ...COLUMN_FLAGS];
const EXTRACT_FLAGS: FlagName[] = [...READING_FLAGS, 'sample', 'pooling', 'trained', ...SPREAD_FLAGS];
const TRAINING_FLAGS: FlagName[] = [
  'sample',
  'validation',
  'test',
  'validationShare',
  'testShare',
  'head',
  'epochs',
  'batchSize',
  'accumulate',
  'learningRate',
  'warmup',
  'weightDecay',
  'clip',
  'dropout',
  'dropoutUntil',
  'freeze',
  'classWeights',
  'evaluationsPerEpoch',
  'patience',
  'calibration',
  'checkpointSeconds',
];
const EXPLAIN_FLAGS: FlagName[] = ['by', 'target', 'evaluations', 'tolerance', 'estimator', 'layer', 'background'];
const HOMOLOGY_FLAGS: FlagName[] = ['maxDim', 'metric', 'cycles', 'simplices'];
const FILE_FLAGS: FlagName[] = [
  'complex',
  'threshold',
  'input',
  'format',
  'diameters',
  'against',
  'order',
  'norm',
  'vectors',
  'resolution',
  'extent',
  'explicit',
  'weights',
];
const REDUCE_FLAGS: FlagName[] = ['method', 'dims', 'iterations', 'standardize'];
const ANALYZE_FLAGS: FlagName[] = ['tested', 'draws', 'alphaDraws', 'permutations', 'alphaClasses'];
const REPORT_FLAGS: FlagName[] = ['scales', 'tsne', 'excerpt'];
const FEATURE_FLAGS: FlagName[] = ['encoder', 'lexicon', 'parser'];
const ALL_BY_DEFAULT = 'How many texts to use (default all)';
export const COMMON_FLAGS: FlagName[] = ['force', 'device', 'threads', 'seed', 'json', 'quiet'];

export const COMMANDS: Command[] = [
  {
    name: 'sweep',
    argument: '[texts]',
    help: 'Run all five stages on a table or folder of texts, or on the bundled sample',
    flags: [...EXTRACT_FLAGS, 'like', ...REDUCE_FLAGS, ...HOMOLOGY_FLAGS, ...ANALYZE_FLAGS, ...REPORT_FLAGS],
    async run(texts, options) {
      return runSpread('sweep', { ...options, texts }, (await import('./analysis-output.js')).ofSweep);
    },
  },
  {
    name: 'extract',
    argument: '<texts>',
    help: "Save every layer's state of each text to states.h5",
    flags: EXTRACT_FLAGS,
    run: (texts, options) => runSpread('extract', { ...options, texts }, outputs.ofExtract),
  },
  {
    name: 'reduce',
    argument: '<path>',
    help: "Reduce a run's states to fewer dimensions, or those in a .npy or HDF5 file",
    flags: [...REDUCE_FLAGS, ...IMPORT_FLAGS],
    ownHelp: { out: 'For a file of states: the run folder to make' },
    async run(run, options) {
      const { reduce } = await import('../workflows/reduce.js');
      return outputs.ofReduce(await reduce({ ...options, run }));
    },
  },
  {
    name: 'homology',
    argument: '<path>',
    help: "Compute Rips and Alpha diagrams of a run's layers, or of a file of points or distances",
    flags: [...HOMOLOGY_FLAGS, 'sample', ...FILE_FLAGS, ...IMPORT_FLAGS, ...SPREAD_FLAGS],
    ownHelp: {
      sample: `How many texts or points to use, or "all" (default ${DEFAULTS.sample} of a run, all of a file)`,
      header: 'For a file: its first row names the columns (--no-header: it does not)',
      out: 'For a cloud: save the bars with their simplices, as .csv or .h5. For layers of states: the run folder',
    },
    async run(path, options) {
      const found = await statOf(hdf5Place(path)?.file ?? path);
      if (!found && path !== '-')
        throw new UserError(`${path} does not exist. Give a run folder, or a file of points or distances.`);
      const isSpread = SPREAD_FLAGS.some((flag) => flag in options);
      if (found?.isDirectory() || isSpread || (await holdsLayers(path)))
        return runSpread('homology', { ...options, run: path }, outputs.ofHomology);
      const { homologyOfFile } = await import('../workflows/file-homology.js');
      const { ofFileHomology } = await import('./file-homology-output.js');
      return ofFileHomology(
        await homologyOfFile({ ...options, file: path }),
        'simplices' in options && options.simplices === true,
      );
    },
  },
  {
    name: 'analyze',
    argument: '<run>',
    help: "Test a run's loops against noise and its classes against each other, beside plain baselines",
    flags: ANALYZE_FLAGS,
    lacks: ['device'],
    async run(run, options) {
      const { analyze } = await import('../workflows/analyze.js');
      return (await import('./analysis-output.js')).ofAnalyze(await analyze({ ...options, run }));
    },
  },
  {
    name: 'report',
    argument: '<run>',
    help: "Draw a run's report.html and figures",
    flags: REPORT_FLAGS,
    lacks: ['device'],
    async run(run, options) {
      const { report } = await import('../workflows/report.js');
      return outputs.ofReport(await report({ ...options, run }));
    },
  },
  {
    name: 'compare',
    argument: '<runs..>',
    help: 'Set runs of the same texts side by side',
    flags: ['out'],
    lacks: ['device'],
    ownHelp: { out: 'Folder for the comparison (default: one under runs/)' },
    async run(first, options, ...others) {
      const { compare } = await import('../workflows/compare.js');
      return (await import('./analysis-output.js')).ofCompare(await compare({ ...options, runs: [first, ...others] }));
    },
  },
  {
    name: 'finetune',
    argument: '<texts>',
    help: 'Train a classifier on labelled texts',
    flags: [...READING_FLAGS, ...TRAINING_FLAGS],
    ownHelp: {
      model: `Hub id or folder of a BERT, RoBERTa or DistilBERT (default ${DEFAULTS.model})`,
      out: 'Model folder (default: one under models/, named from the input and options)',
      sample: ALL_BY_DEFAULT,
    },
    async run(texts, options) {
      const { finetune } = await import('../workflows/finetune.js');
      return outputs.ofFinetune(await finetune({ ...options, texts }));
    },
  },
  {
    name: 'predict',
    argument: '[texts]',
    help: 'Label a file, or standard input, with a trained classifier',
    flags: READING_FLAGS,
    ownHelp: {
      model: 'Folder or hub id of a trained classifier or detector (required)',
      out: 'Write every probability to this CSV file',
    },
    async run(texts, options) {
      if (texts === undefined && process.stdin.isTTY)
        throw new UserError('predict needs texts. Name a file, or pipe them in.');
      const { predict } = await import('../workflows/predict.js');
      return outputs.ofPredict(await predict({ ...(options as { model: string }), texts: texts ?? '-' }));
    },
  },
  {
    name: 'explain',
    argument: '[path]',
    help: "Explain a classifier's answers by Kernel SHAP: for a file of texts, a run folder, or --text",
    flags: ['text', ...READING_FLAGS, 'sample', ...EXPLAIN_FLAGS, ...SPREAD_FLAGS],
    ownHelp: {
      model: "Folder or hub id of a trained classifier (for a run: the run's own)",
      sample: `How many texts to explain, or "all" (default ${DEFAULTS.explained})`,
    },
    async run(given, options) {
      const path = given ?? ('text' in options || process.stdin.isTTY ? undefined : '-');
      const found = given === undefined || given === '-' ? undefined : await statOf(given);
      if (!found && given?.includes(' ') && !given.startsWith('hf://'))
        throw new UserError(`${quoted(given)} does not exist. To explain it as a text, put --text before it.`);
      const isRun = found?.isDirectory() && (await statOf(join(given, 'run.json')));
      return runSpread(
        'explain',
        { ...options, [isRun ? 'run' : 'texts']: path },
        (await import('./explain-output.js')).ofExplain,
      );
    },
  },
  {
    name: 'sentences',
    argument: '<texts>',
    help: "Tell classes apart by the topology of each text's sentences",
    flags: ['out', 'sample', 'complex', 'embedding', 'encoder', ...COLUMN_FLAGS],
    lacks: ['device'],
    ownHelp: {
      sample: ALL_BY_DEFAULT,
      complex: 'rips on angles (default), or alpha on chords',
      encoder: `Hub id or folder of the sentence encoder (default ${DEFAULTS.encoder})`,
    },
    async run(texts, options) {
      const { sentences } = await import('../workflows/sentences.js');
      return (await import('./detect-output.js')).ofSentences(await sentences({ ...options, texts }));
    },
  },
  {
    name: 'features',
    argument: '<texts>',
    help: "Measure each text's readability, grammar, meaning and sentence topology, as CSV",
    flags: ['out', 'sample', ...FEATURE_FLAGS, ...COLUMN_FLAGS],
    lacks: ['device'],
    ownHelp: { out: 'Write the table to this file', sample: ALL_BY_DEFAULT },
    async run(texts, options) {
      const { features, featuresCsv } = await import('../workflows/features.js');
      const result = await features({ ...options, texts });
      return {
        json: () => result,
        text: () => (result.file ? `Features: ${result.file}` : featuresCsv(result.rows).trim()),
      };
    },
  },
  {
    name: 'train-detector',
    argument: '<texts>',
    help: 'Train a glass-box detector on the features of texts with two labels',
    flags: ['out', 'sample', 'test', 'testShare', 'bags', 'pairs', ...FEATURE_FLAGS, ...COLUMN_FLAGS],
    lacks: ['device'],
    ownHelp: {
      out: 'Model folder (default: one under models/, named from the input and options)',
      sample: ALL_BY_DEFAULT,
    },
    async run(texts, options) {
      const { trainDetector } = await import('../workflows/train-detector.js');
      return (await import('./detect-output.js')).ofDetector(await trainDetector({ ...options, texts }));
    },
  },
  {
    name: 'serve',
    argument: '',
    help: 'Answer POST /analyze over HTTP, with a page to paste a text into',
    flags: ['model', 'host', 'port', 'queue', ...FEATURE_FLAGS],
    lacks: ['force'],
    repeatable: 'model',
    ownHelp: { model: 'A trained classifier or detector. Repeat the flag for several (required)' },
    async run(_, options) {
      const { serve } = await import('../serve/server.js');
      const { url, close } = await serve(options as { model: string[] });
      for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, close);
      return outputs.output({ url }, `Listening on ${url}. Stop with Ctrl-C.`);
    },
  },
  {
    name: 'devices',
    argument: '',
    help: 'Check each device against the CPU, and measure its speed',
    flags: [],
    lacks: ['force', 'seed'],
    ownHelp: { device: 'Check only this device' },
    async run(_, options) {
      const { devices } = await import('../workflows/devices.js');
      return outputs.ofDevices(await devices(options));
    },
  },
];
