/** A device that traces a computation to ONNX and hands the graph to one of ONNX Runtime's execution providers. */
import './privacy.js';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import type { Device, DeviceTensors, Program } from './computation.js';
import { encodeModel } from './onnx-format.js';
import { trace } from './trace.js';

function programOf(session: InferenceSession): Program {
  return {
    async run(inputs: DeviceTensors): Promise<DeviceTensors> {
      const feeds = session.inputNames.map((name) => {
        const { data, shape } = inputs[name];
        return [
          name,
          data instanceof Int32Array ? new Tensor('int32', data, shape) : new Tensor('float32', data, shape),
        ];
      });
      const outputs = await session.run(Object.fromEntries(feeds));
      return Object.fromEntries(
        Object.entries(outputs).map(([name, { dims, data }]) => [
          name,
          { shape: [...dims], data: data as Float32Array | Int32Array },
        ]),
      );
    },
    dispose: () => session.release(),
  };
}

export function onnxDevice(provider: 'cpu', threads: number): Device {
  return {
    name: provider,
    async compile(computation): Promise<Program> {
      const { model, externalData } = encodeModel(await trace(computation));
      const session = await InferenceSession.create(model, {
        executionProviders: [provider],
        externalData,
        intraOpNumThreads: threads,
        logSeverityLevel: 3,
        // A memory plan is kept for every shape seen, and lengths vary without end.
        enableMemPattern: false,
      });
      return programOf(session);
    },
  };
}
