// Runs a whole finetune, sweep, explain and intervene on a device and then on the CPU, and compares their results and times.
// Usage: node bench/gpu/commands.js [TEXTS [DEVICE...]]. The texts need labels, and the devices are "auto cpu" unless named.
// The model is a BERT of random weights, so nothing is downloaded. Without a GPU's hardware it has one narrow block.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { positionsByKey, range } from '../../dist/core/arrays.js';
import { packageFile } from '../../dist/core/package.js';
import { probe } from '../../dist/devices/probe.js';
import { openRun } from '../../dist/index.js';
import { writeSafetensors } from '../../dist/io/safetensors.js';
import { bert } from '../../dist/model/families/bert.js';
import { storedTensors } from '../../dist/model/files/layout.js';
import { weightsOf } from '../../dist/model/parts.js';
import { randomWeights } from '../../dist/model/random-weights.js';
import { largestDifference, threads } from './stages.js';

const CLI = fileURLToPath(packageFile('dist/cli/main.js'));
const [given, ...named] = process.argv.slice(2);
const texts = given ? resolve(given) : fileURLToPath(packageFile('examples/two-topics.csv'));
const devices = named.length > 0 ? named : ['auto', 'cpu'];
const { isHardware } = await probe({ name: devices[0] === 'auto' ? 'webgpu' : devices[0], threads, withSpeeds: false });
const NARROW = { num_hidden_layers: 1, hidden_size: 24, intermediate_size: 48 };
const SIZES = isHardware
  ? { config: {}, trained: 200, tokens: 128, swept: 100, explained: 20, steered: 30 }
  : { config: NARROW, trained: 40, tokens: 16, swept: 20, explained: 1, steered: 20 };

const folder = mkdtempSync(join(tmpdir(), 'bettiscope-commands-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
process.chdir(folder);

/** Its vocabulary is the texts' commonest words, so that a text has about as many tokens as with BERT's own. */
async function writeModel(path) {
  const [spec, heads] = [bert.config.parse(SIZES.config), { hasPooler: true, classes: ['first', 'second'] }];
  const words = [
    ...positionsByKey(
      readFileSync(texts, 'utf8')
        .toLowerCase()
        .match(/[a-z\d]+|[!-~]/g),
    ),
  ]
    .sort((a, b) => b[1].length - a[1].length)
    .map(([word]) => word);
  const tokens = ['[PAD]', '[UNK]', '[CLS]', '[SEP]', '[MASK]', ...words];
  mkdirSync(path);
  writeFileSync(join(path, 'config.json'), JSON.stringify({ model_type: 'bert', ...SIZES.config }));
  writeFileSync(join(path, 'vocab.txt'), tokens.slice(0, spec.vocabulary).join('\n'));
  const stored = storedTensors(bert, spec, weightsOf(spec, heads), randomWeights(spec, heads, 0));
  await writeSafetensors(join(path, 'model.safetensors'), stored);
}

/** Passes on the command's notes with their times, which show where the time goes. */
async function timed(args) {
  const started = performance.now();
  const seconds = () => (performance.now() - started) / 1000;
  const child = spawn(process.execPath, [...process.execArgv, CLI, ...args, '--json']);
  createInterface(child.stderr).on('line', (line) => console.error(`${seconds().toFixed(1).padStart(7)} s  ${line}`));
  const [output, [status]] = await Promise.all([text(child.stdout), once(child, 'close')]);
  if (status !== 0) throw new Error(`${args.join(' ')} ended with status ${status}.`);
  return { result: JSON.parse(output), seconds: seconds() };
}

// Rounding grows from step to step of a training, so only its first steps are compared, and later commands share one model.
const model = `tuned-${devices[0]}`;
const COMMANDS = {
  finetune: {
    args: (device) =>
      `--model base --sample ${SIZES.trained} --max-tokens ${SIZES.tokens} --epochs 2 --out tuned-${device}`,
    numbersOf: ({ history }) => history.losses.slice(0, 5),
  },
  sweep: {
    args: (device) => `--model ${model} --sample ${SIZES.swept} --out run-${device}`,
    async numbersOf(_, device) {
      const run = await openRun(`run-${device}`);
      const layers = await Promise.all((await run.analysis()).layers.map(({ layer }) => run.states(layer)));
      return layers.flatMap(({ data }) => Array.from(data));
    },
  },
  explain: {
    args: (device) => `--model ${model} --sample ${SIZES.explained} --out why-${device}`,
    numbersOf: ({ explanations }) => explanations.flatMap(({ players }) => players.map(({ shap }) => shap)),
  },
  intervene: {
    input: (device) => `run-${device}`,
    args: () => `--sample ${SIZES.steered}`,
    numbersOf: ({ layers }) => layers.flatMap(({ steered, erased }) => [steered.marginChange, erased.marginChange]),
  },
};
const TOLERANCE = 1e-3;

await writeModel('base');
console.log(JSON.stringify(SIZES));
for (const [command, { input = () => texts, args, numbersOf }] of Object.entries(COMMANDS)) {
  const runs = [];
  for (const device of devices) {
    const { result, seconds } = await timed([command, input(device), ...args(device).split(' '), '--device', device]);
    runs.push({ seconds, numbers: await numbersOf(result, device) });
  }
  const times = range(devices.length).map((place) => `${devices[place]} ${runs[place].seconds.toFixed(1)} s`);
  const difference = largestDifference(runs[0].numbers, runs.at(-1).numbers);
  const verdict = `${difference <= TOLERANCE ? 'agrees' : 'WRONG'}, off by ${difference.toPrecision(2)}; `;
  console.log(`${command}: ${runs.length > 1 ? verdict : ''}${times.join(', ')}`);
  if (!(difference <= TOLERANCE)) process.exitCode = 3;
}
