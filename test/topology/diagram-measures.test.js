import test from 'ava';
import fc from 'fast-check';
import {
  barsOf,
  bottleneckDistance,
  persistence,
  persistenceImage,
  persistenceLandscape,
  wassersteinDistance,
} from '../../dist/index.js';
import { bottleneck } from '../../dist/topology/measures/bottleneck.js';
import { wasserstein } from '../../dist/topology/measures/wasserstein.js';
import { fixture } from '../support/files.js';
import { assertClose, gaussianCloud, PROPERTY } from '../support/numbers.js';

const { distances, vectors } = fixture('topology.json');

test('distances equal GUDHI’s and persim’s, either way round', (t) => {
  for (const { first, second, persim, ...gudhi } of distances) {
    for (const pair of [
      [first, second],
      [second, first],
    ]) {
      const { distance, errorBound } = bottleneckDistance(...pair);
      assertClose(t, [distance, distance, errorBound], [gudhi.bottleneck, persim.bottleneck, 0], 1e-12);
      for (const { distance: expected, ...options } of [
        ...gudhi.wasserstein,
        { norm: 'euclidean', distance: persim.wasserstein },
      ]) {
        const found = wassersteinDistance(...pair, options);
        assertClose(t, [found.distance, found.errorBound], [expected, 0], 1e-7);
      }
    }
  }
});

/** The costs of every matching's moves. */
function matchings([bar, ...rest], others) {
  const alone = ([birth, death]) => (death - birth) / 2;
  if (!bar) return [others.map(alone)];
  const between = (other) => Math.max(Math.abs(bar[0] - other[0]), Math.abs(bar[1] - other[1]));
  return [
    ...matchings(rest, others).map((moves) => [alone(bar), ...moves]),
    ...others.flatMap((other, at) =>
      matchings(rest, others.toSpliced(at, 1)).map((moves) => [between(other), ...moves]),
    ),
  ];
}

test('distances equal the best of all matchings, with ties, at any scale', (t) => {
  const diagram = fc.array(
    fc.tuple(fc.integer({ min: -2, max: 4 }), fc.nat(5)).map(([birth, length]) => [birth, birth + length]),
    { maxLength: 5 },
  );
  const agrees = (first, second, order, scale) => {
    const all = matchings(first, second);
    const pair = [first, second].map((bars) => bars.map((bar) => bar.map((value) => value * scale)));
    const total = (moves) => moves.reduce((sum, move) => sum + move ** order, 0) ** (1 / order);
    const found = [bottleneckDistance(...pair), wassersteinDistance(...pair, { order })].map(
      ({ distance }) => distance / scale,
    );
    assertClose(t, found, [Math.min(...all.map((moves) => Math.max(0, ...moves))), Math.min(...all.map(total))], 1e-9);
  };
  fc.assert(fc.property(diagram, diagram, fc.constantFrom(1, 2, 3), fc.constantFrom(1, 1e-150, 1e150), agrees), {
    ...PROPERTY,
    numRuns: 400,
  });
});

test('bars that never die count, and tiny diagrams work', (t) => {
  const both = (first, second) =>
    [bottleneckDistance, wassersteinDistance].map((measure) => measure(first, second).distance);
  t.deepEqual(both([[0, Infinity]], [[0, 2]]), [Infinity, Infinity]);
  t.deepEqual(
    both(
      [
        [0, null],
        [5, null],
      ],
      [
        [4, null],
        [2, null],
      ],
    ),
    [2, 3],
  );
  t.deepEqual(
    [both([[1, 7]], [[1, 7]]), both([[1, 7]], []), both([], [])],
    [
      [0, 0],
      [3, 3],
      [0, 0],
    ],
  );
  t.throws(() => bottleneckDistance([[2, 1]], []), { name: 'UserError', message: /Bar 1 needs/ });
});

test('a distance that stops early holds the true one within its bound', (t) => {
  const [first, second] = [0, 1].map(
    (seed) => persistence(gaussianCloud(45, 10, seed), { complex: 'alpha' }).diagrams[1],
  );
  t.true(barsOf(first).length > 300);
  const settings = { order: 1, norm: 'max' };
  for (const measure of [
    (budget) => bottleneck(first, second, budget),
    (budget) => wasserstein(first, second, settings, budget),
  ]) {
    const exact = measure(Infinity).distance;
    const early = [0, 100, 3000].map(measure);
    t.true(early[0].errorBound > 0 && early[2].errorBound < early[0].errorBound);
    for (const { distance, errorBound } of early)
      t.true(distance - errorBound <= exact && exact <= distance * (1 + 1e-9));
  }
});

test('images equal persim’s and GUDHI’s, and landscapes GUDHI’s', (t) => {
  const square = { births: [0, 1], lifetimes: [0, 1] };
  const { pixels } = persistenceImage([...vectors.bars, [0, null]], {
    ...square,
    resolution: 8,
    sigma: 0.1,
    birthSigma: 0.2,
  });
  assertClose(t, pixels.data, vectors.persimImage, 1e-12);
  // GUDHI samples the density at each pixel's centre.
  const fine = persistenceImage(vectors.bars, { ...square, resolution: 100, sigma: 0.2 }).pixels.data;
  const density = fine.filter((_, at) => at % 10 === 0 && at % 1000 < 100).map((mass) => mass * 100 ** 2);
  assertClose(t, density, vectors.gudhiDensityEveryTenth, 2e-3);
  const { heights } = persistenceLandscape(vectors.bars, { range: [0, 2], resolution: 11, levels: 3 });
  assertClose(
    t,
    heights.data.map((height) => height * Math.SQRT2),
    vectors.gudhiLandscape,
    1e-12,
  );
});

test('the H0 image of two points is finite and not all zero', (t) => {
  const { data } = persistenceImage(persistence([[0], [3]]).diagrams[0]).pixels;
  t.true(data.every(Number.isFinite) && data.some((mass) => mass > 0));
});

test('a high order is exact on diagrams that are very close', (t) => {
  const first = gaussianCloud(40, 2).map(([birth, length]) => [birth, birth + 1 + Math.abs(length)]);
  const { distance, errorBound } = wassersteinDistance(
    first,
    first.map(([birth, death]) => [birth, death + 1e-4]),
    { order: 8 },
  );
  assertClose(t, [distance, errorBound], [1e-4 * 40 ** (1 / 8), 0], 1e-12);
});
