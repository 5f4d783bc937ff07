// The table of tests, and the library in memory that is built on it.
import { readdirSync } from 'node:fs';
import test from 'ava';
import { TEST_NAMES, TESTS } from '../../dist/analysis/tests.js';
import { range } from '../../dist/core/arrays.js';
import { seededRandom } from '../../dist/core/random.js';
import { analyze, analyzeStates, compare } from '../../dist/index.js';
import '../support/blank-figures.js';
import { tested } from '../support/analysis.js';
import { CONTROLS, dutyOf } from '../support/controls.js';
import { scratch } from '../support/files.js';
import { gaussianCloud } from '../support/numbers.js';
import { runOfClouds } from '../support/states.js';

for (const name of TEST_NAMES) {
  test(`${name} fires on its positive control`, async (t) => {
    const control = CONTROLS.find((own) => dutyOf(TESTS[name].controls, own) === 'fires');
    t.truthy(control, `No control holds ${TESTS[name].controls.finds}.`);
    const names = TESTS[name].over === 'cycle' ? TEST_NAMES : [name];
    const layers = await tested(control.make(seededRandom(0, name)), names);
    t.true(layers.some(({ tests }) => tests[name].significant));
  });
}

const QUICK = { draws: 19, alphaDraws: 0, threads: 1 };
const inFloat32 = (points) => points.map((point) => point.map(Math.fround));

test('states in memory give the analysis of their run, and write nothing', async (t) => {
  const layers = [1, 2].map((seed) => inFloat32(gaussianCloud(48, 6, seed)));
  const columns = {
    label: range(48).map((row) => 'ab'[(row >> 3) % 2]),
    text: range(48).map((row) => `${'word '.repeat(row % 5)}${row}`),
    day: range(48).map((row) => row % 8),
  };
  const texts = range(48).map((row) =>
    Object.fromEntries(Object.entries(columns).map(([name, cells]) => [name, cells[row]])),
  );
  const options = { ...QUICK, permutations: 19, cycleColumn: 'day' };
  const { run, file, ...saved } = await analyze({ run: await runOfClouds(t, layers, { texts }), ...options });
  const before = readdirSync('.');
  const found = await analyzeStates({
    states: { '00': layers[0], '01': layers[1] },
    columns,
    method: 'none',
    ...options,
  });
  t.deepEqual(JSON.parse(JSON.stringify(found)), saved);
  t.deepEqual(readdirSync('.'), before);
});

test('layers in memory are in the network’s order, and what is wrong with them is named', async (t) => {
  const points = gaussianCloud(6, 3);
  const { layers } = await analyzeStates({ states: { head: points, 10: points, '02': points }, ...QUICK });
  t.deepEqual(
    layers.map(({ layer }) => layer),
    ['02', '10', 'head'],
  );
  for (const [options, message] of [
    [{ states: [points] }, /--states must be an object with a matrix for each layer/],
    [{ states: { a: points, b: points.slice(1) } }, /Layer b has 5 rows, and layer a has 6/],
    [{ states: { a: [] } }, /Layer a is empty/],
    [{ states: { a: points.with(2, [0, Number.NaN, 0]) } }, /not finite, in row 3/],
    [{ states: { a: points }, columns: { label: ['x'] } }, /"label" has 1 value, and the states have 6 rows/],
    [{ states: { a: points }, within: 'topic' }, /no column "topic"/],
  ])
    await t.throwsAsync(analyzeStates({ ...QUICK, ...options }), { name: 'UserError', message });
});

test('compare and analyze give one p-value for a probe that has to draw on', async (t) => {
  const texts = range(40).map((row) => ({ label: 'ab'[row % 2] }));
  const marked = (size) => gaussianCloud(40, 4, 1).map((point, row) => point.with(0, point[0] + size * (row % 2)));
  let analysis;
  for (let size = 0; !(analysis?.layers[0].tests.probe.draws > 99) && size < 3; size += 0.25)
    analysis = await analyze({ run: await runOfClouds(t, [marked(size)], { texts }), ...QUICK, draws: 0 });
  const { probe } = analysis.layers[0].tests;
  t.true(probe.draws > 99);
  const { runs } = await compare({ runs: [analysis.run, analysis.run], out: scratch(t), threads: 1 });
  t.deepEqual(runs[1].analysis.layers[0].tests.probe, probe);
});
