import test from 'ava';
import { range } from '../../dist/core/arrays.js';
import { seededRandom } from '../../dist/core/random.js';
import { openDevice } from '../../dist/engine/device.js';
import { assertInterventions, INTERVENTION_REFERENCE } from '../support/interventions.js';
import { useTrial } from '../support/use-trials.js';

for (const family of Object.keys(INTERVENTION_REFERENCE.models)) {
  test.serial(`${family}: logits under each intervention equal PyTorch’s with hooks`, async (t) => {
    await assertInterventions(t, await openDevice('cpu', 1), family);
  });
}

const count = (field, settings, trials = 10) =>
  range(trials).filter((seed) => useTrial(seededRandom(seed, 'use'), settings)[field]).length;

test('a column that the model leans on is found, and one that it only holds is not', (t) => {
  t.is(count('used', { lean: 0.4 }), 10);
  t.true(count('used', {}, 20) <= 2);
  t.true(count('needed', { lean: 0.4 }, 4) >= 3);
  t.is(count('needed', { texts: 100, wide: 1 }, 8), 0);
});

test('a column that only goes with the label passes for used, unless it is fitted within the label', (t) => {
  t.true(count('used', { overlap: 0.6, gap: 3 }) >= 8);
  t.true(count('used', { overlap: 0.6, gap: 3, within: true }) <= 1);
});
