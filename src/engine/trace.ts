import type { Computation, Tensors } from './computation.js';
import type { Graph } from './graph.js';
import { KERNELS } from './kernels.js';
import { withTablesCut } from './onnx/large-constants.js';
import { tf } from './tfjs.js';
import { Recording, TRACER, TracerBackend } from './tracer.js';

const backend = new TracerBackend();

// With the lowest priority, so that a host program's own TensorFlow.js work never lands here.
tf.registerBackend(TRACER, () => backend, -1);
for (const [kernelName, kernel] of Object.entries(KERNELS)) {
  tf.registerKernel({
    kernelName,
    backendName: TRACER,
    kernelFunc: ({ inputs, attrs }) => kernel(backend.recording, inputs as never, attrs as never),
  });
}

function record(computation: Computation): Graph {
  const recording = new Recording(computation);
  const { graph, freeAxes } = recording;
  const tensor = (name: string, shape: number[], dtype: tf.DataType): tf.Tensor =>
    tf.engine().makeTensorFromTensorInfo(recording.tensor(name, shape, dtype));
  const inputs: Tensors = {};
  const held: Tensors = {};
  const outputs: Parameters<typeof graph.finish>[0] = {};
  backend.record(recording, () =>
    tf.tidy(() => {
      for (const [name, spec] of Object.entries(computation.inputs)) {
        inputs[name] = tensor(name, freeAxes.standInShape(spec), spec.dtype);
      }
      for (const [name, { data, shape }] of Object.entries(computation.constants)) {
        const dtype = data instanceof Int32Array ? 'int32' : 'float32';
        held[name] = tensor(graph.constant(data, shape, dtype), shape, dtype);
      }
      for (const [name, { shape }] of Object.entries(computation.variables ?? {}))
        held[name] = tensor(name, shape, 'float32');
      for (const [name, output] of Object.entries(computation.apply(inputs, held))) {
        outputs[name] = {
          value: recording.nameOf(output),
          dtype: output.dtype,
          shape: output.shape.some((length) => freeAxes.isFree(length)) ? undefined : output.shape,
        };
      }
    }),
  );
  return withTablesCut(graph.finish(outputs));
}

/** Runs a computation once on stand-in tensors, and returns the graph of what it did. */
export async function trace(computation: Computation): Promise<Graph> {
  await tf.ready();
  const previous = tf.getBackend();
  // Both switches take effect at once. Awaiting the first would let other code run on the tracer.
  void tf.setBackend(TRACER);
  try {
    return record(computation);
  } finally {
    await tf.setBackend(previous);
  }
}
