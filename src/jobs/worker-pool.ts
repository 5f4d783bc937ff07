/**
 * Threads that help a synchronous caller with chunks of work. The caller never waits for them: it takes chunks like any
 * other, and at the end does again those that a helper has not handed in. So a helper that is slow to start, or has
 * failed, costs little and changes nothing.
 */

import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { range } from '../core/arrays.js';
import { packageFile } from '../core/package.js';
import { type Kernel, type RunChunks, sharedArray } from '../core/parallel.js';

export interface Assignment {
  /** Tells this assignment's results from late ones of the last. */
  round: number;
  /** The name of an export of the pool's module. */
  kernel: string;
  input: unknown;
  chunks: number;
  /** The first chunk that no thread has taken. */
  next: Int32Array;
}

export interface Delivery {
  round: number;
  chunk: number;
  output: unknown;
}

interface Helper {
  worker: Worker;
  port: MessagePort;
}

function startHelper(module: URL): Helper {
  const { port1: port, port2: farPort } = new MessageChannel();
  const worker = new Worker(packageFile('dist/jobs/pool-worker.js'), {
    workerData: { module: module.href, port: farPort },
    transferList: [farPort],
    // The host's own flags, such as --input-type, may be illegal in a worker.
    execArgv: [],
  });
  // The caller does the same chunk again, and so meets any real error itself.
  worker.on('error', () => {}).unref();
  return { worker, port };
}

function share<Input, Output>(helpers: Helper[], kernel: Kernel<Input, Output>, assignment: Assignment): Output[] {
  const { round, input, chunks, next } = assignment;
  for (const { port } of helpers) port.postMessage(assignment);
  const doChunk = kernel(input as Input);
  const outputs = new Map<number, Output>();
  const collect = (): void => {
    for (const { port } of helpers) {
      for (let received = receiveMessageOnPort(port); received; received = receiveMessageOnPort(port)) {
        const delivery: Delivery = received.message;
        if (delivery.round === round) outputs.set(delivery.chunk, delivery.output as Output);
      }
    }
  };
  for (let chunk = Atomics.add(next, 0, 1); chunk < chunks; chunk = Atomics.add(next, 0, 1))
    outputs.set(chunk, doChunk(chunk));
  return range(chunks).map((chunk) => {
    if (!outputs.has(chunk)) collect();
    return outputs.has(chunk) ? (outputs.get(chunk) as Output) : doChunk(chunk);
  });
}

export interface WorkerPool {
  run: RunChunks;
  dismiss(): void;
}

/** This many threads, the caller's included, for the kernels that `module` exports. */
export function startWorkerPool(module: URL, threads: number): WorkerPool {
  const helpers = range(threads - 1).map(() => startHelper(module));
  let round = 0;
  return {
    run: (kernel, input, chunks) =>
      share(helpers, kernel, { round: round++, kernel: kernel.name, input, chunks, next: sharedArray(Int32Array, 1) }),
    dismiss() {
      for (const { worker, port } of helpers) {
        port.close();
        void worker.terminate();
      }
    },
  };
}
