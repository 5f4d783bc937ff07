import test from 'ava';
import fc from 'fast-check';
import { alphaComplex, barsOf, bottleneckDistance, persistence } from '../../dist/index.js';
import { gaussianClouds, tiedClouds } from '../support/clouds.js';
import { fixture } from '../support/files.js';
import { assertClose, assertSameDiagrams, distance, gaussianCloud, PROPERTY, rotatedInto } from '../support/numbers.js';
import { textbookFiltration } from '../support/textbook.js';

for (const { points, weights, threshold, simplices, diagrams } of fixture('topology.json').complexes) {
  test(`the complex equals GUDHI’s in ${points[0].length}-D${weights ? ', with weights' : ''}, from distances alone`, (t) => {
    const distances = points.map((a) => points.map((b) => distance(a, b)));
    const { tree, homology } = alphaComplex(distances, { input: 'distances', weights, threshold });
    t.is(tree.unit, weights ? 'power' : 'diameter');
    t.deepEqual(
      [...tree.simplices()].map(({ vertices }) => vertices.join()).sort(),
      simplices.map(([vertices]) => vertices.join()).sort(),
    );
    assertClose(
      t,
      simplices.map(([vertices]) => tree.filtration(vertices.toReversed())),
      simplices.map(([, value]) => value),
      1e-8,
    );
    assertSameDiagrams(t, homology().diagrams.map(barsOf), diagrams, 1e-8);
  });
}

function assertImplicitDiagram(t, points, threshold) {
  const implicit = persistence(points, { complex: 'alpha', maxDim: 2, threshold, threads: 1 });
  assertSameDiagrams(
    t,
    alphaComplex(points, { threshold }).homology().diagrams.map(barsOf),
    implicit.diagrams.map(barsOf),
    1e-8,
  );
}

test('the complex gives the implicit diagram in 15 dimensions', (t) =>
  assertImplicitDiagram(t, gaussianCloud(30, 15), 6.2));

test('so it does with ties, duplicates and points on one sphere, turned or not', (t) => {
  const agrees = (points, threshold, isTurned) =>
    assertImplicitDiagram(t, isTurned ? rotatedInto(60, points) : points, threshold);
  fc.assert(
    fc.property(fc.oneof(tiedClouds, gaussianClouds), fc.constantFrom(1.1, 2.1, 3.1, 12), fc.boolean(), agrees),
    { ...PROPERTY, numRuns: 200 },
  );
});

test('Rips’s counts are those of a listing, at any scale', (t) => {
  const points = gaussianCloud(40, 4);
  const { simplices } = textbookFiltration(points, { complex: 'rips', maxDim: 2, threshold: 2.5 });
  const listed = [1, 2, 3, 4].map((size) => simplices.filter(({ vertices }) => vertices.length === size).length);
  const { counts } = alphaComplex(points, { threshold: 2.5 });
  t.deepEqual(counts.rips, listed);
  for (const factor of [1e-9, 1e9])
    t.deepEqual(
      alphaComplex(
        points.map((point) => point.map((value) => value * factor)),
        { threshold: 2.5 * factor },
      ).counts,
      counts,
    );
});

test('what cannot be built is refused by cause', (t) => {
  for (const [points, options, message] of [
    [[[0]], {}, /--threshold must be/],
    [[[0], [1]], { threshold: 1, weights: [1] }, /weight for each of the 2 points/],
    [gaussianCloud(1500, 2), { threshold: 99 }, /too many to test\. Lower --threshold/],
  ])
    t.throws(() => alphaComplex(points, options), { name: 'UserError', message });
});

test('near-duplicates and float32 grids leave no false hole, with weights or without', (t) => {
  const grid = rotatedInto(
    12,
    gaussianCloud(27, 1).map((_, at) => [at % 3, Math.floor(at / 3) % 3, Math.floor(at / 9)]),
  );
  const twinned = [1e-5, 1e-6, 1e-8, 1e-10, 1e-12].flatMap((gap) =>
    [2, 3, 8].map((width) => {
      const [points, noise] = [gaussianCloud(12, width), gaussianCloud(6, width, 1)];
      return [
        ...points,
        ...noise.map((offsets, row) => offsets.map((offset, axis) => points[row][axis] + gap * offset)),
      ];
    }),
  );
  for (const points of [grid.map((point) => point.map(Math.fround)), ...twinned]) {
    const { diagrams } = persistence(points, { complex: 'alpha', maxDim: 2, threshold: 4 });
    const plain = alphaComplex(points, { threshold: 4 }).homology().diagrams;
    const weighted = alphaComplex(points, { threshold: 3, weights: points.map(() => 1) }).homology().diagrams;
    for (const [dimension, expected] of diagrams.entries()) {
      t.true(bottleneckDistance(plain[dimension], expected).distance < 2e-4);
      t.true(
        bottleneckDistance(
          weighted[dimension],
          expected.map((value) => value ** 2 / 4 - 1),
        ).distance < 2e-4,
      );
    }
  }
});
