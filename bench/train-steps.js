// Times training steps on random tokens, as peers/train.py does: train-steps.js BATCH LENGTH STEPS DROPOUT THREADS [MODEL]
import { range } from '../dist/core/arrays.js';
import { seededRandom } from '../dist/core/random.js';
import { openDevice } from '../dist/engine/device.js';
import { openCheckpoint } from '../dist/model/checkpoint.js';
import { initialWeights } from '../dist/train/initial-weights.js';
import { DEFAULT_RECIPE } from '../dist/train/recipe.js';
import { Trainer } from '../dist/train/trainer.js';

const [batchSize, length, steps, dropout, threads] = process.argv.slice(2, 7).map(Number);
const { spec, openWeights } = await openCheckpoint(process.argv[7] ?? 'google-bert/bert-base-uncased', () => {});
const random = seededRandom(0, 'tokens');
const batch = () =>
  range(batchSize).map((row) => ({
    ids: new Int32Array(length).map(() => random() * spec.vocabulary),
    label: row % 2,
  }));
const weights = await initialWeights(spec, await openWeights(), ['a', 'b'], 0);
const trainer = new Trainer(await openDevice('cpu', threads), spec, weights, batch(), {
  ...DEFAULT_RECIPE,
  batchSize,
  dropout,
});

const seconds = [];
const residentBytes = [];
for (const step of range(steps)) {
  const started = performance.now();
  await trainer.step({ step, examples: batch(), learningRate: 2e-5, usesDropout: dropout > 0 });
  seconds.push((performance.now() - started) / 1000);
  residentBytes.push(process.memoryUsage.rss());
}
console.log(JSON.stringify({ seconds, residentBytes }));
