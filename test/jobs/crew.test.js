import test from 'ava';
import { sharedArray } from '../../dist/core/parallel.js';
import { withCrew } from '../../dist/jobs/crew.js';
import { failsOnHelpers, meets } from '../support/kernels.js';

const KERNELS = new URL('../support/kernels.js', import.meta.url);

test('a helper starts and works while its caller never yields', (t) => {
  const outputs = withCrew(KERNELS, 2, (run) => run(meets, sharedArray(Int32Array, 1), 4));
  t.deepEqual(
    outputs.map(({ chunk }) => chunk),
    [0, 1, 2, 3],
  );
  t.true(outputs.some(({ isHelper }) => isHelper));
});

test('the caller makes up for a helper that fails', (t) => {
  t.deepEqual(
    withCrew(KERNELS, 2, (run) => run(failsOnHelpers, sharedArray(Int32Array, 1), 3)),
    [0, 1, 2],
  );
});
