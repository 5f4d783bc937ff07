/** ONNX Runtime's WebGPU provider. Variables stay in its buffers between runs. */
import '../privacy.js';
import { type InferenceSession, Tensor } from 'onnxruntime-node';
import type { FloatTensor } from '../../core/tensor.js';
import { CARRIED, type DeviceTensors, type Program, type Runner } from '../computation.js';
import { DeviceVariables } from '../device-variables.js';
import { requireBoundedDispatches } from '../dispatch.js';
import { GraphBuilder } from '../graph.js';
import { trace } from '../trace.js';
import { withUploads } from './large-constants.js';
import { createSession, hostTensor, ortTensor, type SessionOptions } from './session.js';
import { KEEP_TRANSPOSES, suitedToWebgpu } from './webgpu-graph.js';

/** Reopening the adapter takes over 100 ms and loses its shaders, so it stays open between programs for this long. */
const IDLE_MS = 2000;

/** Views the same buffer under another shape. Disposing of the view leaves the buffer. */
function viewOf({ gpuBuffer }: Tensor, dims: readonly number[]): Tensor {
  return Tensor.fromGpuBuffer(gpuBuffer, { dataType: 'float32', dims });
}

/** onnxruntime-node moves data only into and out of a session, so these sessions do nothing else. */
async function openTransfers(options: SessionOptions) {
  const builder = new GraphBuilder({ values: { dtype: 'float32', shape: ['length'] } });
  const graph = builder.finish({ moved: { value: 'values', dtype: 'float32', shape: undefined } });
  const toDevice = await createSession(graph, { ...options, preferredOutputLocation: 'gpu-buffer' });
  const toHost = await createSession(graph, { ...options, preferredOutputLocation: 'cpu' });
  const turner = new GraphBuilder({ matrix: { dtype: 'float32', shape: ['rows', 'columns'] } });
  const turned = turner.node('Transpose', ['matrix'], { perm: [1, 0] });
  const turning = turner.finish({ turned: { value: turned, dtype: 'float32', shape: undefined } });
  const toDeviceTurned = await createSession(turning, { ...options, preferredOutputLocation: 'gpu-buffer' });
  return {
    turn: async (matrix: Tensor) => (await toDeviceTurned.run({ matrix }))[turned],
    move: async (values: Tensor) =>
      (await (values.location === 'cpu' ? toDevice : toHost).run({ values }))[graph.outputs.moved.value],
    release: () => Promise.all([toDevice, toHost, toDeviceTurned].map((session) => session.release())),
  };
}

/** `sessionOptions` lets a test profile the programs. */
export async function webgpuRunner(threads: number, sessionOptions: SessionOptions = {}): Promise<Runner> {
  const options = { executionProviders: ['webgpu'], intraOpNumThreads: threads };
  let transfers: ReturnType<typeof openTransfers> | undefined = openTransfers(options);
  await transfers;
  const opened = (): ReturnType<typeof openTransfers> => (transfers ??= openTransfers(options));
  const download = async (copy: Tensor): Promise<Float32Array> =>
    (await (await opened()).move(viewOf(copy, [copy.size]))).data as Float32Array;
  const upload = async ({ data, shape, isTurned }: FloatTensor & { isTurned?: boolean }): Promise<Tensor> =>
    isTurned
      ? (await opened()).turn(ortTensor({ shape: shape.toReversed(), data }))
      : (await opened()).move(ortTensor({ shape: [data.length], data }));
  const deviceVariables = new DeviceVariables<Tensor>({ upload, download });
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
  /** Each runs its program, and leaves what that carries over in a buffer. */
  const launchers = new WeakMap<
    Program,
    (inputs: DeviceTensors, carried?: Tensor) => Promise<Record<string, Tensor>>
  >();
  return {
    async compile(computation): Promise<Program> {
      const { variables = {} } = computation;
      const { graph: lightened, uploads } = withUploads(await trace(computation));
      const graph = suitedToWebgpu(lightened);
      const outputs = Object.entries(graph.outputs);
      const preferredOutputLocation = Object.fromEntries(
        outputs.map(
          ([name, { value }]) => [value, name in variables || name === CARRIED ? 'gpu-buffer' : 'cpu'] as const,
        ),
      );
      const session = await createSession(graph, {
        ...options,
        extra: KEEP_TRANSPOSES,
        ...sessionOptions,
        preferredOutputLocation,
      });
      sessions.add(session);
      const uploaded = new Map<string, Tensor>();
      const launch = async (inputs: DeviceTensors, carried?: Tensor): Promise<Record<string, Tensor>> => {
        requireBoundedDispatches(graph, carried ? { ...inputs, [CARRIED]: { shape: carried.dims } } : inputs);
        const feeds: Record<string, Tensor> = {};
        for (const name of session.inputNames) {
          const [variable, constant] = [variables[name], uploaded.get(name)];
          if (variable) feeds[name] = viewOf(await deviceVariables.copyOf(variable), variable.shape);
          else if (constant) feeds[name] = viewOf(constant, graph.inputs[name].shape as number[]);
          else feeds[name] = name === CARRIED && carried ? carried : ortTensor(inputs[name]);
        }
        const produced = await session.run(feeds);
        return Object.fromEntries(outputs.map(([name, { value }]) => [name, produced[value]]));
      };
      const program: Program = {
        async run(inputs): Promise<DeviceTensors> {
          const results: DeviceTensors = {};
          for (const [name, output] of Object.entries(await launch(inputs))) {
            if (name in variables) deviceVariables.update(variables[name], output);
            else results[name] = hostTensor(output);
          }
          return results;
        },
        async dispose(): Promise<void> {
          if (sessionOptions.enableProfiling) session.endProfiling();
          for (const constant of uploaded.values()) constant.dispose();
          sessions.delete(session);
          idleTimer.refresh();
          await session.release();
        },
      };
      try {
        await opened();
        for (const constant of uploads) uploaded.set(constant.name, await upload(constant));
      } catch (error) {
        await program.dispose();
        throw error;
      }
      launchers.set(program, launch);
      return program;
    },
    async chain(programs, inputs) {
      let carried: Tensor | undefined;
      try {
        for (const program of programs) {
          const next = (await launchers.get(program)?.(inputs, carried))?.[CARRIED];
          carried?.dispose();
          carried = next;
        }
        return carried ? { shape: [...carried.dims], data: await download(carried) } : inputs[CARRIED];
      } finally {
        carried?.dispose();
      }
    },
    fetch: deviceVariables.fetch,
    forget(variables) {
      deviceVariables.forget(variables);
      idleTimer.refresh();
    },
  };
}
