// What must hold on every device, against PyTorch's stored results and against the CPU.

import { join } from 'node:path';
import test from 'ava';
import { persistenceOn } from '../../dist/commands/homology/on-device.js';
import { range } from '../../dist/core/arrays.js';
import { matrixFromRows, squaredDistances } from '../../dist/core/matrix.js';
import { arithmeticOn } from '../../dist/devices/arithmetic.js';
import { openDevice } from '../../dist/engine/device.js';
import { createExtractor } from '../../dist/extract/extractor.js';
import { persistence } from '../../dist/index.js';
import { indexSafetensors, readTensors } from '../../dist/io/safetensors.js';
import { openCheckpoint } from '../../dist/model/checkpoint.js';
import { bert } from '../../dist/model/families/bert.js';
import { randomWeights } from '../../dist/model/random-weights.js';
import { reducePoints } from '../../dist/reduce/reduce.js';
import { bottleneck } from '../../dist/topology/measures/bottleneck.js';
import { DEFAULT_RECIPE } from '../../dist/train/recipe.js';
import { Trainer } from '../../dist/train/trainer.js';
import { noisySphere } from './clouds.js';
import { assertFamilyGradients, assertFamilyStates, tokensOf } from './families.js';
import { fixture, ROOT, TINY_BERT } from './files.js';
import { assertInterventions } from './interventions.js';
import { assertClose, gaussianCloud, rotatedInto } from './numbers.js';

const checkpoint = await openCheckpoint(TINY_BERT, () => {});
const reference = fixture('training.json');
const batches = reference.batches.map((batch) => batch.map(({ ids, label }) => ({ ids: Int32Array.from(ids), label })));

export async function trainSteps(device, steps, { usesDropout = false, ...change } = {}) {
  const recipe = { ...DEFAULT_RECIPE, ...reference.recipe, batchSize: 4, classWeights: 'balanced', ...change };
  const weights = await (await checkpoint.openWeights()).load();
  const trainer = new Trainer(device, checkpoint.spec, weights, batches.flat(), recipe);
  const losses = [];
  for (const [step, { learningRate }] of reference.steps.slice(0, steps).entries())
    losses.push((await trainer.step({ step, examples: batches[step % 3], learningRate, usesDropout })).loss);
  await trainer.fetch();
  await trainer.dispose();
  return { weights, losses };
}

export async function assertTenSteps(t, device, change) {
  const pytorch = await readTensors(await indexSafetensors(join(ROOT, 'test/fixtures/training.safetensors')));
  const { weights, losses } = await trainSteps(device, 10, change);
  assertClose(
    t,
    losses,
    reference.steps.map(({ loss }) => loss),
    1e-4,
    'losses',
  );
  for (const [name, { data }] of Object.entries(weights)) {
    const expected = pytorch[`trained/${name}`].data;
    assertClose(t, data.subarray(0, expected.length), expected, 1e-4, name);
  }
}

export async function assertStates(t, device, pooling) {
  const cases = fixture('tiny-bert.json').cases.slice(0, 7);
  const extractor = await createExtractor(device, checkpoint.spec, await checkpoint.openWeights(), pooling);
  const found = await extractor.run(cases.map(tokensOf)).finally(extractor.dispose);
  for (const depth of [0, 1, 2, 3])
    assertClose(
      t,
      found[`0${depth}`].data,
      cases.flatMap((each) => each[pooling][depth]),
      1e-4,
      `layer ${depth}`,
    );
  assertClose(
    t,
    found.logits.data,
    cases.flatMap(({ logits }) => logits),
    1e-4,
    'logits',
  );
}

const MANY_HEADS = bert.config.parse({
  hidden_size: 24,
  num_attention_heads: 12,
  intermediate_size: 8,
  num_hidden_layers: 2,
  vocab_size: 200,
  initializer_range: 0.1,
});
const manyTexts = range(190).map((text) => ({
  ids: Int32Array.from(range(32), (place) => (text * (place + 1) + place) % 200),
}));
const manyWeights = () => randomWeights(MANY_HEADS, { hasPooler: true, classes: ['a', 'b'] }, 0);

/** Each is within a GPU's batch, but has more than 65,535 rows for one operator. */
const OVERSIZED_WORK = {
  async extraction(device) {
    const extractor = await createExtractor(device, MANY_HEADS, { load: manyWeights }, 'mean');
    return (await extractor.run(manyTexts).finally(extractor.dispose))['02'].data;
  },
  async training(device) {
    const examples = manyTexts.map(({ ids }, text) => ({ ids, label: text % 2 }));
    const trainer = new Trainer(device, MANY_HEADS, manyWeights(), examples, { ...DEFAULT_RECIPE, batchSize: 190 });
    const result = await trainer.step({ step: 0, examples, learningRate: 1e-4, usesDropout: false });
    await trainer.dispose();
    return Object.values(result);
  },
  async selection(device) {
    const points = { rows: 70_000, columns: 4, data: new Float64Array(280_000).map((_, at) => Math.sin(at)) };
    return (await arithmeticOn(device).extremes(points, 1, 1)).data;
  },
};

/** `run` does a piece of work on the device under test. */
export async function assertOversizedWork(t, run) {
  for (const [name, work] of Object.entries(OVERSIZED_WORK))
    assertClose(t, await run(work, name), await work(await openDevice('cpu', 1)), 1e-4, name);
}

const lattice = gaussianCloud(70, 4).map((point) => point.map((value) => Math.round(value)));
/** Clouds on which float32 cannot tell the order of simplices. */
const HARD_CLOUDS = {
  'Gaussian points': [gaussianCloud(70, 12)],
  'more points than one band takes': [gaussianCloud(2100, 3), { maxDim: 0 }],
  'a lattice with duplicates': [lattice],
  'that lattice, turned and cut off': [rotatedInto(20, lattice), { threshold: 2.1 }],
  'that lattice, off by less than float32 sees': [
    lattice.map((point, row) => point.map((value, axis) => value + 1e-8 * Math.sin(row + 70 * axis))),
  ],
  'a tiny cluster among far points': [
    [...gaussianCloud(30, 3).map((point) => point.map((value) => 1e-12 * value)), ...gaussianCloud(25, 3, 1)],
  ],
  'a sphere': [noisySphere(60, 3, 0)],
  'two points': [[[0], [1]]],
};

/** `open` gives the device. */
export function deviceSuite(name, open) {
  test.serial(`${name}: states equal PyTorch’s`, async (t) => {
    for (const pooling of ['cls', 'mean']) await assertStates(t, await open(), pooling);
    // These have every kind of block between them.
    for (const family of ['roberta', 'mpnet', 'modernbert', 'gpt2', 'gpt_neox', 'llama', 'qwen3'])
      await assertFamilyStates(t, await open(), family);
  });

  test.serial(`${name}: logits under interventions equal PyTorch’s`, async (t) => {
    for (const family of ['mpnet', 'llama']) await assertInterventions(t, await open(), family);
  });

  test.serial(`${name}: gradients of rotary, gated and bucketed blocks equal PyTorch’s`, async (t) => {
    for (const family of ['modernbert', 'mpnet']) await assertFamilyGradients(t, await open(), family);
  });

  test.serial(`${name}: ten training steps equal PyTorch’s, as one graph and by accumulation`, async (t) => {
    for (const change of [{}, { batchSize: 2, accumulate: 2 }]) await assertTenSteps(t, await open(), change);
  });

  test.serial(`${name}: training with dropout follows the CPU’s`, async (t) => {
    const [found, expected] = [
      await trainSteps(await open(), 3, { usesDropout: true }),
      await trainSteps(await openDevice('cpu', 1), 3, { usesDropout: true }),
    ];
    assertClose(t, found.losses, expected.losses, 1e-4);
  });

  test.serial(`${name}: every reducer keeps the distances that it keeps on the CPU`, async (t) => {
    const heavy = arithmeticOn(await open());
    for (const count of [6, 30, 90]) {
      const rows = gaussianCloud(count, 40).map((point) =>
        point.map((value, axis) => Math.fround(5 + value * 0.85 ** axis)),
      );
      const points = matrixFromRows([...rows, rows[0]]);
      for (const change of [
        {},
        { iterations: 0 },
        { method: 'pca' },
        { method: 'top-bottom' },
        { method: 'top-bottom-columns' },
      ]) {
        const settings = { method: 'subspace', dims: 9, iterations: 2, seed: 0, ...change };
        const [found, expected] = [await reducePoints(points, settings, heavy), await reducePoints(points, settings)];
        const [ours, theirs] = [found, expected].map((reduced) => squaredDistances(reduced.points).data.map(Math.sqrt));
        assertClose(t, ours, theirs, 1e-4, settings.method);
        t.is(ours[count], 0);
        if (settings.method === 'top-bottom') t.deepEqual(found, expected);
      }
    }
  });

  for (const complex of ['rips', 'alpha']) {
    test.serial(`${name}: ${complex} on its distances gives the CPU’s diagrams`, async (t) => {
      const device = await open();
      for (const [cloud, [points, change]] of Object.entries(HARD_CLOUDS)) {
        const options = { complex, maxDim: 2, threads: 2, ...change };
        const [found, expected] = [await persistenceOn(device, points, options), persistence(points, options)];
        for (const [dimension, bars] of found.diagrams.entries())
          t.true(bottleneck(bars, expected.diagrams[dimension]).distance <= 1e-4 * expected.scale, cloud);
        assertClose(t, [found.scale / expected.scale], [1], 1e-6, cloud);
      }
    });
  }
}
