/** A worker thread of a pool. Any error ends it, and the pool reports that error. */
import { type MessagePort, workerData } from 'node:worker_threads';
import type { Kernel } from '../core/parallel.js';
import type { Assignment, Delivery } from './worker-pool.js';

const { module, port }: { module: string; port: MessagePort } = workerData;
const kernels = Object.values<Kernel<unknown, unknown>>(await import(module));

port.on('message', ({ round, name, input, chunks, next }: Assignment) => {
  const kernel = kernels.find((each) => each.name === name);
  if (!kernel) throw new Error(`${module} exports no kernel named "${name}"`);
  const doChunk = kernel.prepare(input);
  for (let chunk = Atomics.add(next, 0, 1); chunk < chunks; chunk = Atomics.add(next, 0, 1))
    port.postMessage({ round, chunk, output: doChunk(chunk) } satisfies Delivery);
});
