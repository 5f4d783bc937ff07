// The code of the GPU devices, on stand-ins that need no driver. `npm run check` runs the same suite on the real ones.
import test from 'ava';
import { persistenceOn } from '../../dist/commands/homology/on-device.js';
import { couldGain } from '../../dist/devices/choose.js';
import { distanceWork } from '../../dist/devices/distances.js';
import { CPU_BATCHES, openDevice } from '../../dist/engine/device.js';
import { eagerRunner } from '../../dist/engine/eager.js';
import { hostRunner } from '../../dist/engine/onnx/host.js';
import { tf } from '../../dist/engine/tfjs.js';
import { persistence } from '../../dist/index.js';
import { bert } from '../../dist/model/families/bert.js';
import { randomWeights } from '../../dist/model/random-weights.js';
import { DEFAULT_RECIPE } from '../../dist/train/recipe.js';
import { Trainer } from '../../dist/train/trainer.js';
import { assertStates, assertTenSteps, deviceSuite } from '../support/device-suite.js';
import { assertClose, gaussianCloud } from '../support/numbers.js';

tf.enableProdMode();
const deviceOf = (runner) => ({ name: 'stand-in', ...CPU_BATCHES, ...runner });

deviceSuite('CUDA’s path on the CPU', () => deviceOf(hostRunner('cpu', 1, false)));

test.serial('an eager backend trains with its own copies of the weights, and leaks no tensor', async (t) => {
  await tf.ready();
  const before = tf.memory().numTensors;
  await assertStates(t, deviceOf(eagerRunner('cpu')), 'cls');
  await assertTenSteps(t, deviceOf(eagerRunner('cpu')));
  t.is(tf.memory().numTensors, before);
});

/** A device that fails on any input of more than `most` numbers. */
async function cramped(most, message = 'Failed to allocate memory for requested buffer of size 123') {
  const device = await openDevice('cpu', 1);
  const compile = async (computation) => {
    const program = await device.compile(computation);
    const isTooLarge = (inputs) => Object.values(inputs).some(({ data }) => data.length > most);
    return {
      ...program,
      run: (inputs) => (isTooLarge(inputs) ? Promise.reject(new Error(message)) : program.run(inputs)),
    };
  };
  return { ...device, name: 'webgpu', compile };
}

test.serial('batches shrink until they fit, and the results stay', async (t) => {
  const device = await cramped(60);
  await assertStates(t, device, 'mean');
  await assertTenSteps(t, device);
  t.true(device.batchTokens < 120 && device.passTokens < 120);
  const points = gaussianCloud(40, 5).map((point) => point.map((value) => Math.round(4 * value)));
  const options = { complex: 'alpha', maxDim: 2 };
  t.deepEqual(
    (await persistenceOn(await cramped(50), points, options)).diagrams,
    persistence(points, options).diagrams,
  );
});

test.serial('weights that are updated in bundles leave the moments that a checkpoint of the CPU has', async (t) => {
  const spec = bert.config.parse({ hidden_size: 24, intermediate_size: 8, num_hidden_layers: 2, vocab_size: 20 });
  const examples = [0, 1].map((label) => ({ ids: Int32Array.of(1, 2 + label, 7), label }));
  const plan = (step) => ({ step, examples, learningRate: 1e-3, usesDropout: false });
  const trainers = [await openDevice('cpu', 1), await cramped(Infinity)].map(
    (device) =>
      new Trainer(
        device,
        spec,
        randomWeights(spec, { hasPooler: true, classes: ['a', 'b'] }, 0),
        examples,
        DEFAULT_RECIPE,
      ),
  );
  const [plain, bundled] = trainers;
  await plain.step(plan(0));
  for (const [name, { data }] of Object.entries(plain.state)) bundled.state[name].data.set(data);
  for (const trainer of trainers) await trainer.step(plan(1)).finally(trainer.dispose.bind(trainer));
  for (const [name, { data }] of Object.entries(plain.state))
    assertClose(t, bundled.state[name].data, data, 1e-6, name);
});

test('only a large and wide cloud could gain from a GPU', (t) => {
  t.deepEqual(
    [50, 4096].map((columns) => couldGain(distanceWork({ rows: 8000, columns }), 16)),
    [false, true],
  );
});

test.serial('memory that even one text exceeds is named, and other faults are not retried', async (t) => {
  for (const work of [(device) => assertStates(t, device, 'cls'), (device) => assertTenSteps(t, device)]) {
    await t.throwsAsync(work(await cramped(2)), {
      name: 'UserError',
      message: /webgpu ran out of memory.*--device cpu/,
    });
    await t.throwsAsync(work(await cramped(2, 'The shader is wrong')), { message: 'The shader is wrong' });
  }
});
