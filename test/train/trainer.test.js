import { join } from 'node:path';
import test from 'ava';
import { openDevice } from '../../dist/engine/device.js';
import { tf } from '../../dist/engine/tfjs.js';
import { trace } from '../../dist/engine/trace.js';
import { indexSafetensors, readTensors } from '../../dist/io/safetensors.js';
import { openCheckpoint } from '../../dist/model/checkpoint.js';
import { DropoutMasks } from '../../dist/train/dropout.js';
import { lossAndGradients, lossBatch, lossInputs } from '../../dist/train/gradients.js';
import { classWeightsOf, DEFAULT_RECIPE } from '../../dist/train/recipe.js';
import { Schedule } from '../../dist/train/schedule.js';
import { Trainer } from '../../dist/train/trainer.js';
import { fixture, ROOT, TINY_BERT } from '../support/files.js';
import { assertClose } from '../support/numbers.js';

tf.enableProdMode();
const reference = fixture('training.json');
const pytorch = await readTensors(await indexSafetensors(join(ROOT, 'test/fixtures/training.safetensors')));
const batches = reference.batches.map((batch) => batch.map(({ ids, label }) => ({ ids: Int32Array.from(ids), label })));
const RECIPE = { ...DEFAULT_RECIPE, ...reference.recipe, batchSize: 4, classWeights: 'balanced' };
const device = await openDevice('cpu', 1);
const checkpoint = await openCheckpoint(TINY_BERT, () => {});
const { spec } = checkpoint;
const loadWeights = async () => (await checkpoint.openWeights()).load();

function assertEqualsPyTorch(t, prefix, tensors, tolerance) {
  t.is(Object.keys(tensors).length, Object.keys(pytorch).filter((name) => name.startsWith(prefix)).length);
  for (const [name, { data }] of Object.entries(tensors)) {
    const expected = pytorch[`${prefix}/${name}`].data;
    assertClose(t, data.subarray(0, expected.length), expected, tolerance, name);
  }
}

function gradientComputation(weights, { trained = Object.keys(weights), masks, ownSpec = spec } = {}) {
  return {
    inputs: { ...lossInputs(ownSpec, 3), ...masks?.inputs },
    constants: { ...weights, ...masks?.sequences },
    apply: (inputs, held) => lossAndGradients(ownSpec, trained, inputs, held, masks?.forPass(inputs, held)).gradients,
  };
}

async function tenSteps(recipe, usesDropout = false) {
  const weights = await loadWeights();
  const trainer = new Trainer(device, spec, weights, batches.flat(), recipe);
  const results = [];
  for (const [step, { learningRate }] of reference.steps.entries()) {
    results.push(await trainer.step({ step, examples: batches[step % 3], learningRate, usesDropout }));
  }
  return { weights, results };
}

test('every gradient equals PyTorch’s at three batch shapes, from one program', async (t) => {
  const program = await device.compile(gradientComputation(await loadWeights()));
  const classWeights = classWeightsOf(batches.flat(), 3, RECIPE);
  for (const [index, batch] of batches.entries()) {
    const total = batch.reduce((sum, { label }) => sum + classWeights[label], 0);
    assertEqualsPyTorch(
      t,
      `gradient${index}`,
      await program.run(lossBatch(spec, batch, 3, (label) => classWeights[label] / total)),
      1e-5,
    );
  }
});

for (const [how, change] of Object.entries({
  'as one graph': {},
  'by accumulation': { batchSize: 1, accumulate: 4 },
})) {
  test(`ten optimiser steps ${how} equal PyTorch’s`, async (t) => {
    const { weights, results } = await tenSteps({ ...RECIPE, ...change });
    for (const name of ['loss', 'gradientNorm']) {
      assertClose(
        t,
        results.map((result) => result[name]),
        reference.steps.map((step) => step[name]),
        1e-4,
        name,
      );
    }
    assertEqualsPyTorch(t, 'trained', weights, 1e-4);
  });
}

test('the learning rate follows Hugging Face’s schedule', (t) => {
  const schedule = new Schedule(batches.flat(), { ...RECIPE, batchSize: 5, epochs: 5 });
  assertClose(
    t,
    reference.steps.map((_, step) => schedule.learningRateAt(step)),
    reference.steps.map(({ learningRate }) => learningRate),
    1e-15,
  );
});

test('a single step is not spent on warm-up', (t) => {
  t.is(new Schedule(batches.flat(), { ...RECIPE, batchSize: 64, epochs: 1 }).learningRateAt(0), RECIPE.learningRate);
});

test('each epoch has every example once, in a new order, and ends with an evaluation', (t) => {
  const examples = Array.from({ length: 21 }, (_, label) => ({ label }));
  const schedule = new Schedule(examples, { ...RECIPE, batchSize: 2, accumulate: 2, epochs: 2 });
  const [first, second] = [0, 6].map((start) =>
    [0, 1, 2, 3, 4, 5].flatMap((step) => schedule.examplesAt(start + step)),
  );
  t.notDeepEqual(first, second);
  for (const epoch of [first, second])
    t.deepEqual(
      epoch.toSorted((a, b) => a.label - b.label),
      examples,
    );
  t.deepEqual(
    [...new Array(schedule.steps).keys()].filter((step) => schedule.evaluatesAfter(step)),
    [2, 5, 8, 11],
  );
});

test('frozen layers keep their weights, and cost no backward work', async (t) => {
  const [before, { weights }] = [await loadWeights(), await tenSteps({ ...RECIPE, freeze: 2, clip: 0 })];
  const changed = Object.keys(weights).filter((name) =>
    weights[name].data.some((value, index) => value !== before[name].data[index]),
  );
  t.deepEqual([...new Set(changed.map((name) => /^(encoder\.layer\.\d|\w+)/.exec(name)[0]))].sort(), [
    'classifier',
    'encoder.layer.2',
    'pooler',
  ]);
  const products = async (trained) =>
    (await trace(gradientComputation(before, { trained }))).nodes.filter(({ operator }) => operator === 'Gemm').length;
  // Each block has six dense layers, each with two products in the backward pass.
  t.true((await products(Object.keys(before))) - (await products(changed)) >= 2 * 6 * 2);
});

test('dropout masks differ by step, pass and site, repeat for the same ones, and keep the mean', async (t) => {
  const size = 20_000;
  const masksAt = async (step, pass, seed = 0) => {
    const masks = new DropoutMasks(spec, { dropout: 0.25, seed }, { tokens: size, length: 1 });
    const apply = (inputs, held) => {
      const dropout = masks.forPass(inputs, held);
      return { first: dropout(inputs.x, 0.1), second: dropout(inputs.x, 0.1) };
    };
    const program = await device.compile({
      inputs: { x: { dtype: 'float32', shape: ['size'] }, ...masks.inputs },
      constants: masks.sequences,
      apply,
    });
    return program.run({ x: { shape: [size], data: new Float32Array(size).fill(1) }, ...masks.startsAt(step, pass) });
  };
  const { first, second } = await masksAt(3, 0);
  t.deepEqual((await masksAt(3, 0)).first, first);
  assertClose(t, [first.data.reduce((sum, value) => sum + value) / size], [1], 0.02);
  for (const other of [
    second,
    (await masksAt(4, 0)).first,
    (await masksAt(3, 1)).first,
    (await masksAt(3, 0, 1)).first,
  ]) {
    const bothDropped = first.data.filter((value, index) => value === 0 && other.data[index] === 0).length / size;
    assertClose(t, [bothDropped], [0.25 ** 2], 0.01);
  }
});

test('training with dropout is repeatable, and differs from training without', async (t) => {
  const [once, again] = [await tenSteps(RECIPE, true), await tenSteps(RECIPE, true)];
  t.deepEqual(once, again);
  t.true(Math.abs(once.results[0].loss - reference.steps[0].loss) > 1e-3);
});

for (const activation of ['gelu', 'geluTanh', 'relu']) {
  test(`gradients with dropout and ${activation} equal those of the plain definitions`, async (t) => {
    const masks = new DropoutMasks(spec, { dropout: 0.2, seed: 0 }, { tokens: 100, length: 25 });
    const computation = gradientComputation(await loadWeights(), {
      masks,
      ownSpec: { ...spec, feedForward: { ...spec.feedForward, activation } },
    });
    const inputs = { ...lossBatch(spec, batches[1], 3, () => 0.25), ...masks.startsAt(0, 0) };
    const traced = await (await device.compile(computation)).run(inputs);
    const eager = (tensors) =>
      Object.fromEntries(Object.entries(tensors).map(([name, { data, shape }]) => [name, tf.tensor(data, shape)]));
    for (const [name, gradient] of Object.entries(computation.apply(eager(inputs), eager(computation.constants)))) {
      assertClose(t, traced[name].data, gradient.dataSync(), 1e-5, name);
    }
  });
}
