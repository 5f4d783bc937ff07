import test from 'ava';
import { reductionsOf } from '../../dist/analysis/layer.js';
import { modelLayer as modelOf, quickModel } from '../../dist/analysis/null-model.js';
import { rotated, rotationOf } from '../../dist/analysis/rotation.js';
import { mean, range } from '../../dist/core/arrays.js';
import { centred, columnMeans, matrixFromRows, rowProducts, transpose } from '../../dist/core/matrix.js';
import { seededRandom } from '../../dist/core/random.js';
import { testFamily } from '../../dist/stats/significance.js';
import { recipeOf, tested } from '../support/analysis.js';
import { anisotropic, fallingDeviations, layerNormed, withClusters, withLoop } from '../support/noise.js';
import { assertClose, distance, rowsOf } from '../support/numbers.js';

const RECIPE = recipeOf('subspace', 8);
const noise = (seed, count = 60, width = 70) =>
  anisotropic(count, fallingDeviations(width), seededRandom(seed, 'noise'));
const times = (factor, points) => points.map((point) => point.map((value) => factor * value));
const passed = (tests) => tests.map((own) => Object.keys(own).filter((name) => own[name].significant));
const modelLayer = async (layer) => modelOf({ ...layer, ...(await reductionsOf(layer)) });
const SHAPES = ['shapeH0', 'shapeRips', 'shapeAlpha'];
const differsInShape = ({ tests }) => SHAPES.some((name) => tests[name]?.significant);
const testsOf = async (...args) => (await tested(...args)).map(({ tests }) => tests);
const nullTests = (layers, recipe, plan) => testsOf({ layers, recipe, ...plan }, ['ripsLoop', 'alphaLoop', 'clusters']);
const classTests = (layers, labels, groups, recipe, plan) =>
  testsOf({ layers, labels, groups, recipe, ...plan }, ['spread', ...SHAPES]);

test('a p-value counts the observed value among the draws, and is corrected by the maximum', (t) => {
  const drawn = range(19);
  const [alone] = testFamily([{ observed: 16.5, drawn }]);
  t.like(alone, { p: 3 / 20, correctedP: 3 / 20, nullMean: 9, significant: false });
  assertClose(t, [alone.effect, alone.limit], [7.5 / Math.sqrt(30), 18], 1e-6);
  // The other member has the same values, and its largest in other draws.
  const [first] = testFamily([
    { observed: 16.5, drawn },
    { observed: 0, drawn: drawn.with(0, 16.5).with(1, 18).with(18, 1) },
  ]);
  t.is(first.correctedP, 5 / 20);
  t.like(testFamily([{ observed: 0, drawn: drawn.map(() => 0) }])[0], { correctedP: 1, effect: null });
});

test('the correction holds the level over many layers', (t) => {
  const random = seededRandom(0, 'family');
  const family = () =>
    range(6).map((layer) => ({ observed: layer + random(), drawn: range(19).map(() => layer + random()) }));
  const flagged = range(400).filter(() => testFamily(family()).some(({ significant }) => significant)).length;
  t.true(flagged > 8 && flagged < 32, `${flagged} of 400`);
});

test('the rotation keeps the covariance, and a draw has the observed norms about the observed mean', async (t) => {
  const states = matrixFromRows(noise(0, 20, 6).map((point) => point.map((value) => value + 3)));
  const [model, rotation] = [await modelLayer({ states, recipe: recipeOf('none', 6) }), rotationOf(20, 0, 0)];
  const scatter = (points) => rowProducts(transpose(points), transpose(points)).data;
  assertClose(t, scatter(centred(rotated(model.reduced, rotation))), scatter(centred(states)), 1e-9);
  const norms = (points) =>
    rowsOf(points)
      .map((point) => distance(point, columnMeans(states)))
      .sort((a, b) => a - b);
  assertClose(t, norms(rotated(model.states, rotation, model.norms)), norms(states), 1e-9);
});

test('near copies share one point of a draw, which has their own norm and not an outlier’s', async (t) => {
  const states = matrixFromRows([...noise(0, 19, 6), range(6).fill(50)]);
  const model = await modelLayer({ states, recipe: recipeOf('none', 6) });
  const copies = range(20).map((row) => (row < 16 ? row - (row % 4) : row));
  const points = rowsOf(rotated(model.states, rotationOf(20, 0, 0), model.norms, copies));
  t.deepEqual(
    points,
    copies.map((row) => points[row]),
  );
  const norms = points.map((point) => distance(point, Array.from(model.states.mean)));
  assertClose(
    t,
    norms,
    copies.map((row) => model.norms[row]),
    1e-9,
  );
});

test('restoring even norms leaves the leading direction its share of the variance', async (t) => {
  const states = matrixFromRows(layerNormed(noise(9, 200, 40)));
  const model = await modelLayer({ states, recipe: recipeOf('top-bottom', 4) });
  const varianceOf = (points) => mean(rowsOf(centred(points)).map(([first]) => first ** 2));
  const drawn = range(20).map((draw) => varianceOf(rotated(model.states, rotationOf(200, 0, draw), model.norms)));
  assertClose(t, [mean(drawn) / varianceOf(states)], [1], 0.08);
});

test('drawing in the reduced coordinates gives the distances of drawing in full, if the reducer loses nothing', async (t) => {
  const points = noise(1, 12, 30);
  const states = matrixFromRows([...points, points[0]]);
  const recipe = recipeOf('pca', 11);
  const models = [
    quickModel({ states, recipe, ...(await reductionsOf({ states, recipe })) }),
    await modelLayer({ states, recipe: recipeOf('top-bottom', 8) }),
  ];
  const [narrow, full] = models.map((model) => rowsOf(rotated(model.states, rotationOf(13, 0, 0), model.norms)));
  t.deepEqual([narrow[0].length, full[0].length], [11, 30]);
  assertClose(
    t,
    narrow.map((point) => distance(point, narrow[0])),
    full.map((point) => distance(point, full[0])),
    1e-6,
  );
});

test('a planted loop and planted clusters are found in their own layers, at any scale', async (t) => {
  const layers = [noise(2), withLoop(noise(3), 6, seededRandom(0, 'loop')), withClusters(noise(4), 6)];
  const tests = await nullTests(layers, RECIPE, { draws: 39, alphaDraws: 39 });
  t.deepEqual(passed(tests), [[], ['ripsLoop', 'alphaLoop'], ['clusters']]);
  const scaled = await nullTests(layers.with(1, times(1000, layers[1])).with(0, times(1e-3, layers[0])), RECIPE, {
    draws: 39,
    alphaDraws: 39,
  });
  const pValues = (all) => all.flatMap((own) => Object.values(own).map(({ correctedP }) => correctedP));
  t.deepEqual(pValues(scaled), pValues(tests));
});

test('two clusters that hold nearly all the variance are found', async (t) => {
  t.deepEqual(passed(await nullTests([withClusters(noise(8), 200)], RECIPE, { alphaDraws: 0 })), [['clusters']]);
});

test('a class that is shrunk or moved does not differ in shape, and a ring does', async (t) => {
  const labels = range(100).map((row) => row % 2);
  const altered = (seed, alter) => {
    const points = noise(seed, 100, 6);
    const others = alter(points);
    return points.map((point, row) => (labels[row] ? others[row] : point));
  };
  const layers = [
    altered(5, (points) => times(0.5, points)),
    altered(6, (points) => points.map((point) => point.with(0, point[0] + 50))),
    altered(7, (points) => withLoop(times(0.05, points), 1.6, seededRandom(0, 'ring'))),
  ];
  const tests = await classTests(layers, labels, range(100), recipeOf('none', 6), {
    permutations: 39,
    alphaClasses: true,
  });
  t.deepEqual(
    tests.map(({ spread }) => spread.significant),
    [true, false, false],
  );
  t.deepEqual(
    tests.map((own) => differsInShape({ tests: own })),
    [false, false, true],
  );
  t.true(tests[2].shapeAlpha.effect > 3);
});

test('the reducer does not make a shrunk class differ in shape, nor look tighter than it is', async (t) => {
  const labels = range(80).map((row) => row % 2);
  const white = (seed) => anisotropic(80, new Array(200).fill(1), seededRandom(seed, 'white'));
  const layers = range(3).map((seed) =>
    white(seed).map((point, row) => (labels[row] ? times(0.7, [point])[0] : point)),
  );
  for (const tests of await classTests(layers, labels, range(80), recipeOf('subspace', 20))) {
    t.false(differsInShape({ tests }));
    assertClose(t, [Math.exp(-tests.spread.observed)], [0.7], 0.03);
  }
});
