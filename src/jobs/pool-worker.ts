/** One helping thread of a pool. */
import { type MessagePort, workerData } from 'node:worker_threads';
import type { Kernel } from '../core/parallel.js';
import type { Assignment, Delivery } from './worker-pool.js';

const { module, port }: { module: string; port: MessagePort } = workerData;
const kernels: Record<string, Kernel<unknown, unknown>> = await import(module);

port.on('message', ({ round, kernel, input, chunks, next }: Assignment) => {
  const doChunk = kernels[kernel](input);
  for (let chunk = Atomics.add(next, 0, 1); chunk < chunks; chunk = Atomics.add(next, 0, 1))
    port.postMessage({ round, chunk, output: doChunk(chunk) } satisfies Delivery);
});
