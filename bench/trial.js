// One trial of one control, as a thread of bench/controls.js runs it.
import { workerData } from 'node:worker_threads';
import { claimsOf } from '../dist/analysis/claims.js';
import { probeGains } from '../dist/analysis/probes.js';
import { seededRandom } from '../dist/core/random.js';
import { sideOf } from '../dist/stats/comparisons.js';
import { prepared } from '../test/support/analysis.js';
import { CONTROLS } from '../test/support/controls.js';
import { realControls } from './real-controls.js';

const controls = [...CONTROLS, ...(await realControls(workerData.run))];

const COUNTS = {
  periods: ({ periods }, { period }) =>
    !period || periods.some((own) => own.significant && Math.abs(own.period / period - 1) < 0.04),
  leadingLoop: ({ loops }, control) => loops.rips === (control.loops ?? loops.rips),
  leadingAlphaLoop: ({ loops }, control) => loops.alpha === (control.loops ?? loops.alpha),
  clusters: ({ clusters: { sizes } }, control) => sizes.length === (control.clusters ?? sizes.length),
};

/** Says of each test whether it passes in any layer, with the right count, and whether `compare` would tell two layers' probes apart. */
export default async function trial({ name, seed, tests, size, plan }) {
  const control = controls.find((own) => own.name === name);
  const design = control.make(seededRandom(seed, name), size);
  const { rounds, facts } = await prepared({ ...design, ...plan, seed });
  const { findings, observations } = await rounds.settle('tests', tests);
  const made = tests.filter((test) => findings.some((layer) => layer.tests[test]));
  const fired = Object.fromEntries(
    made.map((test) => [
      test,
      findings.some((layer) => layer.tests[test]?.significant && (COUNTS[test]?.(layer, control) ?? true)),
    ]),
  );
  if (!control.holds && !control.faint) fired.claims = claimsOf(findings).length > 0;
  if (made.includes('probe') && findings.length === 2) {
    const pair = observations.map(({ probe }) => probe.kept);
    fired.compare = sideOf(probeGains(facts.design ?? facts.regression, [pair], seed)[0]) !== 0;
  }
  const [{ measures, probeInterval, gap, transfer }] = findings;
  return {
    fired,
    gap: control.gap && gap && { value: control.gap, interval: gap.interval },
    transfer: transfer && { value: transfer.a.b.accuracy ?? transfer.a.b.r2, interval: transfer.a.b.interval },
    probe: probeInterval && { value: measures.probeAccuracy ?? measures.probeR2, interval: probeInterval },
  };
}
