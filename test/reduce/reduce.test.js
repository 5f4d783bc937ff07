import test from 'ava';
import { matrixFromRows } from '../../dist/index.js';
import { measureDistortion } from '../../dist/reduce/distortion.js';
import { principalLayout } from '../../dist/reduce/layout.js';
import { reducePoints } from '../../dist/reduce/reduce.js';
import { REDUCERS } from '../../dist/reduce/reducers.js';
import { fixture } from '../support/files.js';
import { assertClose, distance, gaussianCloud, rotatedInto, rowsOf } from '../support/numbers.js';

const reduced = async (points, method, dims, more) =>
  rowsOf((await reducePoints(matrixFromRows(points), { method, dims, iterations: 2, seed: 0, ...more })).points);
const allDistances = (points) => points.flatMap((a, row) => points.slice(0, row).map((b) => distance(a, b)));
const distortion = (before, after) => measureDistortion(matrixFromRows(before), matrixFromRows(after), 0);

for (const { points, scores } of fixture('geometry.json').principalComponents) {
  test(`pca equals NumPy’s SVD on ${points.length} × ${points[0].length}, and subspace converges to it`, async (t) => {
    for (const actual of [await reduced(points, 'pca', 3), await reduced(points, 'subspace', 3, { iterations: 60 })]) {
      const signs = scores[0].map((score, axis) => Math.sign(score * actual[0][axis]));
      assertClose(
        t,
        actual.flatMap((row) => row.map((value, axis) => value * signs[axis])),
        scores.flat(),
        1e-8,
      );
    }
  });
}

for (const method of ['pca', 'subspace']) {
  test(`${method} keeps every distance of a cloud that spans few enough directions`, async (t) => {
    const lopsided = gaussianCloud(120, 4).map((point) => point.map((value, axis) => value * 30 ** -axis));
    for (const points of [rotatedInto(100, lopsided), gaussianCloud(3, 100), gaussianCloud(2, 100)]) {
      const result = await reduced(points, method, 6);
      t.is(result[0].length, 6);
      assertClose(t, allDistances(result), allDistances(points), 1e-9);
    }
  });
}

test('the oblivious embedding keeps squared distances in expectation, and follows its seed', async (t) => {
  const points = gaussianCloud(2, 60);
  const ratios = await Promise.all(
    Array.from(
      { length: 400 },
      async (_, seed) =>
        (distance(...(await reduced(points, 'subspace', 10, { iterations: 0, seed }))) / distance(...points)) ** 2,
    ),
  );
  assertClose(t, [ratios.reduce((sum, ratio) => sum + ratio) / ratios.length], [1], 0.06);
  t.is(new Set(ratios).size, ratios.length);
});

test('top-bottom sorts each vector, and top-bottom-columns picks columns by their means', async (t) => {
  const points = [
    [1, 20, -3, 4, 0],
    [10, 2, -5, 3, -9],
  ];
  t.deepEqual(await reduced(points, 'top-bottom', 4), [
    [20, 4, 0, -3],
    [10, 3, -5, -9],
  ]);
  t.deepEqual(await reduced(points, 'top-bottom', 3), [
    [20, 4, -3],
    [10, 3, -9],
  ]);
  t.deepEqual(await reduced(points, 'top-bottom-columns', 4), [
    [20, 1, -3, 0],
    [2, 10, -5, -9],
  ]);
  t.deepEqual(await reduced(points, 'none', 2), points);
});

test('rounding noise around one point is never given a shape', async (t) => {
  const [centre] = gaussianCloud(1, 16, 1);
  const noisy = gaussianCloud(20, 16).map((noise) => noise.map((value, axis) => centre[axis] + 1e-7 * value));
  for (const method of Object.keys(REDUCERS))
    t.is(new Set((await reduced(noisy, method, 4)).map(String)).size, 1, method);
  t.is(distortion(noisy, noisy), null);
  t.true((await principalLayout(matrixFromRows(noisy))).positions.data.every((value) => value === 0));
});

test('a layout of three texts is finite, repeatable and holds all their variance', async (t) => {
  const points = matrixFromRows(gaussianCloud(3, 16));
  const { positions, varianceShares } = await principalLayout(points);
  t.deepEqual(positions, (await principalLayout(points)).positions);
  assertClose(t, [varianceShares[0] + varianceShares[1]], [1], 1e-12);
});

test('distortion equals a direct computation', (t) => {
  const before = gaussianCloud(30, 8);
  const after = before.map((point) => point.slice(0, 3));
  const median = (values) => values.toSorted((a, b) => a - b)[(values.length - 1) / 2];
  const ratios = allDistances(after).map((value, pair) => value / allDistances(before)[pair]);
  const nearest = (points, row) =>
    [...points.keys()].sort((a, b) => distance(points[a], points[row]) - distance(points[b], points[row])).slice(1, 11);
  const kept = before.flatMap((_, row) => nearest(before, row).filter((other) => nearest(after, row).includes(other)));
  const expected = [
    median(ratios),
    median(ratios.map((ratio) => Math.abs(ratio / median(ratios) - 1))),
    kept.length / 300,
  ];
  assertClose(t, Object.values(distortion(before, after)), expected, 1e-12);
  assertClose(
    t,
    Object.values(
      distortion(
        before,
        before.map((point) => point.map((value) => value / 4)),
      ),
    ),
    [0.25, 0, 1],
    1e-12,
  );
});
