import { isDeepStrictEqual } from 'node:util';
import test from 'ava';
import fc from 'fast-check';
import { onThisThread } from '../../dist/core/parallel.js';
import { barsOf, matrixFromRows, persistence } from '../../dist/index.js';
import { metricOfPoints } from '../../dist/topology/metric.js';
import { homologyOf } from '../../dist/topology/persistence.js';
import { gaussianClouds, noisySphere, tiedClouds } from '../support/clouds.js';
import { fixture } from '../support/files.js';
import {
  assertSameBars,
  assertSameDiagrams,
  distance,
  gaussianCloud,
  PROPERTY,
  rotatedInto,
} from '../support/numbers.js';
import { textbookDiagrams } from '../support/textbook.js';

const COMPLEXES = ['rips', 'alpha'];
const barsWith = (points, options) => persistence(points, { threads: 1, ...options }).diagrams.map(barsOf);
const bars = (points, complex, input) => barsWith(points, { complex, input });
const diagramsOf = (points, settings, longColumn) =>
  homologyOf(metricOfPoints(matrixFromRows(points)), settings, { run: onThisThread, longColumn }).diagrams;
const grid = (side) => Array.from({ length: side * side }, (_, index) => [index % side, Math.floor(index / side)]);
const ring = (count) =>
  Array.from({ length: count }, (_, index) => [Math.cos, Math.sin].map((wave) => wave((2 * Math.PI * index) / count)));
const distancesOf = (points) => points.map((a) => points.map((b) => distance(a, b)));

for (const { name, points, rips, alpha } of fixture('geometry.json').clouds) {
  test(`Rips equals Ripser up to H3 on ${name}`, (t) =>
    assertSameDiagrams(t, barsWith(points, { maxDim: 3 }), rips, 1e-5));
  if (alpha)
    test(`Alpha equals GUDHI on ${name}`, (t) =>
      assertSameDiagrams(t, barsWith(points, { complex: 'alpha', maxDim: 2 }), alpha));
}

for (const complex of COMPLEXES) {
  const clouds = fc.oneof(tiedClouds, gaussianClouds);
  const thresholds = fc.option(fc.constantFrom(0, 1, 1.5, 2.1, 2.5, 3.1, 4.1, 10.1), { nil: undefined, freq: 2 });

  test(`${complex} equals a textbook reduction up to H2, with ties, duplicates, thresholds and long columns`, (t) => {
    const agrees = (points, threshold) => {
      const settings = { complex, maxDim: 2, threshold };
      const expected = textbookDiagrams(points, settings);
      for (const longColumn of [0, 2, Infinity])
        assertSameDiagrams(t, diagramsOf(points, settings, longColumn).map(barsOf), expected);
    };
    fc.assert(fc.property(clouds, thresholds, agrees), { ...PROPERTY, numRuns: 200 });
  });

  test(`${complex}: the path for long columns equals a textbook reduction on rings and spheres`, (t) => {
    for (const [count, maxDim, seed] of [
      [40, 1, 0],
      [40, 1, 1],
      [22, 2, 2],
      [22, 2, 3],
      [25, 2, 4],
    ]) {
      const points = noisySphere(count, maxDim + 1, 0.05, seed);
      const expected = textbookDiagrams(points, { complex, maxDim });
      assertSameDiagrams(t, diagramsOf(points, { complex, maxDim }, 0).map(barsOf), expected);
    }
  });

  test(`${complex}: long and short columns give the same diagram on larger rings and spheres`, (t) => {
    for (const [points, maxDim] of [
      [noisySphere(160, 2, 0.12), 1],
      [noisySphere(66, 3, 0.1), 2],
    ]) {
      const expected = diagramsOf(points, { complex, maxDim }, Infinity);
      for (const longColumn of [0, 20]) t.deepEqual(diagramsOf(points, { complex, maxDim }, longColumn), expected);
    }
  });

  test(`${complex}: a finished column that reaches beyond a later one's window changes no bar`, (t) => {
    for (const seed of [59, 75, 81, 97, 14]) {
      const points = gaussianCloud(200, 12, seed).map((row) => row.map((value) => value / Math.hypot(...row)));
      t.deepEqual(diagramsOf(points, { complex, maxDim: 1 }, 30), diagramsOf(points, { complex, maxDim: 1 }, Infinity));
    }
  });

  test(`${complex}: the number of threads changes nothing`, (t) => {
    const points = gaussianCloud(complex === 'rips' ? 330 : 130, 12);
    const [alone, shared] = [1, 3].map((threads) =>
      persistence(points, { complex, maxDim: 2, simplices: true, cycles: 3, threads }),
    );
    t.true(isDeepStrictEqual(shared, alone));
  });

  test(`${complex}: a threshold marks the bars that it cuts off, and changes no other`, (t) => {
    const square = grid(2).map((point) => point.map((value) => 6 * value));
    const cutAt = (threshold) => persistence(square, { complex, threshold });
    t.deepEqual([barsOf(cutAt(7).diagrams[1]), cutAt(7).cutOff], [[[6, Infinity]], [[], [0]]]);
    t.deepEqual(cutAt(5).cutOff, [[0, 1, 2], []]);
    t.deepEqual(barsWith([[0], [0], [4]], { complex, threshold: 6 })[0], [
      [0, 4],
      [0, Infinity],
    ]);
    // The square of this threshold rounds to less than 3.
    t.is(
      barsWith(
        [
          [0, 0, 0],
          [1, 1, 1],
        ],
        { complex, threshold: Math.sqrt(3) },
      )[0][0][1],
      Math.sqrt(3),
    );
  });

  test(`${complex}: one or two points have nothing above H0`, (t) => {
    t.deepEqual(barsWith([[1]], { complex, maxDim: 2 }), [[[0, Infinity]], [], []]);
    t.deepEqual(barsWith([[1], [3]], { complex, maxDim: 2 }), [
      [
        [0, 2],
        [0, Infinity],
      ],
      [],
      [],
    ]);
  });

  test(`${complex}: tetrahedron keys past 2³² stay exact`, (t) => {
    const octahedron = [0, 1, 2].flatMap((axis) =>
      [-3, 3].map((end) => [100, 0, 0].with(axis, [100, 0, 0][axis] + end)),
    );
    const line = Array.from({ length: 320 }, (_, index) => [index / 320, 0, 0]);
    const birth = complex === 'rips' ? 3 * Math.SQRT2 : 2 * Math.sqrt(6);
    assertSameBars(t, barsWith([...line, ...octahedron], { complex, maxDim: 2, threshold: 7 })[2], [[birth, 6]]);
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
    // The far square's edges rank above the 2 million of the line, whose points form no loop. Out of order,
    // they let Alpha's scan find a point within an edge early.
    const line = Array.from({ length: 2996 }, (_, index) => [((index * 1237) % 2996) / 3000, 0]);
    const square = grid(2).map(([x, y]) => [100 + 6 * x, 6 * y - 3]);
    const [longest] = bars([...line, ...square], complex)[1].filter(([birth]) => birth < 50);
    assertSameBars(t, [longest], [[6, 6 * Math.SQRT2]]);
  });

  test(`${complex}: too much is refused at once, with the size that would fit`, (t) => {
    const message = /20,000 points are too many for H2 .* [\d,]+ points would fit/;
    t.throws(() => barsWith(gaussianCloud(20_000, 1), { complex, maxDim: 2 }), { name: 'UserError', message });
    t.throws(() => barsWith(gaussianCloud(30_000, 1), { complex, threshold: 1 }), {
      message: /edges within the threshold/,
    });
  });
}

test('what a threshold leaves is counted before it is scanned', (t) => {
  const points = gaussianCloud(1200, 3);
  t.throws(() => barsWith(points, { complex: 'alpha', maxDim: 2, threshold: 9 }), {
    message: /edges within the threshold/,
  });
  t.is(barsWith(points, { complex: 'alpha', maxDim: 2, threshold: 0.3 }).length, 3);
  t.throws(() => barsWith(points, { maxDim: 10, threshold: 0.4 }), { message: /cannot all be numbered/ });
});

test('rounding invents no voids in a rotated lattice', (t) => {
  const lattice = grid(3).flatMap((point) => [0, 1, 2].map((height) => [...point, height]));
  const voids = barsWith(rotatedInto(50, lattice), { complex: 'alpha', maxDim: 2 })[2];
  assertSameBars(t, voids, new Array(8).fill([Math.SQRT2, Math.sqrt(3)]));
  t.is(voids.length, 8);
});

test('a cross-polytope is a sphere of any dimension, across words of the bitsets', (t) => {
  for (const width of [2, 3, 4, 5, 6]) {
    const corners = Array.from({ length: 2 * width }, (_, corner) =>
      new Array(width).fill(0).with(corner >> 1, corner % 2 ? 1 : -1),
    );
    const far = Array.from({ length: 60 }, (_, index) => new Array(width).fill(10 + 3 * index));
    const found = barsWith([...far, ...corners], { maxDim: width, threshold: 3 });
    t.deepEqual(
      found.slice(1),
      found.slice(1).map((_, at) => (at === width - 2 ? [[Math.SQRT2, 2]] : [])),
    );
  }
});

test('angles give Rips on the angle matrix, and Alpha takes chords', (t) => {
  const points = gaussianCloud(25, 4);
  const units = points.map((point) => point.map((value) => value / Math.hypot(...point)));
  const angles = distancesOf(units).map((row) => row.map((chord) => Math.acos(1 - (chord * chord) / 2)));
  for (const threshold of [undefined, 1.2])
    assertSameDiagrams(
      t,
      barsWith(points, { metric: 'angular', threshold }),
      barsWith(angles, { input: 'distances', threshold }),
    );
  assertSameDiagrams(t, barsWith(points, { metric: 'chord' }), bars(units, 'rips'));
  assertSameDiagrams(t, barsWith(points, { metric: 'angular', complex: 'alpha' }), bars(units, 'alpha'));
  t.throws(() => barsWith([[1], [0]], { metric: 'angular' }), { message: /Point 2 is all zeros/ });
});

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

test('Rips takes any symmetric matrix up to H4, even with zeros, missing edges and no triangle inequality', (t) => {
  const entries = fc.array(fc.constantFrom(0, 1, 1, 2, 2, 3, 3, 4, 5, Infinity), { minLength: 121, maxLength: 121 });
  const agrees = (values) => {
    const between = (i, j) => (i === j ? 0 : values[11 * Math.max(i, j) + Math.min(i, j)]);
    const matrix = Array.from({ length: 11 }, (_, i) => Array.from({ length: 11 }, (_, j) => between(i, j)));
    const expected = textbookDiagrams(matrix, { complex: 'rips', maxDim: 4 }, between);
    assertSameDiagrams(t, barsWith(matrix, { input: 'distances', maxDim: 4 }), expected);
  };
  fc.assert(fc.property(entries, agrees), { ...PROPERTY, numRuns: 80 });
});

test('Alpha refuses distances that are not Euclidean, but not rounded ones', (t) => {
  const cycle = [
    [0, 1, 2, 1],
    [1, 0, 1, 2],
    [2, 1, 0, 1],
    [1, 2, 1, 0],
  ];
  t.throws(() => bars(cycle, 'alpha', 'distances'), { name: 'UserError', message: /not Euclidean/ });
  const withOutlier = [...cycle.map((row) => [...row, 1000]), [1000, 1000, 1000, 1000, 0]];
  t.throws(() => bars(withOutlier, 'alpha', 'distances'), { message: /not Euclidean/ });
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
  for (const rows of [[1, 2], [[0, null]]]) t.throws(() => persistence(rows), { message: /rows of numbers/ });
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
  t.throws(() => persistence([[0]], { complex: 'alpha', maxDim: 3 }), { message: /Alpha goes up to H2/ });
});
