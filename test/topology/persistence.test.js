import test from 'ava';
import fc from 'fast-check';
import { barsOf, matrixFromRows, persistence } from '../../dist/index.js';
import { metricOfPoints } from '../../dist/topology/metric.js';
import { diagramsOf } from '../../dist/topology/persistence.js';
import { fixture } from '../support/files.js';
import { assertSameBars, distance, gaussianCloud, PROPERTY, rotatedInto } from '../support/numbers.js';
import { textbookDiagrams } from '../support/textbook.js';

const COMPLEXES = ['rips', 'alpha'];
const bars = (points, complex, input) => persistence(points, { complex, input }).diagrams.map(barsOf);
const grid = (side) => Array.from({ length: side * side }, (_, index) => [index % side, Math.floor(index / side)]);
const ring = (count) =>
  Array.from({ length: count }, (_, index) => [Math.cos, Math.sin].map((wave) => wave((2 * Math.PI * index) / count)));
const distancesOf = (points) => points.map((a) => points.map((b) => distance(a, b)));

function assertSameDiagrams(t, actual, expected, tolerance) {
  t.is(actual.length, expected.length);
  for (const dimension of actual.keys()) assertSameBars(t, actual[dimension], expected[dimension], tolerance);
}

// Small whole coordinates give many ties, duplicates, and flat and right-angled triangles.
const tiedClouds = fc.integer({ min: 1, max: 6 }).chain((width) =>
  fc.array(fc.array(fc.integer({ min: 0, max: 3 }), { minLength: width, maxLength: width }), {
    minLength: 1,
    maxLength: 16,
    size: 'max',
  }),
);
const gaussianClouds = fc
  .tuple(fc.integer({ min: 3, max: 18 }), fc.constantFrom(2, 3, 8, 50), fc.nat())
  .map((shape) => gaussianCloud(...shape));

for (const { name, points, rips, alpha } of fixture('geometry.json').clouds) {
  test(`Rips equals Ripser on ${name}`, (t) => assertSameDiagrams(t, bars(points, 'rips'), rips, 1e-5));
  if (alpha) test(`Alpha equals GUDHI on ${name}`, (t) => assertSameDiagrams(t, bars(points, 'alpha'), alpha));
}

for (const complex of COMPLEXES) {
  test(`${complex} equals a textbook reduction, with ties and duplicates`, (t) => {
    const agrees = (points) => assertSameDiagrams(t, bars(points, complex), textbookDiagrams(points, complex));
    fc.assert(fc.property(fc.oneof(tiedClouds, gaussianClouds), agrees), { ...PROPERTY, numRuns: 400 });
  });

  test(`${complex}: the path for long columns equals a textbook reduction`, (t) => {
    const noisyRings = fc
      .nat()
      .map((seed) =>
        gaussianCloud(36, 2, seed).map((noise, index) =>
          ring(36)[index].map((value, axis) => value + 0.2 * noise[axis]),
        ),
      );
    const agrees = (points) => {
      const diagrams = diagramsOf(metricOfPoints(matrixFromRows(points)), complex, 1, 0).map(barsOf);
      assertSameDiagrams(t, diagrams, textbookDiagrams(points, complex));
    };
    fc.assert(fc.property(fc.oneof(tiedClouds, gaussianClouds), agrees), PROPERTY);
    fc.assert(fc.property(noisyRings, agrees), { ...PROPERTY, numRuns: 8 });
  });

  test(`${complex}: long and short columns give the same diagram on a larger ring`, (t) => {
    const noise = gaussianCloud(160, 6);
    const metric = metricOfPoints(
      matrixFromRows(ring(160).map((point, row) => noise[row].map((value, axis) => 0.12 * value + (point[axis] ?? 0)))),
    );
    for (const longColumn of [0, 20])
      t.deepEqual(diagramsOf(metric, complex, 1, longColumn), diagramsOf(metric, complex, 1, Infinity));
  });

  test(`${complex}: values are diameters`, (t) => {
    const square = grid(2).map((point) => point.map((value) => 6 * value));
    assertSameDiagrams(t, bars(square, complex), [
      [
        [0, 6],
        [0, 6],
        [0, 6],
        [0, Infinity],
      ],
      [[6, 6 * Math.SQRT2]],
    ]);
  });

  test(`${complex}: a flat grid in 50-D has one loop per cell`, (t) => {
    const padded = grid(3).map((point) => [...point, ...new Array(48).fill(0)]);
    t.deepEqual(bars(padded, complex)[1], new Array(4).fill([1, Math.SQRT2]));
  });

  test(`${complex}: rounding invents no bars on a rotated grid`, (t) => {
    const loops = bars(rotatedInto(50, grid(20)), complex)[1];
    t.is(loops.length, 361);
    assertSameBars(t, loops, new Array(361).fill([1, Math.SQRT2]));
  });

  test(`${complex}: repeated rows, order, rotation and scale change nothing`, (t) => {
    const points = gaussianCloud(40, 5);
    const expected = bars(points, complex);
    assertSameDiagrams(t, bars([...points, ...points.slice(0, 9), points[0]], complex), expected);
    assertSameDiagrams(t, bars(rotatedInto(30, points.toReversed()), complex), expected);
    assertSameDiagrams(t, bars(distancesOf(points), complex, 'distances'), expected);
    for (const factor of [1e-200, 1e-9, 1e9, 1e200]) {
      const scaled = (rows) => rows.map((row) => row.map((value) => value * factor));
      assertSameDiagrams(t, bars(scaled(points), complex), expected.map(scaled));
    }
  });

  test(`${complex}: a zero distance is an edge`, (t) => {
    t.deepEqual(bars([[0], [0], [4]], complex), [
      [
        [0, 4],
        [0, Infinity],
      ],
      [],
    ]);
  });

  test(`${complex}: tiny inputs`, (t) => {
    t.throws(() => bars([], complex), { name: 'UserError', message: /no points/ });
    t.deepEqual(bars([[1, 2]], complex), [[[0, Infinity]], []]);
    t.deepEqual(bars(new Array(20).fill([1, 2]), complex), [[[0, Infinity]], []]);
    t.deepEqual(
      bars(
        [
          [0, 0],
          [3, 4],
        ],
        complex,
      ),
      [
        [
          [0, 5],
          [0, Infinity],
        ],
        [],
      ],
    );
  });

  test(`${complex}: triangle keys past 2³² stay exact`, (t) => {
    // The far square's edges rank above the 2 million of the line, whose points form no loop.
    const line = Array.from({ length: 2996 }, (_, index) => [index / 3000, 0]);
    const square = grid(2).map(([x, y]) => [100 + 6 * x, 6 * y - 3]);
    const [longest] = bars([...line, ...square], complex)[1].filter(([birth]) => birth < 50);
    assertSameBars(t, [longest], [[6, 6 * Math.SQRT2]]);
  });

  test(`${complex}: too many points are refused at once, with the limit`, (t) => {
    t.throws(() => bars(gaussianCloud(20_000, 1), complex), {
      name: 'UserError',
      message: /20,000 points.*limit is \d+,000/,
    });
  });
}

test('an equilateral triangle has a loop in Alpha alone', (t) => {
  const triangle = [
    [0, 0],
    [1, 0],
    [0.5, Math.sqrt(3) / 2],
  ];
  t.deepEqual(bars(triangle, 'rips')[1], []);
  assertSameBars(t, bars(triangle, 'alpha')[1], [[1, 2 / Math.sqrt(3)]]);
});

test('a circle’s one loop dies where the closed form says', (t) => {
  const side = 2 * Math.sin(Math.PI / 300);
  assertSameBars(t, bars(ring(300), 'rips')[1], [[side, Math.sqrt(3)]]);
  assertSameBars(t, bars(ring(300), 'alpha')[1], [[side, 2]]);
});

test('Rips takes any symmetric matrix, even with zeros and no triangle inequality', (t) => {
  const entries = fc.array(fc.integer({ min: 0, max: 5 }), { minLength: 100, maxLength: 100 });
  const agrees = (values) => {
    const between = (i, j) => (i === j ? 0 : values[10 * Math.max(i, j) + Math.min(i, j)]);
    const matrix = Array.from({ length: 10 }, (_, i) => Array.from({ length: 10 }, (_, j) => between(i, j)));
    assertSameDiagrams(t, bars(matrix, 'rips', 'distances'), textbookDiagrams(matrix, 'rips', between));
  };
  fc.assert(fc.property(entries, agrees), PROPERTY);
});

test('Alpha refuses distances that are not Euclidean, but not rounded ones', (t) => {
  const cycle = [
    [0, 1, 2, 1],
    [1, 0, 1, 2],
    [2, 1, 0, 1],
    [1, 2, 1, 0],
  ];
  t.throws(() => bars(cycle, 'alpha', 'distances'), { name: 'UserError', message: /not Euclidean/ });
  const rounded = distancesOf(gaussianCloud(60, 3)).map((row) => row.map((value) => Number(value.toPrecision(6))));
  t.true(bars(rounded, 'alpha', 'distances')[1].length > 0);
});

test('a diagonal that is off by float32 rounding counts as zero', (t) => {
  t.deepEqual(
    bars(
      [
        [0.004, 5],
        [5, 0],
      ],
      'rips',
      'distances',
    )[0],
    [
      [0, 5],
      [0, Infinity],
    ],
  );
});

test('bad input is named', (t) => {
  t.throws(
    () =>
      persistence([
        [0, 1],
        [Number.NaN, 2],
      ]),
    { message: /Row 2, column 1 is NaN/ },
  );
  t.throws(() => persistence([[0, 1], [2]]), { message: /Row 2 has 1 values/ });
  t.throws(
    () =>
      bars(
        [
          [0, 1],
          [2, 0],
        ],
        'rips',
        'distances',
      ),
    { message: /both 1 and 2 apart/ },
  );
  t.throws(() => persistence([[0]], { maxDim: 2 }), { message: /Choose 0 or 1/ });
});
