// An epoch on 64 abstracts at up to 512 tokens, beside PyTorch on the same batches, padded.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from '../dist/core/arrays.js';
import { openDevice } from '../dist/engine/device.js';
import { readTexts } from '../dist/index.js';
import { openCheckpoint } from '../dist/model/checkpoint.js';
import { initialWeights } from '../dist/train/initial-weights.js';
import { DEFAULT_RECIPE } from '../dist/train/recipe.js';
import { Schedule } from '../dist/train/schedule.js';
import { Trainer } from '../dist/train/trainer.js';
import { dataFile, here, measure, PYTHON, scratch, THREADS, target } from './support.js';

const checkpoint = await openCheckpoint('google-bert/bert-base-uncased', () => {});
const texts = (await readTexts(dataFile('texts/abstracts.csv'))).slice(0, 64);
const examples = texts.map((text, row) => ({ ...checkpoint.tokenizer.tokenize(text.text, 512), label: row % 2 }));
const recipe = { ...DEFAULT_RECIPE, epochs: 1 };
const schedule = new Schedule(examples, recipe);
const batches = range(schedule.steps).map((step) => schedule.examplesAt(step));

const file = join(scratch, 'batches.json');
writeFileSync(file, JSON.stringify(batches.map((batch) => batch.map(({ ids }) => [...ids]))));
const peer = measure(PYTHON, [here('peers/train.py'), file, '0', String(THREADS)]);
const theirs = JSON.parse(peer.stdout).seconds.reduce((total, seconds) => total + seconds);

const weights = await initialWeights(checkpoint.spec, await checkpoint.openWeights(), ['a', 'b'], 0);
const started = performance.now();
const trainer = new Trainer(await openDevice('cpu', THREADS), checkpoint.spec, weights, examples, recipe);
for (const [step, batch] of batches.entries())
  await trainer.step({ step, examples: batch, learningRate: 2e-5, usesDropout: false });
const seconds = (performance.now() - started) / 1000;
console.log(`Bettiscope, with tracing: ${seconds.toFixed(1)} s; PyTorch's steps: ${theirs.toFixed(1)} s`);
target('Time over PyTorch’s', seconds / theirs, 0.75);
