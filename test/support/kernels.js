// Kernels in which the caller waits for a helper, so that a test does not depend on who is quicker.
import { isMainThread } from 'node:worker_threads';

function awaitHelper(chunksBegun, count) {
  if (!isMainThread) Atomics.add(chunksBegun, 0, 1);
  for (let tries = 0; isMainThread && tries < 3000 && chunksBegun[0] < count; tries++)
    Atomics.wait(chunksBegun, 0, chunksBegun[0], 20);
}

export function meets(chunksBegun) {
  return (chunk) => {
    awaitHelper(chunksBegun, 2);
    return { chunk, isHelper: !isMainThread };
  };
}

export function failsOnHelpers(chunksBegun) {
  return (chunk) => {
    awaitHelper(chunksBegun, 1);
    if (!isMainThread) throw new Error('The helper fails');
    return chunk;
  };
}
