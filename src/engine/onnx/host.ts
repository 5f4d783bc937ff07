/**
 * ONNX Runtime with variables in ordinary memory. The CPU updates them in place. For CUDA they travel at every run, since
 * onnxruntime-node can hold only WebGPU's tensors on a device.
 */
import '../privacy.js';
import type { InferenceSession, Tensor } from 'onnxruntime-node';
import { sizeOf } from '../../core/tensor.js';
import type { DeviceTensors, Program, Runner } from '../computation.js';
import type { Graph } from '../graph.js';
import { trace } from '../trace.js';
import { requireSafeUpdates, runWithoutCopies } from './in-place.js';
import { createSession, hostTensor, ortTensor } from './session.js';

function feedsOf(session: InferenceSession, tensors: DeviceTensors): Record<string, Tensor> {
  return Object.fromEntries(session.inputNames.map((name) => [name, ortTensor(tensors[name])]));
}

type Run = (
  session: InferenceSession,
  graph: Graph,
  inputs: DeviceTensors,
  variables: DeviceTensors,
) => Promise<DeviceTensors>;

const runCopying: Run = async (session, graph, inputs, variables) => {
  const outputs = await session.run(feedsOf(session, { ...inputs, ...variables }));
  const results: DeviceTensors = {};
  for (const [name, { value }] of Object.entries(graph.outputs)) {
    if (name in variables) variables[name].data.set(outputs[value].data as Float32Array);
    else results[name] = hostTensor(outputs[value]);
  }
  return results;
};

const runInPlace: Run = async (session, graph, inputs, variables) => {
  const results: DeviceTensors = {};
  const targets: Record<string, Tensor> = {};
  for (const [name, { value, shape }] of Object.entries(graph.outputs)) {
    if (!shape) throw new Error(`The output "${name}" of a program that updates variables has a free axis`);
    if (!(name in variables)) results[name] = { shape, data: new Float32Array(sizeOf(shape)) };
    targets[value] = ortTensor(results[name] ?? variables[name]);
  }
  await runWithoutCopies(session, feedsOf(session, { ...inputs, ...variables }), targets);
  return results;
};

export function hostRunner(provider: 'cpu' | 'cuda', threads: number, updatesInPlace = provider === 'cpu'): Runner {
  return {
    async compile(computation): Promise<Program> {
      const { variables = {} } = computation;
      const graph = await trace(computation);
      const inPlace = Object.keys(graph.outputs).filter((name) => updatesInPlace && name in variables);
      requireSafeUpdates(graph, inPlace);
      const options = { executionProviders: [provider], intraOpNumThreads: threads };
      const session = await createSession(graph, options, inPlace.length > 0);
      const run = inPlace.length > 0 ? runInPlace : runCopying;
      return { run: (inputs) => run(session, graph, inputs, variables), dispose: () => session.release() };
    },
    fetch: async () => {},
    forget: () => {},
  };
}
