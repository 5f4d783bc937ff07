/**
 * A pool of worker threads for a synchronous caller. The caller never waits for them: it takes chunks like any other
 * thread, and at the end repeats those that no worker has delivered. So a worker that is slow to start, or has failed,
 * changes no result. A failure does cost speed, and is reported as a process warning.
 */

import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { range } from '../core/arrays.js';
import { errorMessage } from '../core/errors.js';
import { packageFile } from '../core/package.js';
import { type Kernel, type RunChunks, sharedArray } from '../core/parallel.js';

export interface Assignment {
  /** Tells this assignment's results from late ones of the last. */
  round: number;
  name: string;
  input: unknown;
  chunks: number;
  /** Holds the number of the first chunk that no thread has taken. */
  next: Int32Array;
}

export interface Delivery {
  round: number;
  chunk: number;
  output: unknown;
}

export interface WorkerPool {
  run: RunChunks;
  close(): void;
}

function startWorker(module: URL, onError: (error: unknown) => void): { worker: Worker; port: MessagePort } {
  const { port1: port, port2: workerPort } = new MessageChannel();
  const worker = new Worker(packageFile('dist/jobs/pool-worker.js'), {
    workerData: { module: module.href, port: workerPort },
    transferList: [workerPort],
    // The host's own flags, such as --input-type, may be illegal in a worker.
    execArgv: [],
  });
  worker.on('error', onError).unref();
  return { worker, port };
}

/** Starts a pool for the kernels that `module` exports. The caller counts as one of the `threads`. */
export function startWorkerPool(module: URL, threads: number): WorkerPool {
  let hasFailed = false;
  // The workers of a pool tend to fail alike, so only the first is reported.
  const warn = (error: unknown): void => {
    const message = `A worker thread failed, which slows the work but changes no result: ${errorMessage(error)}`;
    if (!hasFailed) process.emitWarning(message, { code: 'BETTISCOPE_WORKER_FAILED' });
    hasFailed = true;
  };
  const workers = range(threads - 1).map(() => startWorker(module, warn));
  let round = 0;
  return {
    run<Input, Output>(kernel: Kernel<Input, Output>, input: Input, chunks: number): Output[] {
      const next = sharedArray(Int32Array, 1);
      const assignment: Assignment = { round: ++round, name: kernel.name, input, chunks, next };
      for (const { port } of workers) port.postMessage(assignment);
      const doChunk = kernel.prepare(input);
      const outputs = new Map<number, Output>();
      const collect = (): void => {
        for (const { port } of workers) {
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
    },
    close() {
      for (const { worker, port } of workers) {
        port.close();
        void worker.terminate();
      }
    },
  };
}

const LINGER_MS = 1000;
const lingering = new Map<string, { pool: WorkerPool; users: number; timer?: NodeJS.Timeout }>();

/** Lends a pool that outlasts its use by a second. A thread takes as long to start as half of a small cloud does. */
export function lingeringWorkerPool(module: URL, threads: number): WorkerPool {
  const key = `${threads} ${module}`;
  const entry = lingering.get(key) ?? { pool: startWorkerPool(module, threads), users: 0 };
  lingering.set(key, entry);
  entry.users++;
  clearTimeout(entry.timer);
  const end = (): void => {
    lingering.delete(key);
    entry.pool.close();
  };
  return {
    run: entry.pool.run,
    close() {
      if (--entry.users === 0) entry.timer = setTimeout(end, LINGER_MS).unref();
    },
  };
}
