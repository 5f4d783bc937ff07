// The three ways to hold a filtration's edges, against a textbook reduction and against each other.

import { isDeepStrictEqual } from 'node:util';
import test from 'ava';
import fc from 'fast-check';
import { range } from '../../dist/core/arrays.js';
import { onThisThread } from '../../dist/core/parallel.js';
import { barsOf, matrixFromRows, persistence } from '../../dist/index.js';
import { checkedWorkload, persistenceOf } from '../../dist/topology/cloud/problem.js';
import { estimateCost, requireFit } from '../../dist/topology/cost.js';
import { metricOfPoints } from '../../dist/topology/metric.js';
import { homologyOf } from '../../dist/topology/persistence.js';
import { sparseHomology } from '../../dist/topology/sparse/homology.js';
import { pairCount, pairsOfPoints } from '../../dist/topology/sparse/near-pairs.js';
import { gaussianClouds, noisySphere, tiedClouds } from '../support/clouds.js';
import { assertClose, assertSameDiagrams, distance, gaussianCloud, PROPERTY } from '../support/numbers.js';
import { textbookDiagrams, textbookFiltration, textbookLifetimes } from '../support/textbook.js';

const clouds = fc.oneof(tiedClouds, gaussianClouds);
const thresholds = fc.constantFrom(0, 1, 1.5, 2.1, 2.5, 3.1, 4.1, 10.1);
const dense = (points, settings, longColumn) =>
  homologyOf(metricOfPoints(matrixFromRows(points)), settings, { run: onThisThread, longColumn });
const sparse = (rows, settings) =>
  sparseHomology(matrixFromRows(rows), { input: 'points', ...settings }, { run: onThisThread });
const barsIn = ({ diagrams }) => diagrams.map(barsOf);

test('unsorted Rips equals a textbook reduction, with ties, duplicates, thresholds and long columns', (t) => {
  const agrees = (points, threshold) => {
    const settings = { complex: 'rips', maxDim: 1, threshold };
    for (const longColumn of [0, 2, Infinity])
      assertSameDiagrams(t, barsIn(dense(points, settings, longColumn)), textbookDiagrams(points, settings));
  };
  fc.assert(fc.property(clouds, fc.option(thresholds, { nil: undefined, freq: 2 }), agrees), {
    ...PROPERTY,
    numRuns: 200,
  });
});

test('unsorted Rips gives the very bars and simplices of the sorted one, on larger clouds', (t) => {
  const lattice = gaussianCloud(150, 3).map((point) => point.map((value) => Math.round(2 * value)));
  for (const points of [lattice, gaussianCloud(310, 20), noisySphere(200, 2, 0.1)]) {
    const [unsorted, sorted] = [1, 2].map((maxDim) => dense(points, { complex: 'rips', maxDim, simplices: true }));
    t.true(
      isDeepStrictEqual(
        [unsorted.diagrams, unsorted.simplices],
        [sorted.diagrams.slice(0, 2), sorted.simplices.slice(0, 2)],
      ),
    );
  }
});

for (const complex of ['rips', 'alpha']) {
  test(`sparse ${complex} equals a textbook reduction, and its simplices and cycles are those of their bars`, (t) => {
    const agrees = (points, threshold) => {
      const settings = { complex, maxDim: 2, threshold };
      const found = sparse(points, { ...settings, simplices: true, cycles: 3 });
      assertSameDiagrams(t, barsIn(found), textbookDiagrams(points, settings));
      const { simplices, positions } = textbookFiltration(points, settings);
      for (const [dimension, bars] of barsIn(found).entries()) {
        const valueAt = (all, width, bar) =>
          simplices[positions.get(all.subarray(bar * width, (bar + 1) * width).join())]?.value ?? Infinity;
        const { birth, death } = found.simplices[dimension];
        assertClose(
          t,
          bars.flatMap((_, bar) => [valueAt(birth, dimension + 1, bar), valueAt(death, dimension + 2, bar)]),
          bars.flat(),
          1e-9,
        );
      }
      const lifetimeOf = textbookLifetimes(points, settings);
      for (const { bar, rows } of found.cycles) assertClose(t, lifetimeOf(rows), barsIn(found)[1][bar], 1e-9);
    };
    fc.assert(fc.property(clouds, thresholds, agrees), { ...PROPERTY, numRuns: 120 });
  });

  test(`sparse ${complex} equals the dense one where lunes span several words`, (t) => {
    const settings = { complex, maxDim: complex === 'rips' ? 3 : 2, threshold: complex === 'rips' ? 1.8 : 1.1 };
    const points = noisySphere(complex === 'rips' ? 75 : 150, 4, 0.05);
    assertSameDiagrams(t, barsIn(sparse(points, settings)), barsIn(dense(points, settings)), 1e-12);
  });

  test(`${complex}: more points than a matrix could hold are taken with a threshold, on any number of threads`, (t) => {
    const side = 150;
    const points = range(side * side).map((at) => [at % side, Math.floor(at / side)]);
    const [alone, shared] = [1, 2].map((threads) => persistence(points, { complex, threshold: 1.5, threads }));
    t.true(isDeepStrictEqual(alone, shared));
    t.deepEqual([...new Set(barsOf(alone.diagrams[1]).map(String))], [`1,${Math.SQRT2}`]);
    t.is(alone.diagrams[1].length, 2 * (side - 1) ** 2);
    // The mean distance in a unit square has a closed form.
    assertClose(t, [alone.scale / side], [(2 + Math.SQRT2 + 5 * Math.asinh(1)) / 15], 2e-3);
    t.throws(() => persistence(points, { complex, maxDim: 2, threshold: 100 }), {
      message: /22,500 points have at least [\d,]+000 edges within the threshold.*points would fit.*lower --threshold/,
    });
  });
}

test('angles and distance matrices take the sparse way to the same bars and scale', (t) => {
  const points = noisySphere(520, 3, 0.05);
  const cut = ({ diagrams }, threshold) =>
    diagrams.map((diagram) =>
      barsOf(diagram).flatMap(([birth, death]) =>
        birth <= threshold ? [[birth, death > threshold ? Infinity : death]] : [],
      ),
    );
  for (const [rows, options] of [
    [points, { metric: 'angular' }],
    [points.map((a) => points.map((b) => distance(a, b))), { input: 'distances' }],
  ]) {
    const [whole, thin] = [undefined, 0.3].map((threshold) => persistence(rows, { ...options, threshold, threads: 1 }));
    assertSameDiagrams(t, barsIn(thin), cut(whole, 0.3), 1e-12);
    assertClose(t, [thin.scale], [whole.scale], 1e-12);
  }
});

test('the search for edges gives up soon after its limit', (t) => {
  const count = pairCount(pairsOfPoints(matrixFromRows(gaussianCloud(600, 2)), 1e6, 1000, onThisThread));
  t.true(count > 1000 && count < 3000);
});

test('a threshold’s time follows its edges, and a sample that is said to fit does', (t) => {
  const joined = (points, degree) => ({
    points,
    complex: 'rips',
    maxDim: 1,
    isSparse: true,
    degrees: new Int32Array(points).fill(degree),
  });
  t.true(estimateCost(joined(30_000, 300)).seconds > 10);
  const { message } = t.throws(() => requireFit(joined(30_000, 29_999)));
  const fitting = Number(/([\d,]+) points would fit/.exec(message)[1].replaceAll(',', ''));
  t.true(fitting > 1000);
  t.notThrows(() => requireFit(joined(fitting, fitting - 1)));
  t.throws(() => requireFit({ points: 30_000, complex: 'rips', maxDim: 0 }), { message: /add a --threshold\.$/ });
});

test('whatever a kernel writes is shared, so a worker may take every chunk', (t) => {
  // A worker sees a copy of all that is not shared.
  const inWorker = (kernel, input, chunks) => onThisThread(kernel, structuredClone(input), chunks);
  const cases = [
    [12, { maxDim: 2 }],
    [320, { maxDim: 1 }],
    [90, { maxDim: 1 }],
    [600, { maxDim: 2, threshold: 0.5 }],
  ];
  for (const complex of ['rips', 'alpha']) {
    for (const [count, own] of cases) {
      const points = matrixFromRows(gaussianCloud(count, 3));
      const settings = { input: 'points', metric: 'euclidean', complex, simplices: true, cycles: 2, ...own };
      const [here, there] = [onThisThread, inWorker].map((run) =>
        persistenceOf(points, settings, checkedWorkload(points, settings), run),
      );
      t.true(isDeepStrictEqual(there, here), `${complex} of ${count}`);
    }
  }
});
