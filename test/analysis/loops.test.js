import test from 'ava';
import fc from 'fast-check';
import { diagramsOf, normalisedMetric } from '../../dist/analysis/cloud.js';
import { columnLinks } from '../../dist/analysis/column-links.js';
import { faultOf, strataOf, variableOf, withinStrata } from '../../dist/analysis/columns.js';
import { groupsWithin, permutedLabels } from '../../dist/analysis/design.js';
import { cycleDesign } from '../../dist/analysis/loops/cycle-column.js';
import { gapOf } from '../../dist/analysis/loops/gap.js';
import { closingGap, longestBars } from '../../dist/analysis/loops/lead.js';
import { distancesOf, orderliness, windingLifetime } from '../../dist/analysis/loops/winding.js';
import { deviation, mean, range } from '../../dist/core/arrays.js';
import { matrixFromRows, squaredDistances } from '../../dist/core/matrix.js';
import { chiSquared, seededRandom } from '../../dist/core/random.js';
import { kindOf } from '../../dist/data/labels.js';
import { sampleOfRun } from '../../dist/data/sample.js';
import { probeErrors } from '../../dist/stats/probe.js';
import { circularCoordinates } from '../../dist/topology/measures/circular-coordinates.js';
import { recipeOf, tested } from '../support/analysis.js';
import { CONTROLS } from '../support/controls.js';
import { fixture } from '../support/files.js';
import * as clouds from '../support/loops.js';
import { anisotropic } from '../support/noise.js';
import { assertClose } from '../support/numbers.js';

const {
  angleError,
  blurred,
  circleAt,
  crossed,
  goesRound,
  asCycle,
  evenAngles,
  noise,
  offCentre,
  openCurve,
  unevenCycle,
} = clouds;
const REFERENCES = fixture('loops.json');
const polygon = (count) => evenAngles(count).map((angle) => [Math.cos(angle), Math.sin(angle)]);

async function leadTests(points, recipe, plan) {
  const [{ leads, tests }] = await tested({ layers: [points], recipe, ...plan }, ['leadingLoop', 'leadingAlphaLoop']);
  return {
    rips: { lead: leads.rips, test: tests.leadingLoop },
    alpha: { lead: leads.alpha, test: tests.leadingAlphaLoop },
  };
}

const cycleTests = async (design) => (await tested(design, ['order', 'ring'])).map(({ tests }) => tests);

function allAngles(points, loops) {
  const metric = normalisedMetric(matrixFromRows(points));
  return circularCoordinates(metric, longestBars(diagramsOf(metric, 'rips')[1]).slice(0, loops));
}

const anglesOf = (points) => allAngles(points, 1)[0];

test('a torus’s two angles equal DREiMac’s toroidal coordinates', (t) => {
  for (const { points, angles } of REFERENCES.tori) {
    const found = allAngles(points, 2);
    for (const expected of angles) t.true(Math.min(...found.map((own) => angleError(own, expected))) < 0.01);
  }
});

test('a few classes or crossed factors make no loop', async (t) => {
  for (const { name, make } of CONTROLS.filter((own) => /^(Three tight|Two by)/.test(own.name))) {
    const [{ loops }] = await tested(make(seededRandom(0, name)), ['leadingLoop', 'leadingAlphaLoop']);
    t.deepEqual(loops, { rips: 0, alpha: 0 }, name);
  }
});

test('two circles are counted as two, and each gets its angle', async (t) => {
  const shape = range(80).map((row) =>
    clouds
      .onCircle((Math.PI * row) / 20, row < 40 ? 1 : 0.5)
      .with(0, row < 40 ? Math.cos((Math.PI * row) / 20) : 3 + Math.cos((Math.PI * row) / 20) / 2),
  );
  const points = clouds.planted(shape, 0.05, seededRandom(0, 'circles'), 20);
  const [{ loops, leads }] = await tested({ layers: [points], alphaDraws: 0 }, ['leadingLoop']);
  t.deepEqual(loops, { rips: 2 });
  t.true(angleError(leads.rips.angles.slice(0, 40), evenAngles(40)) < 0.3);
  t.true(angleError(leads.rips.moreAngles[0].slice(40), evenAngles(40)) < 0.3);
});

test('a circle in noise of all directions stands out once it is denoised', async (t) => {
  const errors = anisotropic(200, range(50).fill(0.2), seededRandom(0, 'all directions'));
  const points = polygon(200).map((point, row) => errors[row].map((error, axis) => error + (point[axis] ?? 0)));
  const { rips } = await leadTests(points, recipeOf('none', 50), { alphaDraws: 0 });
  t.like(rips, { lead: { view: 'denoised', count: 1 }, test: { significant: true } });
  t.true(
    goesRound(
      rips.lead.angles,
      range(200).map((row) => Math.floor(row / 25)),
    ),
  );
});

test('the gap of any arc has its width and place, whatever is odd about its values', (t) => {
  const widths = fc.double({ min: 1.2, max: 6, noNaN: true });
  const arcs = fc.record({
    count: fc.constantFrom(7, 12, 24),
    width: widths,
    first: fc.nat(6),
    own: fc.array(fc.nat(3), { minLength: 25, maxLength: 25 }),
  });
  const property = fc.property(arcs, ({ count, width, first, own }) => {
    const points = range(count).map((value) => [
      ...clouds.onCircle((2 * Math.PI * ((value - first + count) % count)) / (count - 1 + width)),
      count % 2 === 0 ? own[24] * (-1) ** value : 0,
      ...range(count).map((axis) => (axis === value ? own[value] : 0)),
    ]);
    const { steps, interval, start } = gapOf(squaredDistances(matrixFromRows(points)));
    assertClose(t, [steps, ...interval], [width, width, width], 0.01);
    t.is(start, (first + count - 1) % count);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('odd and oval rings are rings, and arcs, rough curves and a line gone over twice are not', async (t) => {
  for (const { name, make, holds = [] } of CONTROLS.filter((own) =>
    /^12 values (on a ring|on an arc of 2|on a rough|that rise)/.test(own.name),
  )) {
    const [{ order, ring }] = await cycleTests(make(seededRandom(0, name)));
    t.deepEqual([order.significant, ring.significant], [true, holds.includes('ring')], name);
  }
});

test('angles equal DREiMac’s, and those of a regular polygon', (t) => {
  for (const { points, angles } of REFERENCES.circles) t.true(angleError(anglesOf(points), angles) < 1e-4);
  t.true(angleError(anglesOf(polygon(20)), evenAngles(20)) < 1e-5);
});

test('angles follow the longest loop, beside a smaller one, a copy and an outlier', (t) => {
  const small = polygon(12).map(([x, y]) => [1.5 + 0.5 * x, 0.5 * y]);
  const angles = anglesOf([...polygon(30), ...small, polygon(30)[7], [0, 9]]);
  t.true(goesRound(angles.slice(0, 30), range(30)));
  assertClose(t, [angles[42]], [angles[7]], 1e-6);
  t.true(angles.slice(7, 9).includes(angles[43]) || angles[43] === angles[42]);
});

test('any noisy circle’s angles go once round', (t) => {
  const holds = (seed) => {
    const random = seededRandom(seed, 'circle');
    const points = blurred(circleAt(evenAngles(48), 1, random, 6), 0.12, random);
    return goesRound(
      anglesOf(points),
      range(48).map((row) => row >> 3),
    );
  };
  t.notThrows(() => fc.assert(fc.property(fc.nat(), holds), { seed: 1, numRuns: 30 }));
});

test('a loop stands out on a circle, and on a cone by its directions, but not in a lattice, a curve or flat noise', async (t) => {
  const random = seededRandom(0, 'leads');
  const outcome = (points) => leadTests(points, recipeOf('subspace', 10));
  const circle = offCentre(blurred(circleAt(evenAngles(60), 1, random, 30), 0.05, random), random);
  t.like(await outcome(circle), { rips: { test: { significant: true } }, alpha: { test: { significant: true } } });
  const sizes = range(60).map(() => 0.2 + 4 * random());
  const stretched = polygon(60).map(([x, y], row) => [x, y, 1].map((value) => value * sizes[row]));
  t.like((await outcome(stretched)).rips, { lead: { view: 'directions' }, test: { significant: true } });
  for (const points of [crossed(6, 10, random, 30), openCurve(60, 15, random, 30), noise(60, random, 30)])
    t.like((await outcome(offCentre(blurred(points, 0.1, random), random))).rips.test, { significant: false });
  const flat = (await outcome(anisotropic(60, [1, 1, 0.02], random))).rips;
  t.true(flat.lead.ratio > 4);
  t.false(flat.test.significant);
});

test('an arc’s loop jumps the gap between its ends, and stands out only if it outlasts that', async (t) => {
  const outcome = async (points) =>
    (await leadTests(polygon(60).slice(0, points), recipeOf('none', 2), { draws: 39 })).rips;
  const [closed, open] = [await outcome(60), await outcome(46)];
  const gap = closingGap(normalisedMetric(matrixFromRows(polygon(60).slice(0, 46))), open.lead.birth);
  assertClose(t, [gap / open.lead.birth], [1 - Math.sin(Math.PI / 60) / Math.sin(Math.PI / 4)], 1e-9);
  t.deepEqual([closed.test.significant, open.test.p], [true, 1]);
});

test('order and winding have their closed forms on a hexagon and on a line', (t) => {
  const hexagon = distancesOf(matrixFromRows(polygon(6)));
  const scale = (6 + 6 * Math.sqrt(3) + 6) / 15;
  const expected = [1 - 1 / scale, (Math.sqrt(3) - 1) / scale];
  assertClose(t, [orderliness(hexagon), windingLifetime(hexagon)], expected, 1e-12);
  for (const count of [6, 7, 12]) t.is(windingLifetime(distancesOf(matrixFromRows(range(count).map((x) => [x])))), 0);
});

test('a ring is told from an open curve and from unordered values', async (t) => {
  const random = seededRandom(0, 'rings');
  const ring = blurred(circleAt(evenAngles(12), 2, random), 0.5, random);
  const layers = [ring, blurred(openCurve(12, 3, random), 0.2, random), noise(12, random)];
  // The last layer's texts differ, and its centroids do not.
  const twice = [...layers.map((points) => [...points, ...points]), range(24).map((row) => [row < 12 ? 1 : -1, 2])];
  const tests = await cycleTests({
    ...asCycle(...layers),
    layers: twice,
    columns: { place: range(24).map((row) => row % 12) },
  });
  t.deepEqual(
    tests.map(({ order, ring }) => [order?.significant, ring?.significant]),
    [
      [true, true],
      [true, false],
      [false, false],
      [undefined, undefined],
    ],
  );
});

test('uneven counts and uneven strata do not pass for order', async (t) => {
  const random = seededRandom(0, 'uneven');
  for (const isStratified of [false, true])
    t.false((await cycleTests(unevenCycle(isStratified, random)))[0].order.significant);
});

test('chi-squared draws have their mean and variance', (t) => {
  const random = seededRandom(0, 'chi');
  for (const freedom of [1, 2, 50]) {
    const draws = range(20_000).map(() => chiSquared(freedom, random));
    assertClose(t, [mean(draws) / freedom, deviation(draws) ** 2 / (2 * freedom)], [1, 1], 0.08);
  }
});

test('angles predict the columns that go with them, and no other', (t) => {
  const random = seededRandom(0, 'columns');
  const angles = evenAngles(60);
  const cells = {
    arc: angles.map((angle) => `arc ${Math.floor(angle)}`),
    degrees: angles,
    height: angles.map(Math.sin),
    coin: angles.map(() => random() < 0.5),
    noise: angles.map(random),
  };
  const columns = new Map(Object.entries(cells).map(([name, own]) => [name, own.map(String)]));
  const layout = { columns, groups: range(60), seed: 0 };
  const [{ angleColumns: found }] = columnLinks([{ leads: { rips: { angles } } }], layout).byLayer;
  t.deepEqual(found.flatMap(({ column, significant }) => (significant ? [column] : [])).sort(), [
    'arc',
    'degrees',
    'height',
  ]);
  t.true(found.find(({ column }) => column === 'degrees').observed > 0.9);
  assertClose(t, [found.find(({ column }) => column === 'height').observed], [1], 1e-6);
});

test('the regression’s errors equal scikit-learn’s', (t) => {
  const { features, labels, errors } = REFERENCES.regression;
  const folds = range(5).map((fold) => ({
    train: range(30).filter((row) => row % 5 !== fold),
    test: range(30).filter((row) => row % 5 === fold),
  }));
  assertClose(t, probeErrors(matrixFromRows(features), [labels], folds)[0], errors, 1e-9);
});

test('numbers are classes if they are a few levels or count classes, and otherwise amounts', (t) => {
  const kind = (count, valueAt) => kindOf(range(count).map((row) => String(valueAt(row))));
  t.deepEqual(
    [
      kind(9, (row) => row % 2),
      kind(50, (row) => 1 + (row % 5)),
      kind(300, (row) => row % 77),
      kind(60, (row) => (row % 6) / 2),
      kind(9, (row) => `a${row}`),
    ],
    range(5).fill('classes'),
  );
  t.deepEqual(
    [kind(300, (row) => 1900 + (row % 99)), kind(30, Math.sqrt), kind(30, (row) => row || 'n/a')],
    range(3).fill('numbers'),
  );
  const faultIn = (cellAt) => faultOf(variableOf('c', range(12).map(cellAt)));
  t.is(
    faultIn(() => 'NA'),
    'is empty',
  );
  t.is(
    faultIn((row) => 'aA'[row % 2]),
    'has one value',
  );
  t.is(
    faultIn((row) => `a${row}`),
    'has a value of its own for most texts',
  );
  t.is(
    faultIn((row) => (row < 3 ? `${row}` : '')),
    'has a value for only 3 texts',
  );
  t.is(
    faultIn((row) => `${row || 'low'}`),
    'has "low" among its numbers',
  );
  t.is(
    faultIn((row) => ['a', 'b', ''][row % 3]),
    undefined,
  );
  const amounts = range(400).map((row) => ({ label: row % 5 ? '0' : String(row / 7), group: '' }));
  t.true(sampleOfRun(amounts, 40, 0).filter((row) => amounts[row].label === '0').length > 24);
});

test('a cycle is read from names or numbers, and a degenerate one is refused by name', (t) => {
  const days = cycleDesign('day', ['sun', 'Monday', 'Tues.', 'WED', '', 'thursday', 'Fri', 'Saturday', 'mon']);
  t.like(days, { period: 7, members: [[1, 8], [2], [3], [5], [6], [7], [0]] });
  const hours = range(25).map(String);
  t.like(cycleDesign('hour', hours, 24), { values: hours.slice(0, 24), members: [[0, 24]] });
  t.is(
    cycleDesign(
      'month',
      range(24).map((row) => String(1 + (row % 12))),
    ).period,
    12,
  );
  const arcs = cycleDesign(
    'bearing',
    range(360).map((degree) => String(degree - 180)),
    360,
  );
  t.deepEqual([arcs.values[1], arcs.members.map(({ length }) => length)], ['30 to 60', range(12).fill(30)]);
  for (const [cells, message, period] of [
    [['a', 'a'], /"c" has only "a" .* takes 6 values/],
    [['1', '2', '1'], /has only "1", "2"/],
    [['', 'NA'], /has no values/],
    [hours, /all different.*--period/],
    [[...hours, '0.5'], /not consecutive.*--period/],
    [hours.slice(0, 12), /has only "0", "1"/, 2],
    ['jan feb mar apr may june Smarch'.split(' '), /the value "Smarch"/],
    ['jan feb mar apr may june'.split(' '), /the period 12/, 6],
  ])
    t.throws(() => cycleDesign('c', cells, period), { name: 'UserError', message });
});

test('--within takes out each value’s mean, and keeps folds and shuffles from crossing its values', (t) => {
  const strata = strataOf(new Map([['topic', ['a', 'b', 'a', 'b', 'a', 'b', 'c', '', 'a']]]), 'Topic');
  t.deepEqual(strata, [0, 1, 0, 1, 0, 1, -1, -1, 0]);
  t.deepEqual([...withinStrata(matrixFromRows([[0], [10], [2], [16]]), [0, 1, 0, 1]).data], [6, 4, 8, 10]);
  const pairs = range(20).map((row) => row >> 1);
  t.deepEqual(groupsWithin(range(20), pairs), pairs);
  const design = { labels: range(20), groups: range(20).map((row) => [row]), strata: range(20).map((row) => row % 2) };
  const permuted = permutedLabels(design, seededRandom(0, 'strata'));
  t.notDeepEqual(permuted, design.labels);
  t.deepEqual(
    permuted.map((label) => label % 2),
    design.strata,
  );
});
