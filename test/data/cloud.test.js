import test from 'ava';
import { readCloud } from '../../dist/data/cloud.js';
import { scratchFile } from '../support/files.js';
import { rowsOf } from '../support/numbers.js';

const read = async (t, contents, choices = {}) =>
  rowsOf((await readCloud(scratchFile(t, 'cloud.csv', contents), choices, () => {})).matrix);

test('points are read in every usual form', async (t) => {
  const forms = [
    '1.5,-2\n3,4e2\n5,.25\n',
    '\ufeffx,y\r\n1.5,-2\r\n\r\n"3","400"\r\n5,0.25,\r\n,\r\n',
    '# a comment\n 1.5  -2\n3 400\n5 0.25',
    'My cloud;\nx;y\n1,5;-2\n3;400\n5;0,25\n',
    'id\tx\ty\np\t1.5\t-2\nq\t3\t400\nr\t5\t0.25\n',
    'x,y,label\n1.5,-2,0\n3,400,1\n5,0.25,1\n',
    ',0,1\n0,1.5,-2\n1,3,400\n2,5,0.25\n',
  ];
  for (const form of forms)
    t.deepEqual(
      await read(t, form),
      [
        [1.5, -2],
        [3, 400],
        [5, 0.25],
      ],
      form,
    );
});

test('distances are read whole or as one triangle', async (t) => {
  for (const form of [
    '0,3,4\n3,0,5\n4,5,0',
    '0,0,0\n3,0,0\n4,5,0',
    '0,3,4\n0,0,5\n0,0,0',
    '\n3,\n4,5,\n',
    '0\n3 0\n4 5 0',
  ]) {
    t.deepEqual(
      await read(t, form, { input: 'distances' }),
      [
        [0, 3, 4],
        [3, 0, 5],
        [4, 5, 0],
      ],
      form,
    );
  }
});

test('what is faulty or ambiguous is refused by cause and place', async (t) => {
  const counted = 'step,y\n1,7\n2,3\n3,9\n4,1\n5,2\n';
  const faults = [
    ['', /no rows of numbers/],
    ['0,3,4\n3,0,5\n4,5,0', /--input distances or --input points/],
    ['0,0,0\n3,0,0\n4,5,0', /--input distances or --input points/],
    ['3\n4,5\n', /use --input distances/],
    ['1,2\n3\n', /line 2, has 1 number/],
    ['1,2\n3,NaN\n', /line 2, has "NaN"/],
    ['NaN,NaN\n3,4\n', /line 1, has "NaN"/],
    ['1,2\n#N/A,3\n', /line 2, has "#N\/A"/],
    ['#DIV/0!,#DIV/0!\n1,2\n', /line 1, has "#DIV/],
    ['1,oops\n3,4\n', /line 1, has "oops"/],
    ['1,,2\n3,4,5\n', /line 1, has ""/],
    ['0,1,2\n0.5,0.2,0.1\n', /--header or --no-header/],
    ['0,1,2\n0,3,4\n3,0,5\n4,5,0\n', /--header or --no-header/],
    ['0,1\n0,0\n0,6\n', /--header or --no-header/],
    ['0.01,3,4\n3.001,0,5\n4,5,0', /--input distances or --input points/],
    ['1,000\t2,500\n950\t1,200\n', /may mark thousands or decimals/],
    [counted, /"step" counts the rows/],
  ];
  for (const [contents, message] of faults)
    await t.throwsAsync(read(t, contents), { name: 'UserError', message }, contents);
  t.deepEqual((await read(t, counted, { idColumn: 'step' }))[0], [7]);
  t.deepEqual((await read(t, counted, { idColumn: 'none' }))[0], [1, 7]);
  t.is((await read(t, '0,1,2\n0.5,0.2,0.1\n', { header: true })).length, 1);
  t.is((await read(t, '0,1,2\n0.5,0.2,0.1\n', { header: false })).length, 2);
});
