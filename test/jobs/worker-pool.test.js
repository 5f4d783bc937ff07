import test from 'ava';
import { sharedArray } from '../../dist/core/parallel.js';
import { startWorkerPool } from '../../dist/jobs/worker-pool.js';
import { failsOnHelpers, meets } from '../support/kernels.js';

const KERNELS = new URL('../support/kernels.js', import.meta.url);

function runWithHelper(t, kernel, chunks) {
  const { run, dismiss } = startWorkerPool(KERNELS, 2);
  t.teardown(dismiss);
  return run(kernel, sharedArray(Int32Array, 1), chunks);
}

test('a helper starts and works while its caller never yields', (t) => {
  const outputs = runWithHelper(t, meets, 4);
  t.deepEqual(
    outputs.map(({ chunk }) => chunk),
    [0, 1, 2, 3],
  );
  t.true(outputs.some(({ isHelper }) => isHelper));
});

test('the caller makes up for a helper that fails', (t) => {
  t.deepEqual(runWithHelper(t, failsOnHelpers, 3), [0, 1, 2]);
});
