// How often each test claims something of a label that was given to items at random, and whether it finds one that they share.
// Usage: node bench/units.js [ITEMS...]. TRIALS=2000 settles a rate that is over its bound, on fresh seeds.
import { claimsOf, wordsInTemplates } from '../test/support/items.js';
import { share } from './support.js';

const TRIALS = { random: Number(process.env.TRIALS ?? 500), shared: 100 };
const TEMPLATES = { 8: 10, 12: 10, 40: 4 };

for (const items of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [8, 12, 40]) {
  for (const kind of ['classes', 'numbers']) {
    for (const within of [undefined, 'template']) {
      const name = `${items} items, ${kind}${within ? ', --within' : ''}`;
      const trial = (shared) => (random, seed) =>
        claimsOf(wordsInTemplates(random, { items, templates: TEMPLATES[items], kind, shared }), { within, seed });
      await share(`${name}, ${TRIALS.random} at random`, TRIALS.random, trial(0), 0.07);
      const found = async (...args) => ({ probe: (await trial(1)(...args)).probe });
      await share(`${name}, a shared difference`, TRIALS.shared, found, 1, items < 40 ? 0 : 0.9);
    }
  }
}
