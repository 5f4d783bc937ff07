// How often `intervene` says that a simulated classifier uses a column or a ring: one that it does not, and one that it does.
import { ringTrial, useTrial } from '../test/support/use-trials.js';
import { share } from './support.js';

const TRIALS = 300;
const used = (settings) => (random) => {
  const { beatsRandom, ...claims } = useTrial(random, settings);
  return claims;
};

for (const texts of [40, 200, 600]) await share(`An unused column, ${texts} texts`, TRIALS, used({ texts }), 0.07);
for (const wide of [1, 3])
  await share(`An unused column, beside a label ${wide} times as wide`, TRIALS, used({ texts: 100, wide }), 0.07);
await share('An unused column that goes with the label', TRIALS, used({ overlap: 0.6, gap: 3, within: true }), 0.07);
for (const items of [8, 12, 40]) {
  const texts = items * Math.round(120 / items);
  for (const within of [false, true])
    await share(
      `An unused column of ${items} items${within ? ', within the label' : ''}`,
      TRIALS,
      used({ texts, items, within }),
      0.07,
    );
  await share(`A used column of ${items} items`, TRIALS, used({ texts, items, lean: 1 }), 1);
}
const leaning = used({ texts: 100, lean: 0.4 });
await share('A used column, 100 texts', TRIALS, (random) => ({ used: leaning(random).used }), 1, 0.8);
await share('A used column, 100 texts', TRIALS, (random) => ({ needed: leaning(random).needed }), 1);
await share(
  'With the random control alone: an unused column, 600 texts',
  TRIALS,
  (random) => ({ used: useTrial(random, { texts: 600 }).beatsRandom }),
  1,
);

const usesRing = (settings) => async (random) => ({
  usesRing: (await ringTrial(random, settings)).layers.some((layer) => layer.usesRing),
});
for (const [name, settings] of Object.entries({
  '12 values': {},
  '7 values': { size: 7 },
  '24 values': { size: 24 },
  'a wide ring': { radius: 20 },
  'missing values': { missing: 2, templates: 12 },
  'templates of two far values': { holds: [0, 5], templates: 36 },
  'after a norm': { radius: 6, isNormed: true },
}))
  await share(`A ring that is held but not read, ${name}`, TRIALS, usesRing(settings), 0.07);
await share('A ring that is read', TRIALS, usesRing({ lean: 0.5 }), 1, 0.9);
