/** The commands. Each loads its work only when it runs, so that light commands start at once. */

import { join } from 'node:path';
import { WriteStream } from 'node:tty';
import type * as z from 'zod';
import { analyzeSchema } from '../commands/analyze/options.js';
import { ofAnalyze } from '../commands/analyze/text.js';
import { runSpread } from '../commands/cluster/command-line.js';
import { executorSchema, slurmSchema } from '../commands/cluster/options.js';
import { compareSchema } from '../commands/compare/options.js';
import { ofCompare } from '../commands/compare/text.js';
import { devicesSchema } from '../commands/devices/options.js';
import { ofDevices } from '../commands/devices/text.js';
import { explainSchema } from '../commands/explain/options.js';
import { ofExplain } from '../commands/explain/text.js';
import { extractSchema } from '../commands/extract/options.js';
import { ofExtract } from '../commands/extract/text.js';
import { featuresSchema } from '../commands/features/options.js';
import { finetuneSchema } from '../commands/finetune/options.js';
import { ofFinetune } from '../commands/finetune/text.js';
import { ofFileHomology } from '../commands/homology/file-text.js';
import { fileHomologySchema, homologySchema } from '../commands/homology/options.js';
import { ofHomology } from '../commands/homology/text.js';
import { predictSchema } from '../commands/predict/options.js';
import { ofPredict } from '../commands/predict/text.js';
import { reduceSchema } from '../commands/reduce/options.js';
import { ofReduce } from '../commands/reduce/text.js';
import { reportSchema } from '../commands/report/options.js';
import { ofReport } from '../commands/report/text.js';
import { sentencesSchema } from '../commands/sentences/options.js';
import { ofSentences } from '../commands/sentences/text.js';
import { serveSchema } from '../commands/serve/options.js';
import { sweepSchema } from '../commands/sweep/options.js';
import { ofSweep } from '../commands/sweep/text.js';
import { type CommandOutput, commandOutput } from '../commands/terminal.js';
import { detectorSchema } from '../commands/train-detector/options.js';
import { ofDetector } from '../commands/train-detector/text.js';
import { UserError } from '../core/errors.js';
import { quoted } from '../core/words.js';
import { hdf5Place } from '../data/hdf5-cloud.js';
import { holdsLayers } from '../data/state-stack.js';
import { statOf } from '../io/files.js';

export interface Command {
  name: string;
  /** The argument is in yargs's notation: `<required>`, `[optional]` or `<several..>`. */
  argument: string;
  help: string;
  /** Its flags are the options of these that have help. */
  schemas: z.ZodObject[];
  /** The options are as the user typed them, and the command's schema checks them. */
  run(options: object, ...positional: string[]): Promise<CommandOutput>;
}

const SPREAD = [executorSchema, slurmSchema];

async function homologyOfPath(options: object, path: string): Promise<CommandOutput> {
  const found = await statOf(hdf5Place(path)?.file ?? path);
  if (!found && path !== '-')
    throw new UserError(`${path} does not exist. Give a run folder, or a file of points or distances.`);
  const isSpread = SPREAD.some(({ shape }) => Object.keys(shape).some((option) => option in options));
  if (found?.isDirectory() || isSpread || (await holdsLayers(path)))
    return runSpread('homology', { ...options, run: path }, ofHomology);
  const { homologyOfFile } = await import('../commands/homology/file.js');
  const result = await homologyOfFile({ ...options, file: path });
  return ofFileHomology(result, 'simplices' in options && options.simplices === true);
}

async function explainPath(options: object, given?: string): Promise<CommandOutput> {
  const path = given ?? ('text' in options || process.stdin.isTTY ? undefined : '-');
  const found = given === undefined || given === '-' ? undefined : await statOf(given);
  if (!found && given?.includes(' ') && !given.startsWith('hf://'))
    throw new UserError(`${quoted(given)} does not exist. To explain it as a text, put --text before it.`);
  const isRun = found?.isDirectory() && (await statOf(join(given as string, 'run.json')));
  // Node's own answer heeds NO_COLOR and FORCE_COLOR.
  const hasColours = (process.stdout.isTTY || 'FORCE_COLOR' in process.env) && WriteStream.prototype.hasColors();
  return runSpread('explain', { ...options, [isRun ? 'run' : 'texts']: path }, (result) =>
    ofExplain(result, hasColours),
  );
}

export const COMMANDS: Command[] = [
  {
    name: 'sweep',
    argument: '[texts]',
    help: 'Run all five stages on a table or folder of texts, or on the bundled sample',
    schemas: [sweepSchema, ...SPREAD],
    run: (options, texts) => runSpread('sweep', { ...options, texts }, ofSweep),
  },
  {
    name: 'extract',
    argument: '<texts>',
    help: "Save every layer's state of each text to states.h5",
    schemas: [extractSchema, ...SPREAD],
    run: (options, texts) => runSpread('extract', { ...options, texts }, ofExtract),
  },
  {
    name: 'reduce',
    argument: '<path>',
    help: "Reduce a run's states to fewer dimensions, or those in a .npy or HDF5 file",
    schemas: [reduceSchema],
    run: async (options, run) =>
      ofReduce(await (await import('../commands/reduce/reduce.js')).reduce({ ...options, run })),
  },
  {
    name: 'homology',
    argument: '<path>',
    help: "Compute Rips and Alpha diagrams of a run's layers, or of a file of points or distances",
    schemas: [homologySchema, fileHomologySchema, ...SPREAD],
    run: homologyOfPath,
  },
  {
    name: 'analyze',
    argument: '<run>',
    help: "Test a run's loops against noise and its classes against each other, beside plain baselines",
    schemas: [analyzeSchema],
    run: async (options, run) =>
      ofAnalyze(await (await import('../commands/analyze/analyze.js')).analyze({ ...options, run })),
  },
  {
    name: 'report',
    argument: '<run>',
    help: "Draw a run's report.html and figures",
    schemas: [reportSchema],
    run: async (options, run) =>
      ofReport(await (await import('../commands/report/report.js')).report({ ...options, run })),
  },
  {
    name: 'compare',
    argument: '<runs..>',
    help: 'Set runs of the same texts side by side',
    schemas: [compareSchema],
    run: async (options, ...runs) =>
      ofCompare(await (await import('../commands/compare/compare.js')).compare({ ...options, runs })),
  },
  {
    name: 'finetune',
    argument: '<texts>',
    help: 'Train a classifier on labelled texts',
    schemas: [finetuneSchema],
    run: async (options, texts) =>
      ofFinetune(await (await import('../commands/finetune/finetune.js')).finetune({ ...options, texts })),
  },
  {
    name: 'predict',
    argument: '[texts]',
    help: 'Label a file, or standard input, with a trained classifier',
    schemas: [predictSchema],
    async run(options, texts) {
      if (texts === undefined && process.stdin.isTTY)
        throw new UserError('predict needs texts. Name a file, or pipe them in.');
      const { predict } = await import('../commands/predict/predict.js');
      return ofPredict(await predict({ ...(options as { model: string }), texts: texts ?? '-' }));
    },
  },
  {
    name: 'explain',
    argument: '[path]',
    help: "Explain a classifier's answers by Kernel SHAP: for a file of texts, a run folder, or --text",
    schemas: [explainSchema, ...SPREAD],
    run: explainPath,
  },
  {
    name: 'sentences',
    argument: '<texts>',
    help: "Tell classes apart by the topology of each text's sentences",
    schemas: [sentencesSchema],
    run: async (options, texts) =>
      ofSentences(await (await import('../commands/sentences/sentences.js')).sentences({ ...options, texts })),
  },
  {
    name: 'features',
    argument: '<texts>',
    help: "Measure each text's readability, grammar, meaning and sentence topology, as CSV",
    schemas: [featuresSchema],
    async run(options, texts) {
      const { features, featuresCsv } = await import('../commands/features/features.js');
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
    schemas: [detectorSchema],
    async run(options, texts) {
      const { trainDetector } = await import('../commands/train-detector/train-detector.js');
      return ofDetector(await trainDetector({ ...options, texts }));
    },
  },
  {
    name: 'serve',
    argument: '',
    help: 'Answer POST /analyze over HTTP, with a page to paste a text into',
    schemas: [serveSchema],
    async run(options) {
      const { url, close } = await (await import('../commands/serve/serve.js')).serve(options as { model: string[] });
      for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, close);
      return commandOutput({ url }, `Listening on ${url}. Stop with Ctrl-C.`);
    },
  },
  {
    name: 'devices',
    argument: '',
    help: 'Check each device against the CPU, and measure its speed',
    schemas: [devicesSchema],
    run: async (options) => ofDevices(await (await import('../commands/devices/devices.js')).devices(options)),
  },
];
