/** ONNX Runtime's WebGPU provider. Variables stay in its buffers between runs. */
import '../privacy.js';
import { type InferenceSession, Tensor } from 'onnxruntime-node';
import type { DeviceTensors, Program, Runner } from '../computation.js';
import { Residents } from '../device-variables.js';
import { requireBoundedDispatches } from '../dispatch.js';
import { GraphBuilder } from '../graph.js';
import { trace } from '../trace.js';
import { createSession, hostTensor, ortTensor, type SessionOptions } from './session.js';

/** The same buffer under another shape. Disposing of the view leaves the buffer. */
function viewOf({ gpuBuffer }: Tensor, dims: readonly number[]): Tensor {
  return Tensor.fromGpuBuffer(gpuBuffer, { dataType: 'float32', dims });
}

/** onnxruntime-node moves data only into and out of a session, so these sessions do nothing else. */
async function transfer(options: SessionOptions, to: 'cpu' | 'gpu-buffer'): Promise<(flat: Tensor) => Promise<Tensor>> {
  const builder = new GraphBuilder({ values: { dtype: 'float32', shape: ['length'] } });
  const graph = builder.finish({ moved: { value: 'values', dtype: 'float32', shape: undefined } });
  const session = await createSession(graph, { ...options, preferredOutputLocation: to });
  return async (values) => (await session.run({ values }))[graph.outputs.moved.value];
}

/** `sessionOptions` lets a test profile the programs. */
export async function webgpuRunner(threads: number, sessionOptions: SessionOptions = {}): Promise<Runner> {
  const options = { executionProviders: ['webgpu'], intraOpNumThreads: threads };
  const [toDevice, toHost] = [await transfer(options, 'gpu-buffer'), await transfer(options, 'cpu')];
  const residents = new Residents<Tensor>({
    upload: ({ data }) => toDevice(ortTensor({ shape: [data.length], data })),
    download: async (copy) => (await toHost(viewOf(copy, [copy.size]))).data as Float32Array,
  });
  return {
    async compile(computation): Promise<Program> {
      const { variables = {} } = computation;
      const graph = await trace(computation);
      const outputs = Object.entries(graph.outputs);
      const preferredOutputLocation = Object.fromEntries(
        outputs.map(([name, { value }]) => [value, name in variables ? 'gpu-buffer' : 'cpu'] as const),
      );
      const session: InferenceSession = await createSession(graph, {
        ...options,
        ...sessionOptions,
        preferredOutputLocation,
      });
      return {
        async run(inputs): Promise<DeviceTensors> {
          requireBoundedDispatches(graph, inputs);
          const feeds: Record<string, Tensor> = {};
          for (const name of session.inputNames) {
            const variable = variables[name];
            feeds[name] = variable ? viewOf(await residents.copyOf(variable), variable.shape) : ortTensor(inputs[name]);
          }
          const produced = await session.run(feeds);
          const results: DeviceTensors = {};
          for (const [name, { value }] of outputs) {
            if (name in variables) residents.update(variables[name], produced[value]);
            else results[name] = hostTensor(produced[value]);
          }
          return results;
        },
        async dispose(): Promise<void> {
          if (sessionOptions.enableProfiling) session.endProfiling();
          await session.release();
        },
      };
    },
    fetch: residents.fetch,
    forget: residents.forget,
  };
}
