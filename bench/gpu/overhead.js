// Counts what a training step and an intervention ask of WebGPU, from ONNX Runtime's own record: overhead.js [operators]
// The counts do not depend on the adapter. The model has BERT-base's blocks and heads, and is narrow enough for a software one.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InferenceSession } from 'onnxruntime-node';
import { positionsByKey, sum } from '../../dist/core/arrays.js';
import { GPU_BATCHES } from '../../dist/engine/device.js';
import { webgpuRunner } from '../../dist/engine/onnx/webgpu.js';
import { stagesOf, threads } from './stages.js';

const WORK = { blocks: 12, width: 192, training: [2, 16], intervention: [1, 32] };
/** These only give a buffer another shape. */
const VIEWS = /^(Reshape|Unsqueeze|Squeeze|Flatten|Shape)$/;
const PRODUCTS = /^(Gemm|MatMul|FusedMatMul)$/;

/** One dispatch takes this many buffers besides its output. */
const MOST_INPUTS = 7;

const travelled = { waits: 0, bytes: 0 };
const hostBytes = (tensors) =>
  Object.values(tensors).flatMap((own) => (own.location === 'cpu' ? own.data.byteLength : []));
const { run: runSession } = InferenceSession.prototype;
InferenceSession.prototype.run = async function (feeds) {
  const outputs = await runSession.call(this, feeds);
  travelled.waits += hostBytes(outputs).length;
  travelled.bytes += sum([...hostBytes(feeds), ...hostBytes(outputs)]);
  return outputs;
};

/** Gives the counts of so many runs, from the opening of the stage on. */
async function counted(stage, runs) {
  const folder = mkdtempSync(join(tmpdir(), 'bettiscope-overhead-'));
  let programs = 0;
  const profiling = {
    enableProfiling: true,
    get profileFilePrefix() {
      return join(folder, String(programs++));
    },
  };
  Object.assign(travelled, { waits: 0, bytes: 0 });
  const device = { name: 'webgpu', ...GPU_BATCHES, ...(await webgpuRunner(threads, profiling)) };
  const { run, close } = await stagesOf(WORK)[stage](device);
  for (let done = 0; done < runs; done++) await run();
  await close();
  const nodes = readdirSync(folder)
    .flatMap((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')))
    .flatMap(({ cat, args }) => (cat === 'Node' && args.provider ? args : []));
  rmSync(folder, { recursive: true });
  const copies = nodes.filter(({ op_name }) => op_name.startsWith('Memcpy'));
  const launched = nodes.filter(
    (node) => node.provider === 'WebGpuExecutionProvider' && !VIEWS.test(node.op_name) && !copies.includes(node),
  );
  const others = launched.filter(({ op_name }) => !PRODUCTS.test(op_name));
  const operators = [...positionsByKey([...launched, ...copies].map(({ op_name }) => op_name))];
  return {
    'matrix products': launched.length - others.length,
    'other dispatches': sum(others.map(({ input_type_shape: inputs }) => Math.ceil(inputs.length / MOST_INPUTS))),
    'kB that those write': sum(others.map(({ output_size }) => output_size / 1000)),
    waits: travelled.waits + copies.filter(({ op_name }) => op_name === 'MemcpyToHost').length,
    'kB to and from the host': travelled.bytes / 1000,
    ...(process.argv[2] && Object.fromEntries(operators.map(([name, { length }]) => [name, length]))),
  };
}

for (const stage of ['training', 'intervention']) {
  // The first run also sends the weights.
  const [one, two] = [await counted(stage, 1), await counted(stage, 2)];
  const counts = Object.entries(two).map(([name, count]) => `${Math.round(count - one[name])} ${name}`);
  console.log(`${stage}: ${counts.join(', ')}`);
}
