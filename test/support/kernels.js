// Kernels in which the caller waits for a worker, so that a test does not depend on who is quicker.
import { isMainThread } from 'node:worker_threads';

function awaitWorker(chunksBegun, count) {
  if (!isMainThread) Atomics.add(chunksBegun, 0, 1);
  for (let tries = 0; isMainThread && tries < 3000 && chunksBegun[0] < count; tries++)
    Atomics.wait(chunksBegun, 0, chunksBegun[0], 20);
}

export function meets(chunksBegun) {
  return (chunk) => {
    awaitWorker(chunksBegun, 2);
    return { chunk, isWorker: !isMainThread };
  };
}

export function failsOnWorkers(chunksBegun) {
  return (chunk) => {
    awaitWorker(chunksBegun, 1);
    if (!isMainThread) throw new Error('The worker fails');
    return chunk;
  };
}
