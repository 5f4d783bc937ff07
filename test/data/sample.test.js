import test from 'ava';
import fc from 'fast-check';
import { sampleRows } from '../../dist/data/sample.js';
import { PROPERTY } from '../support/numbers.js';

const labelled = (counts) =>
  Object.entries(counts).flatMap(([label, count]) => new Array(count).fill({ label, group: '' }));
const countsIn = (items, rows) =>
  rows.reduce((counts, row) => Object.assign(counts, { [items[row].label]: (counts[items[row].label] ?? 0) + 1 }), {});

test('a sample is balanced as far as the labels allow', (t) => {
  const items = labelled({ common: 500, fair: 60, rare: 5 });
  t.deepEqual(countsIn(items, sampleRows(items, 12, 0)), { common: 4, fair: 4, rare: 4 });
  t.deepEqual(countsIn(items, sampleRows(items, 105, 0)), { common: 50, fair: 50, rare: 5 });
});

test('the seed decides the sample', (t) => {
  const items = labelled({ a: 100 });
  t.deepEqual(sampleRows(items, 10, 1), sampleRows(items, 10, 1));
  t.notDeepEqual(sampleRows(items, 10, 1), sampleRows(items, 10, 2));
});

test('a sample keeps groups whole and file order, and leaves out no group that would fit', (t) => {
  const item = fc.record({ label: fc.constantFrom('a', 'b', ''), group: fc.constantFrom('', '', ...'0123456789') });
  const holds = (items, size, seed) => {
    const rows = sampleRows([...items, ...labelled({ a: 1, b: 1 })], size, seed);
    const matesOf = (row) =>
      [...items.keys()].filter(
        (other) => other === row || (items[row].group && items[other].group === items[row].group),
      );
    t.deepEqual(
      rows,
      [...new Set(rows)].sort((a, b) => a - b),
    );
    t.true(rows.length <= size);
    for (const row of items.keys()) {
      t.true(
        rows.includes(row)
          ? matesOf(row).every((mate) => rows.includes(mate))
          : rows.length + matesOf(row).length > size,
      );
    }
  };
  fc.assert(
    fc.property(fc.array(item, { maxLength: 60, size: 'max' }), fc.integer({ min: 12, max: 65 }), fc.nat(), holds),
    PROPERTY,
  );
});

test('groups that are all too large are refused', (t) => {
  t.throws(() => sampleRows(new Array(9).fill({ label: '', group: 'g' }), 4, 0), {
    name: 'UserError',
    message: /Raise --sample/,
  });
});

test('groups that would leave one label alone are refused', (t) => {
  const items = ['a', 'b'].flatMap((label) => new Array(200).fill({ label, group: `all of ${label}` }));
  t.throws(() => sampleRows(items, 300, 0), { message: /--group-column none/ });
});
