/** TensorFlow's own library, through the optional `@tensorflow/tfjs-node-gpu`. */
import { createRequire } from 'node:module';
import type { Runner } from './computation.js';
import { eagerRunner } from './eager.js';
import { setNativeDefaults } from './native-environment.js';
import { tf } from './tfjs.js';

const BACKEND = 'tensorflow';

export async function tensorflowRunner(threads: number): Promise<Runner> {
  const require = createRequire(import.meta.url);
  await setNativeDefaults({
    TF_CPP_MIN_LOG_LEVEL: '3',
    TF_NUM_INTRAOP_THREADS: String(threads),
    // TensorFlow would otherwise take all of a GPU's memory at once.
    TF_FORCE_GPU_ALLOW_GROWTH: 'true',
  });
  // The package calls two functions that newer Node lacks.
  const util = require('node:util');
  util.isNullOrUndefined ??= (value: unknown): boolean => value === null || value === undefined;
  util.isArray ??= Array.isArray;
  require('@tensorflow/tfjs-node-gpu');
  return eagerRunner(BACKEND);
}

/** The package must be loaded first. Without a GPU, it uses TensorFlow's CPU kernels. */
export function tensorflowHasGpu(): boolean {
  return (tf.findBackend(BACKEND) as unknown as { isUsingGpuDevice: boolean }).isUsingGpuDevice;
}
