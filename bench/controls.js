// Runs every test on every control, and prints how often each fires. Usage: node bench/controls.js [RUN]
// RUN is a run of 300 abstracts, which is extracted if none is named. These variables narrow or change the trials:
//   ONLY=PATTERN  TESTS=A,B  TRIALS=2000  FIRST_SEED=5000  SIZE=POINTSxWIDTH  DRAWS=99
import { join } from 'node:path';
import { Piscina } from 'piscina';
import { TEST_NAMES, TESTS } from '../dist/analysis/tests.js';
import { alignedTable } from '../dist/commands/terminal.js';
import { mean, range } from '../dist/core/arrays.js';
import { extract } from '../dist/index.js';
import { CONTROLS, dutyOf } from '../test/support/controls.js';
import { realControls } from './real-controls.js';
import { dataFile, here, scratch, THREADS } from './support.js';

const { ONLY = '', TRIALS, FIRST_SEED = 0, SIZE, DRAWS = 19 } = process.env;
const [MOST_FALSE, LEAST_FOUND, USUAL_TRIALS] = [0.07, 0.9, { negative: 300, positive: 100 }];
const asked = process.env.TESTS?.split(',') ?? TEST_NAMES;
if (asked.some((name) => !TESTS[name])) throw new Error(`TESTS takes some of ${TEST_NAMES.join(', ')}.`);
const tests = TEST_NAMES.filter((name) => asked.some((own) => own === name || TESTS[own].after === name));
const [count, width] = SIZE?.split('x').map(Number) ?? [];
const plan = { draws: Number(DRAWS), alphaDraws: Number(DRAWS), permutations: Number(DRAWS) };

const run =
  process.argv[2] ??
  (await extract({ texts: dataFile('texts/abstracts.csv'), sample: 300, out: join(scratch, 'run') })).run;
const pool = new Piscina({ filename: here('trial.js'), minThreads: THREADS, maxThreads: THREADS, workerData: { run } });

/** A rate that must be high has a plus, one that is free to be anything has brackets, and a miss has a mark. */
function cellOf(rate, duty) {
  const isMissed = duty === 'fires' ? rate < LEAST_FOUND : duty === 'quiet' && rate > MOST_FALSE;
  if (isMissed) process.exitCode = 1;
  const figure = (100 * rate).toFixed(1);
  return `${isMissed ? 'MISSED ' : ''}${{ fires: `+${figure}`, quiet: figure, free: `(${figure})` }[duty]}`;
}

/** How often an interval holds the mean over the trials: of a probe's score, or of the true gap. */
function coverageOf(estimates) {
  const expected = mean(estimates.map(({ value }) => value));
  return mean(estimates.map(({ interval: [low, high] }) => Number(low <= expected && expected <= high)));
}

const rows = [['control', 'trials', ...tests, 'claims', 'compare', 'interval']];
for (const control of [...CONTROLS, ...(await realControls(run))].filter(({ name }) => name.match(ONLY))) {
  const trials = Number(TRIALS ?? control.trials ?? USUAL_TRIALS[control.holds ? 'positive' : 'negative']);
  const task = { name: control.name, tests, plan, size: { count, width } };
  const outcomes = await Promise.all(
    range(trials).map((trial) => pool.run({ ...task, seed: Number(FIRST_SEED) + trial })),
  );
  const rateOf = (test, duty) =>
    outcomes.some(({ fired }) => test in fired)
      ? cellOf(mean(outcomes.map(({ fired }) => Number(fired[test] === true))), duty)
      : '';
  const probes = outcomes.flatMap(({ transfer, probe, gap }) => transfer ?? probe ?? gap ?? []);
  rows.push([
    ...[control.name, String(trials), ...tests.map((test) => rateOf(test, dutyOf(TESTS[test].controls, control)))],
    ...[
      rateOf('claims', 'quiet'),
      rateOf('compare', 'quiet'),
      probes.length > 0 ? cellOf(coverageOf(probes), 'fires') : '',
    ],
  ]);
  console.error(rows.at(-1).join('|'));
}
await pool.destroy();
console.log(alignedTable(rows));
