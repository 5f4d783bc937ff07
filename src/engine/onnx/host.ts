/**
 * ONNX Runtime with variables in ordinary memory. The CPU updates them in place. For CUDA they travel at every run, since
 * onnxruntime-node can hold only WebGPU's tensors on a device.
 */
import '../privacy.js';
import type { Tensor } from 'onnxruntime-node';
import { sizeOf } from '../../core/tensor.js';
import type { DeviceTensors, Program, Runner } from '../computation.js';
import { trace } from '../trace.js';
import { checkInPlace, type RunInPlace, requireSafeUpdates } from './in-place.js';
import { createSession, hostTensor, ortTensor } from './session.js';

export function hostRunner(provider: 'cpu' | 'cuda', threads: number, updatesInPlace = provider === 'cpu'): Runner {
  // The check waits for the first program that updates variables, so that inference never pays for it.
  let checked: Promise<RunInPlace | undefined> | undefined;
  return {
    async compile(computation): Promise<Program> {
      const { variables = {} } = computation;
      const graph = await trace(computation);
      const updated = Object.keys(graph.outputs).filter((name) => updatesInPlace && name in variables);
      requireSafeUpdates(graph, updated);
      if (updated.length > 0) checked ??= checkInPlace();
      const runInPlace = updated.length > 0 ? await checked : undefined;
      const extra = { session: { force_spinning_stop: computation.takesTurns ? '1' : '0' } };
      const options = { executionProviders: [provider], intraOpNumThreads: threads, extra };
      const session = await createSession(graph, options, runInPlace !== undefined);
      const run = async (inputs: DeviceTensors): Promise<DeviceTensors> => {
        const feeds = Object.fromEntries(
          session.inputNames.map((name) => [name, ortTensor(variables[name] ?? inputs[name])]),
        );
        const results: DeviceTensors = {};
        if (runInPlace) {
          const targets: Record<string, Tensor> = {};
          for (const [name, { value, shape }] of Object.entries(graph.outputs)) {
            if (!shape) throw new Error(`The output "${name}" of a program that updates variables has a free axis`);
            if (!(name in variables)) results[name] = { shape, data: new Float32Array(sizeOf(shape)) };
            targets[value] = ortTensor(results[name] ?? variables[name]);
          }
          await runInPlace(session, feeds, targets);
          return results;
        }
        const outputs = await session.run(feeds);
        for (const [name, { value }] of Object.entries(graph.outputs)) {
          if (name in variables) variables[name].data.set(outputs[value].data as Float32Array);
          else results[name] = hostTensor(outputs[value]);
        }
        return results;
      };
      return { run, dispose: () => session.release() };
    },
    fetch: async () => {},
    forget: () => {},
  };
}
