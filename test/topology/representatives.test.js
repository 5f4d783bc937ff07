import test from 'ava';
import fc from 'fast-check';
import { barsOf, persistence } from '../../dist/index.js';
import { gaussianClouds, noisySphere, tiedClouds } from '../support/clouds.js';
import { assertClose, gaussianCloud, PROPERTY } from '../support/numbers.js';
import { textbookFiltration, textbookLifetimes } from '../support/textbook.js';

for (const complex of ['rips', 'alpha']) {
  test(`${complex}: each bar’s simplices enter at its birth and its death, and serve no other bar`, (t) => {
    const agrees = (points, threshold) => {
      const settings = { complex, maxDim: 2, threshold };
      const { diagrams, simplices } = persistence(points, { ...settings, simplices: true, threads: 1 });
      const textbook = textbookFiltration(points, settings);
      const keys = simplices.flatMap(({ birth, death }, dimension) =>
        barsOf(diagrams[dimension]).flatMap((_, bar) =>
          [birth, death].map((all, end) =>
            all.subarray(bar * (dimension + 1 + end), (bar + 1) * (dimension + 1 + end)).join(),
          ),
        ),
      );
      const values = keys.map((key) =>
        key.startsWith('-1') ? Infinity : textbook.simplices[textbook.positions.get(key)].value,
      );
      assertClose(
        t,
        values,
        diagrams.flatMap((diagram) => [...diagram]),
        1e-9,
      );
      const real = keys.filter((key) => !key.startsWith('-1'));
      t.is(new Set(real).size, real.length);
    };
    fc.assert(fc.property(fc.oneof(tiedClouds, gaussianClouds), fc.constantFrom(undefined, 2.1), agrees), {
      ...PROPERTY,
      numRuns: 60,
    });
  });

  test(`${complex}: each cycle is born with its bar, is no boundary then, and dies with it`, (t) => {
    const larger = fc.tuple(fc.constantFrom(2, 3, 6), fc.nat()).map(([width, seed]) => gaussianCloud(28, width, seed));
    const rings = fc.nat().map((seed) => noisySphere(28, 2, 0.25, seed));
    const agrees = (points, threshold) => {
      const { diagrams, cycles } = persistence(points, { complex, threshold, cycles: 8, threads: 1 });
      const loops = barsOf(diagrams[1]);
      const lifetimeOf = textbookLifetimes(points, { complex, threshold });
      assertClose(
        t,
        cycles.flatMap(({ rows }) => lifetimeOf(rows)),
        cycles.flatMap(({ bar }) => loops[bar]),
        1e-9,
      );
      const length = ([birth, death]) => Math.min(death, threshold ?? Infinity) - birth;
      assertClose(
        t,
        cycles.map(({ bar }) => length(loops[bar])),
        loops
          .map(length)
          .sort((a, b) => b - a)
          .slice(0, 8),
        1e-9,
      );
    };
    fc.assert(fc.property(fc.oneof(tiedClouds, larger, rings), fc.constantFrom(undefined, 1.5), agrees), {
      ...PROPERTY,
      numRuns: 50,
    });
  });
}

test('a cycle takes the short way round', (t) => {
  const corners = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1.01],
  ];
  const detours = [
    [0.5, -0.5],
    [1.5, 0.5],
    [0.5, 1.5],
  ];
  const [{ rows }] = persistence([...detours, ...corners], { cycles: 1 }).cycles;
  t.deepEqual(rows.toSorted(), [3, 4, 5, 6]);
});
