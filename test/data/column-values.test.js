import test from 'ava';
import { faultOf, variableOf } from '../../dist/analysis/columns.js';
import { requireClearCycle } from '../../dist/analysis/loops/cycle-column.js';
import { range } from '../../dist/core/arrays.js';
import { readTextTable } from '../../dist/data/texts.js';
import { savedCase } from '../support/cases.js';
import { scratchFile } from '../support/files.js';

const read = (source, rules) => readTextTable(source, { keepsOthers: true, ...rules }, () => {});
const { others: hours } = await read(savedCase('states/hours.csv'));
const variable = (name) => variableOf(name, hours.get(name));

test('an odd value of a cycle is refused by name, and --period settles two numbers of one place', (t) => {
  const twice = (values) => [...values, ...values].map(String);
  for (const [cells, period, message] of [
    [hours.get('unknown_as_minus_1'), undefined, /has -1 beside 0 to 23.*--period/],
    [hours.get('unknown_as_minus_1'), 24, /has -1 beside 0 to 23/],
    [twice([...range(24), 99]), 24, /has 99 beside/],
    [hours.get('both_0_and_24'), undefined, /both 0 and 24\. Give --period 24 .* or --period 25/],
    [twice(range(13)), undefined, /both 0 and 12/],
    [['0', ...twice([1, 2, 3, 4, 5, 6]), '7'], undefined, /both 0 and 7/],
  ])
    t.throws(() => requireClearCycle('c', cells, period), { name: 'UserError', message });
  for (const [cells, period] of [
    [hours.get('hour')],
    [hours.get('both_0_and_24'), 24],
    [hours.get('unknown_as_minus_1'), 25],
    [twice(range(8))],
    [twice(range(100)), 10],
    [twice(range(9).map((step) => 45 * step - 180)), 360],
  ])
    t.notThrows(() => requireClearCycle('c', cells, period));
});

test('NA is a class among codes of two letters, a question among longer ones, and otherwise missing', async (t) => {
  t.is(variable('region').rows.length, 96);
  const labelled = async (labels, rules) => {
    const { texts } = await read(
      labels.split(' ').map((label) => ({ text: 'A star.', label })),
      rules,
    );
    const cells = texts.map(({ label }) => label);
    return variableOf('label', cells).rows.length;
  };
  t.is(await labelled('EU AS NA', { needsLabels: true }), 3);
  t.is(await labelled('EU AS NA', { na: 'missing' }), 2);
  t.is(await labelled('EU eu AS NA'), 4);
  t.is(await labelled('EU AS Other NA', { na: 'class' }), 4);
  t.is(await labelled('AI human NA'), 2);
  t.is(await labelled('EMEA APAC NA', { na: 'class' }), 3);
  t.is(await labelled('YES NO NA', { na: 'missing' }), 2);
  await t.throwsAsync(labelled('YES NO NA'), { message: /"NA" beside "YES", "NO"\. Give --na class/ });
  await t.throwsAsync(labelled('good bad NA', { na: 'class' }), { message: /--na does not apply/ });
});

test('a last row of totals is refused, but not a text that reads so', async (t) => {
  const table = (last) => scratchFile(t, 'a.csv', `text,label,score\nA star.,a,1\nA comet.,b,2\n${last}`);
  await t.throwsAsync(read(table('Total,,3')), { message: /row 4, looks like a row of totals/ });
  t.is((await read(table('Total,a,3'))).texts.length, 3);
});

test('percentages are numbers, and other formats of numbers are named', async (t) => {
  t.like(variable('share'), { kind: 'numbers', values: [0.2492, 0.6471] });
  t.regex(faultOf(variable('amount')), /numbers such as "2,492".*thousands marks/);
  const prices = range(12).map((row) => `$${row}.50`);
  t.regex(faultOf(variableOf('price', prices)), /numbers such as "\$0\.50"/);
  const columnsOf = async (rows) =>
    Object.fromEntries((await read(scratchFile(t, 'a.csv', `text;a;b\n${rows}`))).others);
  t.deepEqual(await columnsOf('x;1,5;12.037\ny;1,234;950\nz;2.000,25 %;'), {
    a: ['1.5', '1.234', '2000.25 %'],
    b: ['12037', '950', ''],
  });
  t.deepEqual(await columnsOf('x;1,5;1.375\ny;2;0.5'), { a: ['1.5', '2'], b: ['1.375', '0.5'] });
  t.deepEqual((await columnsOf('x;1,234;a\ny;2;b')).a, ['1,234', '2']);
  t.deepEqual(variableOf('c', ['１２', '−3'], 'numbers').values, [12, -3]);
});
