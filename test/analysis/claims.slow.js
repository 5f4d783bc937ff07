// The clusters, the correction across tests, and the sentences of designs that were once misjudged.
import test from 'ava';
import fc from 'fast-check';
import { claimsOf } from '../../dist/analysis/claims.js';
import { columnLinks } from '../../dist/analysis/column-links.js';
import { describeAnalysis } from '../../dist/commands/analyze/text.js';
import { range } from '../../dist/core/arrays.js';
import { seededRandom } from '../../dist/core/random.js';
import { analyze, analyzeStates, homology, reduce } from '../../dist/index.js';
import { recipeOf, tested } from '../support/analysis.js';
import { savedCase } from '../support/cases.js';
import { CONTROLS } from '../support/controls.js';
import { fixture, scratch } from '../support/files.js';
import { blurred, clustered } from '../support/loops.js';
import { assertClose } from '../support/numbers.js';

const layerWith = (values, layer = '00') => ({
  layer,
  tests: Object.fromEntries(Object.entries(values).map(([name, correctedP]) => [name, { correctedP }])),
});

test('claims are those of Holm’s procedure', (t) => {
  const names = ['leadingLoop', 'leadingAlphaLoop', 'probe', 'clusters'];
  const property = fc.property(fc.array(fc.integer({ min: 1, max: 60 }), { minLength: 4, maxLength: 4 }), (values) => {
    const sorted = range(4).sort((a, b) => values[a] - values[b]);
    const failed = sorted.findIndex((own, rank) => values[own] * (4 - rank) > 50);
    const claims = claimsOf([layerWith(Object.fromEntries(names.map((name, own) => [name, values[own] / 1000])))]);
    t.deepEqual(
      claims.map(({ test }) => test),
      names.filter((_, own) => failed < 0 || sorted.indexOf(own) < failed),
    );
  });
  fc.assert(property, { seed: 1 });
});

test('a ring takes its order’s place, and neither lesser tests nor loops beside a stated order count', (t) => {
  const layers = [
    layerWith({ order: 0.001, ring: 0.02, clusters: 0.5, leadingLoop: 0.01, spread: 0.01 }),
    layerWith({ order: 0.03, ring: 0.03, clusters: 1 }, '01'),
  ];
  t.deepEqual(claimsOf(layers), [
    { test: 'order', layers: ['00'], p: 0.002 },
    { test: 'ring', layers: ['00'], p: 0.04 },
  ]);
});

test('any number of clusters is counted, and outliers are in none', async (t) => {
  for (const count of [2, 7, 20]) {
    const random = seededRandom(count, 'clusters');
    const points = [...blurred(clustered(100, count, random, 40), 0.2, random), range(40).fill(1), range(40).fill(-1)];
    const [{ clusters }] = await tested({ layers: [points], alphaDraws: 0 }, ['clusters']);
    t.is(clusters.sizes.length, count);
    t.deepEqual(clusters.members, [...range(100).map((row) => clusters.members[row % count]), -1, -1]);
  }
});

test('the tail of a skewed amount among few texts is no cluster, but a minority that stands apart is', async (t) => {
  const { make } = CONTROLS.find(({ name }) => name === 'A skewed amount');
  const passes = async (design) =>
    (await tested({ ...design, alphaDraws: 0 }, ['clusters']))[0].tests.clusters.significant;
  let found = 0;
  for (const seed of range(100))
    found += Number(await passes({ ...make(seededRandom(seed, 'tail'), { count: 40 }), seed }));
  t.true(found <= 7, `${found} of 100`);
  const random = seededRandom(0, 'minority');
  t.true(
    await passes({
      layers: [range(40).map((row) => range(12).map((axis) => Number(row < 6 && axis === 0) + random() / 5))],
    }),
  );
});

test('near copies within groups do not make clusters of noise, nor hide real ones', async (t) => {
  const clustersIn = async (name, seed, changes) => {
    const design = CONTROLS.find((own) => own.name === name).make(seededRandom(seed, name));
    return (await tested({ ...design, seed, alphaDraws: 0, ...changes }, ['clusters']))[0].clusters;
  };
  const alarms = async (changes) => {
    let count = 0;
    for (const seed of range(200)) if (await clustersIn('Noise, in tight groups of 3', seed, changes)) count++;
    return count;
  };
  const [unmarked, marked] = [await alarms({ groups: undefined }), await alarms()];
  // A rate of 5% gives over 18 alarms less than once in a hundred. The rate itself is measured by bench/controls.js.
  t.true(unmarked > 36 && marked <= 18, `${unmarked} and ${marked} of 200`);
  for (const method of ['subspace', 'top-bottom', 'none']) {
    const found = await clustersIn('Two clusters, in tight groups of 3', 0, { recipe: recipeOf(method, 30) });
    t.deepEqual(found.sizes, [30, 30]);
  }
  t.deepEqual((await clustersIn('Four clusters, in tight groups of 5', 0)).sizes, [15, 15, 15, 15]);
});

test('groups that are clusters in their own right are still found', async (t) => {
  for (const count of [4, 20]) {
    const random = seededRandom(count, 'groups');
    const layers = [blurred(clustered(100, count, random, 40), 0.2, random)];
    const [{ clusters }] = await tested({ layers, groups: range(100).map((row) => row % count) }, ['clusters']);
    t.is(clusters.sizes.length, count);
  }
});

test('the clusters’ agreement with a column is scikit-learn’s adjusted Rand index', (t) => {
  const { clusters: members, classes, index } = fixture('loops.json').agreement;
  const columns = new Map([
    ['kind', classes.map((own) => 'abc'[own])],
    ['amount', members.map((own, row) => String(own + (row % 7) / 1000))],
    ['coarse', members.map((own, row) => String(10 * Number(own === 0) + row / 100))],
    ['coin', members.map((_, row) => 'ab'[row % 2])],
  ]);
  const [{ clusterColumns }] = columnLinks([{ clusters: { members } }], {
    columns,
    groups: range(40),
    seed: 0,
  }).byLayer;
  const of = Object.fromEntries(clusterColumns.map((own) => [own.column, own]));
  t.deepEqual([of.kind.significant, of.coin.significant, of.coarse.observed < 0.9], [true, false, true]);
  assertClose(t, [of.amount.observed, of.kind.observed], [1, index], 1e-9);
});

test('a shape that goes with the texts’ length says so beside its column, whatever the outliers', async (t) => {
  const [random, rows] = [seededRandom(0, 'lengths'), range(90)];
  const sentenceOf = async (pointOf, columns) => {
    const states = { '00': rows.map((row) => range(12).map((axis) => (pointOf(row)[axis] ?? 0) + random() / 10)) };
    return (await analyzeStates({ states, columns, dims: 8, alphaDraws: 0, threads: 1 })).claims[0].sentence;
  };
  const textsOf = (lengthOf) => rows.map((row) => `${100 + row}${'!'.repeat(lengthOf(row))}`);
  const corner = (row) => range(3).map((axis) => Number(axis === row % 3));
  for (const outlier of [3, 400]) {
    const columns = {
      text: textsOf((row) => (row === 2 ? outlier : row % 3)),
      kind: rows.map((row) => 'abc'[row % 3]),
    };
    t.regex(await sentenceOf(corner, columns), /match “kind” .* only from the texts’ length \(agreement 1\.00\)\.$/);
  }
  const onRing = (row) => [Math.cos, Math.sin].map((wave) => wave((2 * Math.PI * row) / 90));
  t.regex(await sentenceOf(onRing, { text: textsOf((row) => row) }), /loop .* only from the texts’ length \(9\d/);
  for (const pointOf of [corner, onRing])
    t.notRegex(await sentenceOf(pointOf, { text: textsOf(() => Math.floor(30 * random())) }), /length/);
  const group = rows.map((row) => `g${Math.floor(row / 3)}`);
  t.regex(await sentenceOf(corner, { group }), /only from the texts’ groups, which hold up to 3 each/);
});

async function analysed(t, states, texts, options) {
  const [run, quick] = [savedCase(`states/${states}.npy`), { threads: 1, draws: 19, alphaDraws: 0, ...options }];
  const made = await reduce({ run, texts: savedCase(`states/${texts}.csv`), out: scratch(t), dims: 20, threads: 1 });
  await homology({ run: made.run, maxDim: 0, threads: 1 });
  return analyze({ run: made.run, ...quick });
}

const sentenceOf = ({ claims }, name) => claims.find(({ test }) => test === name)?.sentence;

test('a C of 255° is ordered, with a gap of 4.5 steps, and is not called a ring', async (t) => {
  const found = await analysed(t, 'arc', 'places', { cycleColumn: 'place', draws: 0 });
  t.regex(sentenceOf(found, 'order'), /the widest gap, from “11” to “0”, is 4\.[456] steps/);
  t.is(sentenceOf(found, 'ring'), undefined);
  t.regex(describeAnalysis(found)[0], /In no layer is it shown that the 12 values .* close into a ring/);
});

test('a ring whose odd and even values lie apart is a ring', async (t) => {
  const found = await analysed(t, 'ring-and-parity', 'ring-and-parity', { cycleColumn: 'k', draws: 0 });
  t.regex(sentenceOf(found, 'ring'), /close into a ring at layer 00: the widest gap, .* is 1\.\d steps/);
});

test('twelve plain clusters are twelve, and the terminal’s table fits 100 columns', async (t) => {
  const found = await analysed(t, 'clusters', 'places', { alphaDraws: 19, labelColumn: 'place' });
  t.regex(sentenceOf(found, 'clusters'), /: 12 clusters stay apart for .*, and match “place”/);
  const [, table] = describeAnalysis(found);
  t.regex(table, /^layer +Rips lead +Alpha lead +probe +cluster gap\n/);
  for (const row of table.split('\n').slice(0, 2)) t.true(row.length <= 100);
});
