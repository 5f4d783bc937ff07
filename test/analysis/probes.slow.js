import { join } from 'node:path';
import test from 'ava';
import { distinctRows } from '../../dist/analysis/copies.js';
import { classesOf, permutedValues } from '../../dist/analysis/design.js';
import { deviation, range } from '../../dist/core/arrays.js';
import { matrixFromRows } from '../../dist/core/matrix.js';
import { seededRandom, shuffled } from '../../dist/core/random.js';
import { analyze, homology } from '../../dist/index.js';
import { isClear } from '../../dist/report/comparison/summary.js';
import { verdictOf } from '../../dist/report/kit/findings/sentences.js';
import { accuracyEstimate, accuracyGains } from '../../dist/stats/cross-validated.js';
import { wilsonInterval } from '../../dist/stats/scores.js';
import { probed as probedDesign } from '../support/analysis.js';
import { ROOT, scratch } from '../support/files.js';
import { anisotropic, fallingDeviations } from '../support/noise.js';
import { assertClose } from '../support/numbers.js';
import { runOfClouds } from '../support/states.js';

const TRIALS = 100;
/** A rate of 5% passes this in one of 700 sets of so many trials. */
const MOST_FALSE = 12;
const noise = (count, random) => anisotropic(count, fallingDeviations(30), random);
const marked = (points, labels, size) => points.map((point, row) => point.with(labels[row], point[labels[row]] + size));
const alternating = (count, classes = 2) => range(count).map((row) => row % classes);
const probed = (layers, labels, groups, more) => probedDesign({ layers, labels, groups, ...more });
const separation = (analysis) => verdictOf(analysis, 'probe');
const countOf = async (trials, holds) => (await Promise.all(range(trials).map(holds))).filter(Boolean).length;
const CLAIM = /^A linear probe tells/;

const DESIGNS = {
  unpaired: (random) => [shuffled(alternating(40), random), range(40)],
  paired: (random) => [range(20).flatMap(() => shuffled([0, 1], random)), range(40).map((row) => row >> 1)],
  'unbalanced, in groups of one label': (random) => [
    shuffled(range(20), random).flatMap((group) => new Array(2).fill(Number(group < 5))),
    range(40).map((row) => row >> 1),
  ],
};

for (const [name, design] of Object.entries(DESIGNS)) {
  test(`random labels are said to be told apart at the test’s level: ${name}`, async (t) => {
    const claims = await countOf(TRIALS, async (seed) => {
      const random = seededRandom(seed, name);
      const [labels, groups] = design(random);
      // The texts of a group are near copies, which a probe could learn by heart.
      const layers = range(4).map(() => {
        const centres = noise(40, random);
        return noise(40, random).map((point, row) =>
          point.map((value, axis) => centres[groups[row]][axis] + value / 3),
        );
      });
      return CLAIM.test(separation(await probed(layers, labels, groups, { seed, permutations: 19 })));
    });
    t.true(claims <= MOST_FALSE, `${claims} claims`);
  });
}

test('a label is found in its own layer, with an interval, and hardly moves with the seed', async (t) => {
  const [labels, random] = [alternating(80), seededRandom(0, 'planted')];
  const layers = [noise(80, random), marked(noise(80, random), labels, 2.5), noise(80, random)];
  const analysis = await probed(layers, labels, range(80));
  t.deepEqual(
    analysis.layers.map(({ tests }) => tests.probe.significant),
    [false, true, false],
  );
  t.regex(
    separation(analysis),
    /shuffled labels at layer 01, .*: its accuracy is 0\.\d\d \(95% interval 0\.\d\d to [\d.]+\)/,
  );
  const bySeed = await Promise.all(
    range(10).map((seed) => probed(layers, labels, range(80), { seed, permutations: 0 })),
  );
  for (const layer of range(3))
    t.true(deviation(bySeed.map((own) => own.layers[layer].measures.probeAccuracy)) < 0.015);
  t.regex(separation(bySeed[0]), /was not tested/);
});

test('a probe that only reads length is not said to beat it, also where a class has the middle lengths', async (t) => {
  const [labels, random] = [alternating(90, 3), seededRandom(0, 'length')];
  const layers = [marked(noise(90, random), labels, 6)];
  const byLength = await probed(layers, labels, range(90), {
    lengths: labels.map((label) => 10 * 3 ** label + 3 * random()),
  });
  t.true(byLength.lengthAccuracy > 0.95);
  t.regex(separation(byLength), /no layer is shown to beat length/);
  t.regex(
    separation(await probed(layers, labels, range(90), { lengths: labels.map(() => 50 * random()) })),
    /probe beats at/,
  );
});

test('an interval is Wilson’s for half as many texts, and a group of copies counts once', (t) => {
  const hits = range(100).map((row) => Number(row < 80));
  assertClose(t, accuracyEstimate(hits, range(100)).interval, wilsonInterval(0.8, 99 / 2), 1e-12);
  const copied = accuracyEstimate([...hits, ...hits], [...range(100), ...range(100)]);
  assertClose(t, copied.interval, wilsonInterval(0.8, 99 / 2), 1e-12);
});

test('equally good runs are not said to differ, and a better one is', async (t) => {
  const labels = alternating(60);
  const differs = async (seed, sizes) => {
    const random = seededRandom(seed, 'runs');
    const layers = [...sizes, ...sizes].map((size) => marked(noise(60, random), labels, size));
    const { hits } = await probed(layers, labels, range(60), { seed, permutations: 0 });
    return accuracyGains([hits.slice(0, 2), hits.slice(2)], range(60), random).some(isClear);
  };
  for (const size of [0, 1.5]) t.true((await countOf(TRIALS, (seed) => differs(seed, [size, size]))) <= 11);
  t.true((await countOf(20, (seed) => differs(seed, [0, 6]))) >= 18);
  const [{ value, interval }] = accuracyGains([[labels, labels]], range(60), seededRandom(0, 'same'));
  t.true(value === 0 && interval[0] < 0 && interval[1] > 0);
});

test('up to 100 labels are classes, and every other text has its true reason', (t) => {
  const names = [...range(102 * 5).map((row) => `label ${row % 102}`), 'rare', 'rare', 'NA'];
  const { classes, unclassed } = classesOf(names, range(names.length));
  t.deepEqual([classes.length, unclassed], [100, { noLabel: 1, fewGroups: 2, rareLabels: ['rare'], manyLabels: 10 }]);
  const sentence = separation({ rows: names, layers: [], classes, unclassed, label: {} });
  t.regex(sentence, /1 text with no label; 2 texts whose label has fewer than 5 .*; 10 texts .* the 100/);
});

test('shuffled lengths stay together in groups of their size', (t) => {
  const groups = [0, 0, 1, 1, 2, 2, 3, 4];
  const permuted = permutedValues(groups, groups, seededRandom(1, 'lengths'));
  t.notDeepEqual(permuted, groups);
  t.deepEqual(permuted.toSorted(), groups);
  for (const row of [0, 2, 4]) t.is(permuted[row], permuted[row + 1]);
});

test('states that repeat others to rounding leave the intrinsic dimension as it is without them', async (t) => {
  const { run } = await homology({ run: join(ROOT, 'test/fixtures/cases/states/near-copies.npy'), out: scratch(t) });
  const { layers, duplicates } = await analyze({ run, draws: 0, alphaDraws: 0, threads: 1 });
  t.deepEqual(duplicates, range(110).slice(100));
  assertClose(t, [layers[0].measures.intrinsicDimension], [4.25], 0.005);
});

test('a copy in half precision is a copy, and a text that differs in one layer is none', (t) => {
  const points = noise(20, seededRandom(0, 'copies'));
  const inBfloat16 = (value) =>
    new Float32Array(new Int32Array(Float32Array.of(value).buffer).map((bits) => bits & ~0xffff).buffer)[0];
  const nearly = [...points, points[0].map((value) => value * 1.002)];
  t.deepEqual(distinctRows([matrixFromRows(nearly)]), range(21));
  t.deepEqual(distinctRows([matrixFromRows(nearly.map((point) => point.map(inBfloat16)))]), range(20));
  t.deepEqual(distinctRows([[...points, points[0]], nearly].map(matrixFromRows)), range(21));
});

test('a text whose copy has another label is in no class, and is counted', async (t) => {
  const points = marked(noise(20, seededRandom(0, 'twice')), alternating(20), 9);
  const texts = range(40).map((row) => ({ label: 'ab'[(row + Number(row >= 20)) % 2] }));
  const run = await runOfClouds(t, [[...points, ...points]], { texts });
  const analysis = await analyze({ run, draws: 0, alphaDraws: 0, threads: 1 });
  t.regex(separation(analysis), /^No classes were compared.* 20 texts whose copies have different labels\./);
});
