/** Hands a traced graph to one of ONNX Runtime's execution providers. */
import '../privacy.js';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import type { DeviceTensors } from '../computation.js';
import type { Graph } from '../graph.js';
import { encodeModel } from './format.js';

export type SessionOptions = InferenceSession.SessionOptions;

/** A larger graph comes only from an unrolled loop, which takes longer to optimise than that saves. */
const MOST_OPTIMISED_NODES = 15_000;

export function createSession(graph: Graph, options: SessionOptions, hasSentinel = false): Promise<InferenceSession> {
  const { model, externalData } = encodeModel(graph, hasSentinel);
  // A memory plan is kept for every shape seen, and lengths vary without end. Errors are thrown, so they need no log.
  return InferenceSession.create(model, {
    externalData,
    logSeverityLevel: 4,
    enableMemPattern: false,
    graphOptimizationLevel: graph.nodes.length > MOST_OPTIMISED_NODES ? 'disabled' : 'all',
    ...options,
  });
}

/** The tensor shares the array's memory. */
export function ortTensor({ data, shape }: DeviceTensors[string]): Tensor {
  return data instanceof Int32Array ? new Tensor('int32', data, shape) : new Tensor('float32', data, shape);
}

export function hostTensor({ dims, data }: Tensor): DeviceTensors[string] {
  return { shape: [...dims], data: data as Float32Array | Int32Array };
}
