/** A device that traces a computation to ONNX and hands the graph to one of ONNX Runtime's execution providers. */
import './privacy.js';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { sizeOf } from '../core/tensor.js';
import type { Device, DeviceTensors, Program } from './computation.js';
import type { Graph } from './graph.js';
import { requireSafeUpdates, runWithoutCopies } from './in-place.js';
import { encodeModel } from './onnx-format.js';
import { trace } from './trace.js';

/** Shares the array's memory. */
function ortTensor({ data, shape }: DeviceTensors[string]): Tensor {
  return data instanceof Int32Array ? new Tensor('int32', data, shape) : new Tensor('float32', data, shape);
}

function feedsOf(session: InferenceSession, tensors: DeviceTensors): Record<string, Tensor> {
  return Object.fromEntries(session.inputNames.map((name) => [name, ortTensor(tensors[name])]));
}

async function runReading(session: InferenceSession, graph: Graph, tensors: DeviceTensors): Promise<DeviceTensors> {
  const results = await session.run(feedsOf(session, tensors));
  return Object.fromEntries(
    Object.entries(graph.outputs).map(([name, { value }]) => [
      name,
      { shape: [...results[value].dims], data: results[value].data as Float32Array | Int32Array },
    ]),
  );
}

async function runUpdating(
  session: InferenceSession,
  graph: Graph,
  inputs: DeviceTensors,
  variables: DeviceTensors,
): Promise<DeviceTensors> {
  const results: DeviceTensors = {};
  const targets: Record<string, Tensor> = {};
  for (const [name, { value, shape }] of Object.entries(graph.outputs)) {
    if (!shape) throw new Error(`The output "${name}" of a program that updates variables has a free axis`);
    if (!(name in variables)) results[name] = { shape, data: new Float32Array(sizeOf(shape)) };
    targets[value] = ortTensor(results[name] ?? variables[name]);
  }
  await runWithoutCopies(session, feedsOf(session, { ...inputs, ...variables }), targets);
  return results;
}

export function onnxDevice(provider: 'cpu', threads: number): Device {
  return {
    name: provider,
    async compile(computation): Promise<Program> {
      const { variables = {} } = computation;
      const graph = await trace(computation);
      const updated = Object.keys(graph.outputs).filter((name) => name in variables);
      requireSafeUpdates(graph, updated);
      const { model, externalData } = encodeModel(graph, updated.length > 0);
      const session = await InferenceSession.create(model, {
        executionProviders: [provider],
        externalData,
        intraOpNumThreads: threads,
        logSeverityLevel: 3,
        // A memory plan is kept for every shape seen, and lengths vary without end.
        enableMemPattern: false,
      });
      return {
        run: (inputs) =>
          updated.length > 0
            ? runUpdating(session, graph, inputs, variables)
            : runReading(session, graph, { ...inputs, ...variables }),
        dispose: () => session.release(),
      };
    },
  };
}
