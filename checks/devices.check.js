// BETTISCOPE_DEVICES lists the devices to check. Each must work: none is skipped.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mock } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import { sizeOf } from '../dist/core/tensor.js';
import { arithmeticOn } from '../dist/devices/arithmetic.js';
import { inFittingBatches } from '../dist/engine/batching.js';
import { CPU_BATCHES, GPU_BATCHES, openDevice } from '../dist/engine/device.js';
import { webgpuRunner } from '../dist/engine/onnx/webgpu.js';
import { linear } from '../dist/engine/ops.js';
import { tf } from '../dist/engine/tfjs.js';
import { devices, explain, extract, finetune, openRun, predict, sweep } from '../dist/index.js';
import { assertOversizedWork, assertStates, deviceSuite, trainSteps } from '../test/support/device-suite.js';
import { bettiscope, fixture, readJson, SAMPLE, scratch, scratchFile, TINY_BERT } from '../test/support/files.js';
import { assertClose, gaussianCloud } from '../test/support/numbers.js';
import { NO_DRAWS } from '../test/support/runs.js';
import { EASY_TRAINING, easyTexts } from '../test/support/training.js';
import { resultOf } from './support.js';

const DEVICES = (process.env.BETTISCOPE_DEVICES ?? 'webgpu,tensorflow').split(',');
const valuesOf = ({ explanations }) => explanations.flatMap(({ players }) => players.map(({ shap }) => shap));

for (const device of DEVICES) {
  // With a GPU's batch sizes, whatever the adapter.
  deviceSuite(device, () => openDevice(device, 2));

  test.serial(`${device}: Shapley values equal PyTorch’s by brute force`, async (t) => {
    const { text, shap } = fixture('explanations.json').sentence;
    assertClose(t, valuesOf(await explain({ text, by: 'sentence', model: TINY_BERT, device })), shap, 1e-4);
  });

  test.serial(
    `${device}: a sweep runs there but for its small diagrams, says so, and agrees with the CPU’s`,
    async (t) => {
      const options = { texts: SAMPLE, model: TINY_BERT, sample: 30, maxTokens: 16, dims: 4, maxDim: 2, ...NO_DRAWS };
      const [own, cpu] = [
        await sweep({ ...options, device, out: scratch(t) }),
        await sweep({ ...options, out: scratch(t) }),
      ];
      const { stages } = readJson(own.run, 'run.json');
      t.deepEqual(
        ['extract', 'reduce', 'homology'].map((stage) => stages[stage].facts.device),
        [device, device, 'cpu'],
      );
      const [found, expected] = [await openRun(own.run), await openRun(cpu.run)];
      for (const part of ['states', 'reduced'])
        assertClose(t, (await found[part]('03')).data, (await expected[part]('03')).data, 1e-3, part);
      const byDimension = { by: 'dimension', layer: '02', sample: 2, background: 2 };
      assertClose(
        t,
        valuesOf(await explain({ ...byDimension, run: own.run, device })),
        valuesOf(await explain({ ...byDimension, run: cpu.run })),
        1e-4,
      );
    },
  );

  test.serial(`${device}: the model that it trains and saves is the one that the CPU trains`, async (t) => {
    const options = { ...EASY_TRAINING, texts: easyTexts(45), epochs: 2, calibration: 'none' };
    const [own, cpu] = [
      await finetune({ ...options, device, out: scratch(t) }),
      await finetune({ ...options, out: scratch(t) }),
    ];
    t.deepEqual([own.device, own.bestStep], [device, cpu.bestStep]);
    const logitsOf = async (given) =>
      (await predict({ texts: easyTexts(6, 1), ...given })).predictions.flatMap(({ logits }) => logits);
    assertClose(t, await logitsOf({ model: own.model, device }), await logitsOf({ model: cpu.model }), 1e-3);
  });

  test.serial(`${device}: a short text through bert-base-uncased agrees with the CPU`, async (t) => {
    const texts = join(import.meta.dirname, 'one-text.csv');
    const runs = [
      await resultOf('extract', texts, '--device', device, '--out', scratch(t)),
      await extract({ texts, device: 'cpu', out: scratch(t) }),
    ];
    const [found, expected] = await Promise.all(
      runs.map(async ({ run }) => (await (await openRun(run)).states('12')).data),
    );
    t.log('largest difference', assertClose(t, found, expected, 1e-3));
  });
}

test.serial(
  'devices lists each one that was checked as usable, and auto takes none that is not hardware',
  async (t) => {
    const { devices: listed, automatic } = await devices();
    for (const { name, usable, difference, speeds } of listed.filter(({ name }) => DEVICES.includes(name)))
      t.true(usable && difference < 1e-4 && speeds.network > 0, name);
    t.true(automatic === 'cpu' || listed.find(({ name }) => name === automatic).isHardware);
  },
);

/** WebGPU, with ONNX Runtime's own record of every node that it has run. */
async function profiledDevice(t, batches) {
  const folder = scratch(t);
  let programs = 0;
  const profiling = {
    enableProfiling: true,
    get profileFilePrefix() {
      return join(folder, String(programs++));
    },
  };
  return {
    device: { name: 'webgpu', ...batches, ...(await webgpuRunner(2, profiling)) },
    profiledNodes: () =>
      readdirSync(folder)
        .flatMap((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')))
        .filter(({ cat, args }) => cat === 'Node' && args.provider)
        .map(({ args }) => args),
  };
}

if (DEVICES.includes('webgpu')) {
  test.serial('webgpu: no operator is given more rows than one dispatch holds', (t) =>
    assertOversizedWork(t, async (work, name) => {
      const { device, profiledNodes } = await profiledDevice(t, GPU_BATCHES);
      const found = await work(device);
      const rows = profiledNodes().flatMap(
        ({ op_name, input_type_shape: [{ float } = {}], output_type_shape: [output] }) => {
          if (/Softmax|TopK|LayerNorm/.test(op_name)) return sizeOf(float.slice(0, -1));
          return op_name.startsWith('Reduce') && sizeOf(float) >= 32 * sizeOf(output.float) ? sizeOf(output.float) : [];
        },
      );
      const most = Math.max(...rows);
      t.true(most > 60_000 && most <= 65_535, `${name}: ${most}`);
      return found;
    }),
  );

  test.serial(
    'webgpu: weights that are too many to copy, with a table of over 2 GiB, give the CPU’s result',
    async (t) => {
      const [rows, width] = [530_000, 1024];
      const ids = { shape: [3], data: Int32Array.of(0, 131_072, rows - 1) };
      const table = { shape: [rows, width], data: new Float32Array(rows * width) };
      for (const id of ids.data) table.data.set(gaussianCloud(1, width, id)[0], id * width);
      // This one uses up what a graph may copy, so the smaller one is sent, and transposed, by itself.
      const last = { shape: [85_000, width], data: new Float32Array(85_000 * width).fill(1) };
      const first = {
        shape: [1024, width],
        data: new Float32Array(1024 * width).map((_, at) => Math.sin(at * at) / 32),
      };
      const outputsOn = async (name, held) => {
        const program = await (await openDevice(name, 2)).compile({
          constants: {},
          [held]: { table, first, last },
          inputs: { ids: { dtype: 'int32', shape: ['count'] } },
          apply: (inputs, weights) => ({
            y: linear(tf.gather(weights.table, inputs.ids), weights.first),
            z: tf.gather(weights.last, tf.gather(inputs.ids, [0])),
          }),
        });
        return (await program.run({ ids }).finally(program.dispose)).y.data;
      };
      assertClose(t, await outputsOn('webgpu', 'constants'), await outputsOn('cpu', 'variables'), 1e-4);
    },
  );

  test.serial('webgpu: a loaded driver without a GPU does not make a software adapter hardware', async (t) => {
    const software = process.env.VK_ICD_FILENAMES;
    const idle = scratchFile(
      t,
      'idle.json',
      JSON.stringify({
        file_format_version: '1.0.0',
        ICD: { library_path: 'libvulkan_intel.so', api_version: '1.3.0' },
      }),
    );
    const { stdout } = await bettiscope(['devices', '--device', 'webgpu', '--json'], {
      env: { VK_ICD_FILENAMES: software && `${software}:${idle}` },
    });
    t.is(JSON.parse(stdout).devices[0].isHardware, !software?.includes('lvp'));
  });

  test.serial('webgpu: its own refusal of a batch of 250 GB makes batches shrink, and it works on', async (t) => {
    const device = await openDevice('webgpu', 2);
    const free = (...shape) => ({ dtype: 'float32', shape });
    const program = await device.compile({
      inputs: { column: free('rows', 1), row: free(1, 'columns') },
      constants: {},
      apply: ({ column, row }) => ({ largest: tf.max(tf.add(column, row), 1) }),
    });
    const largestOf = async (size) => {
      const data = new Float32Array(size).fill(1);
      return (await program.run({ column: { shape: [size, 1], data }, row: { shape: [1, size], data } })).largest.data;
    };
    const found = [];
    await inFittingBatches(
      device,
      2,
      1,
      async (from, to) => void found.push(await largestOf(to - from > 1 ? 250_000 : 1)),
    );
    t.deepEqual(found, [Float32Array.of(2), Float32Array.of(2)]);
  });

  test.serial(
    'webgpu: an idle device releases all its sessions, but keeps its variables, and works again',
    async (t) => {
      const { InferenceSession } = await import('onnxruntime-node');
      const created = mock.method(InferenceSession, 'create');
      const released = mock.method(InferenceSession.prototype, 'release');
      t.teardown(() => mock.reset());
      const openOnceIdle = async () => {
        await sleep(2500);
        const sessions = await Promise.all(created.mock.calls.map(({ result }) => result));
        return sessions.filter((session) => !released.mock.calls.some((call) => call.this === session)).length;
      };
      const device = await openDevice('webgpu', 2);
      const variables = { x: { shape: [2], data: Float32Array.of(1, 2) } };
      for (const expected of [
        [2, 4],
        [4, 8],
      ]) {
        const program = await device.compile({
          inputs: {},
          constants: {},
          variables,
          apply: (_, { x }) => ({ x: tf.mul(x, 2) }),
        });
        await program.run({}).finally(program.dispose);
        t.is(await openOnceIdle(), 3);
        await device.fetch(variables);
        t.deepEqual([...variables.x.data], expected);
        device.forget(variables);
        t.is(await openOnceIdle(), 0);
      }
    },
  );

  test.serial('webgpu: only arithmetic on shapes is left to the CPU, and no variable comes back to it', async (t) => {
    const { device, profiledNodes } = await profiledDevice(t, CPU_BATCHES);
    await assertStates(t, device, 'mean');
    await trainSteps(device, 1, { usesDropout: true });
    await trainSteps(device, 1, { batchSize: 2, accumulate: 2 });
    const points = { rows: 40, columns: 768, data: Float64Array.from(gaussianCloud(40, 768).flat()) };
    await arithmeticOn(device).rowProducts(points, points);
    await arithmeticOn(device).extremes(points, 25, 25);

    const nodes = profiledNodes();
    const isOnShapes = ({ output_type_shape: outputs }) =>
      outputs.every(({ int64 }) => int64?.length <= 1 && (int64[0] ?? 1) <= 8);
    const isLight = (node) => isOnShapes(node) || Number(node.output_size) <= 4;
    const fallen = nodes.filter(
      (node) => node.provider !== 'WebGpuExecutionProvider' || node.op_name === 'MemcpyToHost',
    );
    t.deepEqual(
      [
        ...new Set(
          fallen
            .filter((node) => !isLight(node))
            .map((node) => `${node.op_name} ${JSON.stringify(node.output_type_shape)}`),
        ),
      ],
      [],
    );
    for (const operator of ['Gemm', 'LayerNormalization', 'ScatterElements', 'TopK'])
      t.true(
        nodes.some((node) => node.op_name === operator),
        operator,
      );
  });
}
