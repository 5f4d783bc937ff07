/** Runs a computation as it is written, on one of TensorFlow.js's backends. */
import type { DeviceTensors, Program, Runner, Tensors } from './computation.js';
import { DeviceVariables } from './device-variables.js';
import { tf } from './tfjs.js';

function mapValues<From, To>(record: Record<string, From>, convert: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, convert(value)]));
}

export function eagerRunner(backend: string): Runner {
  /** A host program may use TensorFlow.js too, so its own backend is put back before it can run again. */
  const onBackend = <Result extends tf.TensorContainer>(work: () => Result): Result => {
    const previous = tf.getBackend();
    if (previous !== backend) void tf.setBackend(backend);
    try {
      return tf.tidy(work);
    } finally {
      if (previous !== backend) void tf.setBackend(previous);
    }
  };
  // A backend may keep the array that it is given, and callers change or release theirs.
  const upload = ({ data, shape }: DeviceTensors[string]): tf.Tensor =>
    onBackend(() => tf.tensor(data.slice(), shape, data instanceof Int32Array ? 'int32' : 'float32'));
  const deviceVariables = new DeviceVariables<tf.Tensor>({ upload, download: (copy) => copy.data<'float32'>() });

  return {
    async compile({ constants, variables = {}, apply }): Promise<Program> {
      const fixed = mapValues(constants, upload);
      return {
        async run(inputs): Promise<DeviceTensors> {
          const held: Tensors = { ...fixed };
          for (const [name, variable] of Object.entries(variables)) held[name] = await deviceVariables.copyOf(variable);
          // Clones, since an output may be one of the held tensors, or the same as another output.
          const outputs = onBackend(() =>
            mapValues(apply(mapValues(inputs, upload), held), (output) => output.clone()),
          );
          const results: DeviceTensors = {};
          for (const [name, output] of Object.entries(outputs)) {
            if (name in variables) deviceVariables.update(variables[name], output);
            else results[name] = { shape: output.shape, data: (await output.data()) as Float32Array | Int32Array };
            if (name in results) output.dispose();
          }
          return results;
        },
        dispose: async () => tf.dispose(fixed),
      };
    },
    fetch: deviceVariables.fetch,
    forget: deviceVariables.forget,
  };
}
