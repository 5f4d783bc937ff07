// One trial of one control, as a thread of bench/controls.js runs it.
import { workerData } from 'node:worker_threads';
import { probeGains } from '../dist/analysis/probes.js';
import { seededRandom } from '../dist/core/random.js';
import { sideOf } from '../dist/stats/comparisons.js';
import { prepared } from '../test/support/analysis.js';
import { CONTROLS } from '../test/support/controls.js';
import { realControls } from './real-controls.js';

const controls = [...CONTROLS, ...(await realControls(workerData.run))];

/** Says of each test whether it passes in any layer, and whether `compare` would tell two layers' probes apart. */
export default async function trial({ name, seed, tests, size, plan }) {
  const design = controls.find((control) => control.name === name).make(seededRandom(seed, name), size);
  const { rounds, facts } = await prepared({ ...design, ...plan, seed });
  const { findings, observations } = await rounds.settle('tests', tests);
  const made = tests.filter((test) => findings.some((layer) => layer.tests[test]));
  const fired = Object.fromEntries(
    made.map((test) => [test, findings.some((layer) => layer.tests[test]?.significant)]),
  );
  if (made.includes('probe') && findings.length === 2) {
    const pair = observations.map(({ probe }) => probe.kept);
    fired.compare = sideOf(probeGains(facts.design ?? facts.regression, [pair], seed)[0]) !== 0;
  }
  const [{ measures, probeInterval }] = findings;
  return {
    fired,
    probe: probeInterval && { value: measures.probeAccuracy ?? measures.probeR2, interval: probeInterval },
  };
}
