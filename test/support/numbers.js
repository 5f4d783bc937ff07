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

/** Compares two lists of bars. Equal births may come in any order, so each bar is matched to a close one. */
export function assertSameBars(t, actual, expected, tolerance = 1e-9) {
  const visible = (bars) =>
    bars
      .map(([birth, death]) => [birth, death ?? Infinity])
      .filter(([birth, death]) => death - birth > 1e-9 * birth)
      .sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const isClose = (a, b) => a === b || Math.abs(a - b) <= tolerance * Math.min(a, b);
  const unmatched = visible(expected);
  const extra = visible(actual).filter((bar) => {
    const match = unmatched.findIndex((other) => isClose(bar[0], other[0]) && isClose(bar[1], other[1]));
    if (match >= 0) unmatched.splice(match, 1);
    return match < 0;
  });
  // A bar no longer than the tolerance may be missing on either side.
  const matters = ([birth, death]) => !isClose(birth, death);
  t.deepEqual({ extra: extra.filter(matters), missing: unmatched.filter(matters) }, { extra: [], missing: [] });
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
