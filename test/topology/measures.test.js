import test from 'ava';
import fc from 'fast-check';
import { bettiNumbers, measureDiagram, persistence } from '../../dist/index.js';
import { assertClose, PROPERTY } from '../support/numbers.js';

test('measures take finite bars alone', (t) => {
  const { entropy, ...lengths } = measureDiagram(Float64Array.of(0, 1, 2, 5, 0, Infinity));
  t.deepEqual(lengths, { bars: 3, totalPersistence: 4, longestPersistence: 3 });
  assertClose(t, [entropy], [-0.25 * Math.log(0.25) - 0.75 * Math.log(0.75)], 1e-15);
  t.deepEqual(measureDiagram(new Float64Array(0)), { bars: 0, totalPersistence: 0, longestPersistence: 0, entropy: 0 });
});

test('a bar is alive from its birth until just before its death', (t) => {
  const bar = fc.tuple(fc.nat(6), fc.constantFrom(1, 2, 3, Infinity)).map(([birth, length]) => [birth, birth + length]);
  const counts = (bars, diameters) => {
    const expected = diameters.map((at) => bars.filter(([birth, death]) => birth <= at && at < death).length);
    t.deepEqual(bettiNumbers(Float64Array.from(bars.flat()), diameters), expected);
  };
  fc.assert(fc.property(fc.array(bar), fc.array(fc.nat(10)), counts), PROPERTY);
});

test('the scale is the mean distance', (t) => {
  t.is(
    persistence([
      [0, 0],
      [3, 0],
      [0, 4],
    ]).scale,
    4,
  );
});
