import test from 'ava';
import { range } from '../../dist/core/arrays.js';
import { dot, matrixFromRows } from '../../dist/core/matrix.js';
import { gaussian, seededRandom } from '../../dist/core/random.js';
import { RingShifts } from '../../dist/intervene/ring-shifts.js';
import { groupedFolds } from '../../dist/stats/folds.js';
import { assertClose } from '../support/numbers.js';
import { ringTrial } from '../support/use-trials.js';

test('the shifts are the parts of a difference that a Fourier series gives, whatever the templates add', (t) => {
  for (const size of [6, 7, 12]) {
    const random = seededRandom(size, 'shifts');
    const wave = (value, harmonic) => [Math.cos, Math.sin].map((own) => own((2 * Math.PI * harmonic * value) / size));
    const rows = range(5 * size).filter((row) => row !== size + 2);
    const [values, templates] = [rows.map((row) => row % size), rows.map((row) => Math.floor(row / size))];
    const frames = range(5).map(() => range(4).map(() => 9 * gaussian(random)));
    const pointOf = (value) => [...wave(value, 1), ...wave(value, 2)];
    const states = matrixFromRows(
      values.map((value, row) => pointOf(value).map((own, axis) => own + frames[templates[row]][axis])),
    );
    const design = { size, values, templates, folds: groupedFolds(values, templates, random), seed: 0 };
    const shifts = new RingShifts(design, new Map([['00', states]]));
    for (const [text, from] of values.entries()) {
      const to = shifts.targetOf(text);
      const { whole, ring, rest, unseen, shuffledRing, random: blind } = shifts.shifts(text, '00');
      const difference = pointOf(to).map((own, axis) => own - pointOf(from)[axis]);
      const midpoint = pointOf(to - 1).map((own, axis) => (own + pointOf(to + 1)[axis]) / 2 - pointOf(from)[axis]);
      t.true(4 * Math.min(Math.abs(to - from), size - Math.abs(to - from)) >= size);
      t.true(shifts.textsLike(text, to).length > 0);
      const found = [whole, ring, rest, unseen].flatMap(({ shift }) => [...shift]);
      assertClose(
        t,
        found,
        [...difference, ...difference.slice(0, 2), 0, 0, 0, 0, ...difference.slice(2), ...midpoint],
        1e-4,
      );
      for (const { shift } of [shuffledRing, blind])
        assertClose(t, [dot(shift, shift)], [dot(ring.shift, ring.shift)], 1e-9);
    }
  }
});

test('a ring that is read is found, and the test of one that is only held stops early', async (t) => {
  const read = await ringTrial(seededRandom(0, 'ring'), { lean: 0.5 });
  t.like(read.layers[0], { usesRing: true, amongOrders: { p: 0.025 } });
  t.true(read.layers[0].whole.effect > 0.95);
  const held = [];
  for (const seed of range(6))
    held.push(
      await ringTrial(
        seededRandom(seed, 'ring'),
        [{}, { holds: [0, 5], templates: 36 }, { radius: 6, isNormed: true }][seed % 3],
      ),
    );
  t.true(held.filter(({ layers }) => layers[0].usesRing).length <= 1);
  t.true(held.filter(({ orders }) => orders.count === 19).length >= 3);
});
