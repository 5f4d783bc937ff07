/** ONNX Runtime's WebGPU provider. Variables stay in its buffers between runs. */
import '../privacy.js';
import { type InferenceSession, Tensor } from 'onnxruntime-node';
import type { DeviceTensors, Program, Runner } from '../computation.js';
import { DeviceVariables } from '../device-variables.js';
import { requireBoundedDispatches } from '../dispatch.js';
import { GraphBuilder } from '../graph.js';
import { trace } from '../trace.js';
import { createSession, hostTensor, ortTensor, type SessionOptions } from './session.js';

/** Reopening the adapter takes over 100 ms and loses its shaders, so it stays open between programs for this long. */
const IDLE_MS = 2000;

/** Views the same buffer under another shape. Disposing of the view leaves the buffer. */
function viewOf({ gpuBuffer }: Tensor, dims: readonly number[]): Tensor {
  return Tensor.fromGpuBuffer(gpuBuffer, { dataType: 'float32', dims });
}

/** onnxruntime-node moves data only into and out of a session, so these two sessions do nothing else. */
async function openTransfers(options: SessionOptions) {
  const builder = new GraphBuilder({ values: { dtype: 'float32', shape: ['length'] } });
  const graph = builder.finish({ moved: { value: 'values', dtype: 'float32', shape: undefined } });
  const toDevice = await createSession(graph, { ...options, preferredOutputLocation: 'gpu-buffer' });
  const toHost = await createSession(graph, { ...options, preferredOutputLocation: 'cpu' });
  return {
    move: async (values: Tensor) =>
      (await (values.location === 'cpu' ? toDevice : toHost).run({ values }))[graph.outputs.moved.value],
    release: () => Promise.all([toDevice.release(), toHost.release()]),
  };
}

/** `sessionOptions` lets a test profile the programs. */
export async function webgpuRunner(threads: number, sessionOptions: SessionOptions = {}): Promise<Runner> {
  const options = { executionProviders: ['webgpu'], intraOpNumThreads: threads };
  let transfers: ReturnType<typeof openTransfers> | undefined = openTransfers(options);
  await transfers;
  const opened = (): ReturnType<typeof openTransfers> => (transfers ??= openTransfers(options));
  const deviceVariables = new DeviceVariables<Tensor>({
    upload: async ({ data }) => (await opened()).move(ortTensor({ shape: [data.length], data })),
    download: async (copy) => (await (await opened()).move(viewOf(copy, [copy.size]))).data as Float32Array,
  });
  const sessions = new Set<InferenceSession>();
  // The transfer sessions keep the adapter open, so they must outlive every program and every variable's buffer.
  const idleTimer = setTimeout(() => {
    if (sessions.size > 0 || !deviceVariables.isEmpty) return;
    // A failure to open them has already reached the caller.
    void transfers?.then(
      ({ release }) => release(),
      () => {},
    );
    transfers = undefined;
  }, IDLE_MS).unref();
  return {
    async compile(computation): Promise<Program> {
      const { variables = {} } = computation;
      const graph = await trace(computation);
      const outputs = Object.entries(graph.outputs);
      const preferredOutputLocation = Object.fromEntries(
        outputs.map(([name, { value }]) => [value, name in variables ? 'gpu-buffer' : 'cpu'] as const),
      );
      const session = await createSession(graph, { ...options, ...sessionOptions, preferredOutputLocation });
      sessions.add(session);
      await opened();
      return {
        async run(inputs): Promise<DeviceTensors> {
          requireBoundedDispatches(graph, inputs);
          const feeds: Record<string, Tensor> = {};
          for (const name of session.inputNames) {
            const variable = variables[name];
            feeds[name] = variable
              ? viewOf(await deviceVariables.copyOf(variable), variable.shape)
              : ortTensor(inputs[name]);
          }
          const produced = await session.run(feeds);
          const results: DeviceTensors = {};
          for (const [name, { value }] of outputs) {
            if (name in variables) deviceVariables.update(variables[name], produced[value]);
            else results[name] = hostTensor(produced[value]);
          }
          return results;
        },
        async dispose(): Promise<void> {
          if (sessionOptions.enableProfiling) session.endProfiling();
          sessions.delete(session);
          idleTimer.refresh();
          await session.release();
        },
      };
    },
    fetch: deviceVariables.fetch,
    forget(variables) {
      deviceVariables.forget(variables);
      idleTimer.refresh();
    },
  };
}
