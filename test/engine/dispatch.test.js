// WebGPU's bound on a dispatch, with the CPU doing the work. `npm run check` reads the real provider's dispatches.
import test from 'ava';
import { GPU_BATCHES, openDevice } from '../../dist/engine/device.js';
import { largestDispatch, MOST_WORKGROUPS, requireBoundedDispatches } from '../../dist/engine/dispatch.js';
import { layerNorm } from '../../dist/engine/ops.js';
import { tf } from '../../dist/engine/tfjs.js';
import { trace } from '../../dist/engine/trace.js';
import { assertOversizedWork } from '../support/device-suite.js';

tf.enableProdMode();

test.serial('a dispatch is counted for each operator whose shader does not check its row', async (t) => {
  const countOf = async (apply, length = 32) => {
    const inputs = {
      x: { dtype: 'float32', shape: ['batch', 3, 'length'] },
      gain: { dtype: 'float32', shape: ['length'] },
    };
    const graph = await trace({ inputs, constants: {}, apply: ({ x, gain }) => ({ y: apply(x, gain) }) });
    return largestDispatch(graph, { x: { shape: [500, 3, length] }, gain: { shape: [length] } });
  };
  t.is(await countOf((x) => tf.softmax(x)), 1500);
  t.is(await countOf((x) => tf.topk(x, 2).values), 1500);
  t.is(await countOf((x, gain) => layerNorm(tf.reshape(x, [-1, gain.size]), gain, gain, 1e-5)), 1500);
  t.is(await countOf((x) => tf.matMul(x, x, false, true)), 500);
  t.is(await countOf((x) => tf.sum(x, 0)), 96);
  t.is(await countOf((x) => tf.max(x, 2)), 1500);
  t.is(await countOf((x) => tf.max(x, 2), 31), 0);
  t.is(await countOf((x) => tf.exp(x)), 0);
});

test.serial('a GPU’s batches shrink to just within the bound, and the results stay', async (t) => {
  const cpu = await openDevice('cpu', 1);
  const open = (dispatches) => ({
    ...cpu,
    ...GPU_BATCHES,
    name: 'webgpu',
    async compile(computation) {
      const [graph, program] = [await trace(computation), await cpu.compile(computation)];
      const run = async (inputs) => {
        requireBoundedDispatches(graph, inputs);
        dispatches.push(largestDispatch(graph, inputs));
        return program.run(inputs);
      };
      return { ...program, run };
    },
  });
  await assertOversizedWork(t, async (work, name) => {
    const dispatches = [];
    const found = await work(open(dispatches));
    const largest = Math.max(...dispatches);
    t.true(largest <= MOST_WORKGROUPS && largest > 0.95 * MOST_WORKGROUPS, `${name}: ${largest}`);
    return found;
  });
});
