import { gaussian, seededRandom } from '../../dist/core/random.js';

/** Fixed, so that a property test that fails does so every time. */
export const PROPERTY = { seed: 1, numRuns: 150 };

export function assertClose(t, actual, expected, tolerance, what = 'values') {
  t.is(actual.length, expected.length, `number of ${what}`);
  const gaps = Array.from(actual, (value, index) =>
    value === expected[index] ? 0 : Math.abs(value - expected[index]),
  );
  const worst = gaps.reduce((most, gap) => Math.max(most, gap), 0);
  t.true(worst <= tolerance, `${what} differ by ${worst}`);
  return worst;
}

/** Pairs each bar with a close one in the other list, by augmenting paths, since near ties may come in any order. */
export function assertSameBars(t, actual, expected, relative = 1e-9, absolute = 0) {
  const isClose = (a, b) =>
    a === b || Math.abs(a - b) <= Math.max(absolute, relative * Math.min(Math.abs(a), Math.abs(b)));
  const [ours, theirs] = [actual, expected].map((bars) => bars.map(([birth, death]) => [birth, death ?? Infinity]));
  // A bar no longer than the tolerance may be missing on either side.
  const unmatched = (bars, others) => {
    const partners = new Map();
    const match = (bar, tried) =>
      others.some((other) => {
        if (!isClose(bar[0], other[0]) || !isClose(bar[1], other[1]) || tried.has(other)) return false;
        tried.add(other);
        return (!partners.has(other) || match(partners.get(other), tried)) && partners.set(other, bar);
      });
    return bars.filter((bar) => !isClose(...bar) && !match(bar, new Set()));
  };
  t.deepEqual({ extra: unmatched(ours, theirs), missing: unmatched(theirs, ours) }, { extra: [], missing: [] });
}

export function assertSameDiagrams(t, actual, expected, ...tolerances) {
  t.is(actual.length, expected.length);
  for (const dimension of actual.keys()) assertSameBars(t, actual[dimension], expected[dimension], ...tolerances);
}

export function gaussianCloud(count, width, seed = 0) {
  const random = seededRandom(seed, 'test cloud');
  return Array.from({ length: count }, () => Array.from({ length: width }, () => gaussian(random)));
}

/** The points padded to `width` dimensions and turned by a few random reflections. */
export function rotatedInto(width, points, seed = 0) {
  const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
  const reflect = (point, mirror) =>
    point.map((value, axis) => value - (2 * dot(point, mirror) * mirror[axis]) / dot(mirror, mirror));
  const mirrors = gaussianCloud(4, width, seed);
  return points.map((point) =>
    mirrors.reduce(
      reflect,
      Array.from({ length: width }, (_, axis) => point[axis] ?? 0),
    ),
  );
}

export function distance(a, b) {
  return Math.hypot(...a.map((value, axis) => value - b[axis]));
}

export function rowsOf({ rows, columns, data }) {
  return Array.from({ length: rows }, (_, row) => Array.from(data.subarray(row * columns, (row + 1) * columns)));
}
