// Redraws docs/figures, and prints every measured figure of the manual: manual.js [examples|study|speed|accuracy]...
// With KEEP=FOLDER the runs stay there, so that an interrupted part resumes.
import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { dataFile, here, scratch } from './support.js';

const cwd = process.env.KEEP ?? scratch;
const RING = '--span-column month --cycle-column month --within template';
const NUMBERS = '--span-column number --label-column number --label-kind numbers --within template';
const SENTIMENT = 'distilbert/distilbert-base-uncased-finetuned-sst-2-english';

/** The commands stand as the manual has them, so their files are copied to where they run. */
function run(files, commands, figures) {
  mkdirSync(cwd, { recursive: true });
  for (const [name, source] of files) copyFileSync(source, join(cwd, name));
  for (const command of commands) {
    console.log(`\n$ bettiscope ${command}`);
    const started = performance.now();
    const args = [here('../dist/cli/main.js'), ...command.split(' '), '--quiet'];
    execFileSync(process.execPath, args, { cwd, stdio: 'inherit' });
    console.log(`${Math.round((performance.now() - started) / 1000)} s`);
  }
  for (const [name, [folder, own = name]] of Object.entries(figures))
    copyFileSync(join(cwd, 'runs', folder, 'figures', `${own}.svg`), here(`../docs/figures/${name}.svg`));
}

const examples = () =>
  run(
    ['months', 'next-month-masked', 'numbers', 'reviews', 'statements'].map((name) => [
      `${name}.csv`,
      here(`../examples/${name}.csv`),
    ]),
    [
      `sweep months.csv ${RING} --out runs/ring`,
      `sweep next-month-masked.csv ${RING} --out runs/months`,
      'intervene runs/months',
      `sweep numbers.csv --model openai-community/gpt2 ${NUMBERS} --out runs/numbers`,
      `sweep reviews.csv --model ${SENTIMENT} --out runs/reviews`,
      'intervene runs/reviews',
      'sweep statements.csv --model openai-community/gpt2 --transfer-column form --out runs/statements',
    ],
    {
      ring: ['ring'],
      gap: ['ring'],
      steering: ['months', 'intervene-month-ring'],
      spectrum: ['numbers'],
      'period-10': ['numbers'],
    },
  );

const study = () =>
  run(
    [['abstracts.csv', dataFile('texts/abstracts.csv')]],
    [
      'finetune abstracts.csv --sample 600 --max-tokens 128 --epochs 2 --keep-checkpoints 7 --out models/abstracts',
      'sweep abstracts.csv --model models/abstracts --all-tests --out runs/tuned',
      'sweep --like runs/tuned --out runs/base',
      'compare runs/base runs/tuned --out runs/comparison',
      'intervene runs/tuned',
      'sweep abstracts.csv --model models/abstracts --checkpoints --out runs/training',
    ],
    {
      probe: ['comparison'],
      'between-classes': ['comparison'],
      'base-map': ['base', 'layer-12-map'],
      'tuned-map': ['tuned', 'layer-12-map'],
      'layer-12-loops': ['base'],
      'held-and-used': ['tuned', 'intervene-label'],
      'steps-cluster-gap': ['training'],
    },
  );

/** A benchmark that misses a target still gives its figures, so the others go on. */
const benchmarks = (names) => () => {
  for (const name of names.split(' ')) {
    console.log(`\n$ node bench/${name}.js`);
    if (spawnSync(process.execPath, [here(`${name}.js`)], { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
  }
};

const PARTS = {
  examples,
  study,
  speed: benchmarks('stages extract train explain homology rips intervene steering all python'),
  accuracy: benchmarks('rings study shapley claims use sentences detector controls'),
};
const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (asked.some((name) => !PARTS[name])) throw new Error(`Name some of ${Object.keys(PARTS).join(', ')}.`);
for (const name of asked) PARTS[name]();
