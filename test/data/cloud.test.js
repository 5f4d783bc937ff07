import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import test from 'ava';
import { readCloud } from '../../dist/data/cloud.js';
import { savedCase } from '../support/cases.js';
import { ROOT, scratchFile } from '../support/files.js';
import { assertClose, distance, rowsOf } from '../support/numbers.js';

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
    '3,4\n5',
    '0,3,4\n,0,5\n,,0',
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
    ['id,x\na,1\nb,2\nTotal,3\n', /line 4, looks like a row of totals/],
    [counted, /"step" counts the rows/],
    ['1,5\n2,7\n3,4\n4,9\n5,2\n', /first column counts the rows.*--id-column 1/],
  ];
  t.deepEqual((await read(t, counted.slice(7), { idColumn: '1' }))[0], [7]);
  for (const [contents, message] of faults)
    await t.throwsAsync(read(t, contents), { name: 'UserError', message }, contents);
  t.deepEqual((await read(t, counted, { idColumn: 'step' }))[0], [7]);
  t.deepEqual((await read(t, counted, { idColumn: 'none' }))[0], [1, 7]);
  t.is((await read(t, '0,1,2\n0.5,0.2,0.1\n', { header: true })).length, 1);
  t.is((await read(t, '0,1,2\n0.5,0.2,0.1\n', { header: false })).length, 2);
});

const POINTS = [
  [0, 0],
  [3, 0],
  [0, 4],
  [3, 4],
  [9, 8],
];
const DISTANCES = POINTS.map((a) => POINTS.map((b) => distance(a, b)));
const saved = (name) => join(ROOT, 'test/fixtures/clouds', name);
const open = (path, choices = {}) => readCloud(path, choices, () => {});

test('NumPy’s and h5py’s files are read, whatever their type and order', async (t) => {
  for (const name of ['int64.npy', 'fortran-float16.npy', 'several.h5:/stack[1]'])
    t.deepEqual(rowsOf((await open(saved(name))).matrix), POINTS, name);
  const square = await open(saved('several.h5:group'), { input: 'distances' });
  t.deepEqual(square.ids, [...'abcde']);
  for (const { matrix } of [square, await open(saved('pdist.npy'), { format: 'upper-distance' })])
    assertClose(t, matrix.data, DISTANCES.flat(), 1e-12);
});

test('each of Ripser’s formats gives the same distances', async (t) => {
  const [lower, upper] = [(row, i) => row.slice(0, i), (row, i) => row.slice(i + 1)].map((part) => DISTANCES.map(part));
  const bytes = (...arrays) => Buffer.concat(arrays.map(({ buffer }) => Buffer.from(buffer)));
  for (const [name, format, contents] of [
    ['a.lower_distance_matrix', undefined, lower.join(',\n')],
    ['a.txt', 'lower-distance', lower.flat().join(' ')],
    ['a.txt', 'lower-distance', [[0, 4], [4, 7], [7, 9], [9]].map((ends) => lower.flat().slice(...ends)).join('\n')],
    ['a.txt', 'upper-distance', upper.flat().join('\n')],
    ['a.upper_distance_matrix', undefined, upper.join('\n')],
    ['a.txt', 'distance', DISTANCES.join('\n')],
    ['a.txt', 'sparse', lower.flatMap((row, i) => row.map((value, j) => `${j} ${i} ${value}`)).join('\n')],
    ['a.bin', 'binary', bytes(Float32Array.from(lower.flat()))],
    ['a.dipha', undefined, bytes(BigInt64Array.of(8067171840n, 7n, 5n), Float64Array.from(DISTANCES.flat()))],
  ])
    assertClose(
      t,
      (await open(scratchFile(t, name, contents), { format })).matrix.data,
      DISTANCES.flat(),
      1e-6,
      `${name} ${format}`,
    );
  t.deepEqual((await read(t, '0 1 2\n1 2 1', { format: 'sparse' }))[0], [0, 2, Infinity]);
});

test('a file of another kind that is faulty or ambiguous is refused by cause', async (t) => {
  const cut = (name, bytes) => scratchFile(t, name, readFileSync(saved(name)).subarray(0, -bytes));
  const text = (contents) => scratchFile(t, 'a.txt', contents);
  for (const [path, choices, message] of [
    [cut('int64.npy', 8), {}, /has 9 of the 10 values/],
    [cut('int64.npy', 3), {}, /not a whole \.npy file/],
    [saved('big-endian.npy'), {}, /little-endian/],
    [saved('pdist.npy'), { input: 'distances' }, /upper-distance for SciPy/],
    [cut('several.h5', 500), {}, /is damaged/],
    [saved('several.h5'), {}, /several tables.*"\/group\/distances", "\/stack"/],
    [saved('several.h5:nothing'), {}, /has no "nothing"/],
    [saved('several.h5:stack'), {}, /shape \[2, 5, 2\]\. Choose a table/],
    [saved('several.h5:stack[2]'), {}, /Choose a table/],
    [saved('several.h5:id'), {}, /does not hold numbers/],
    [text('1 2 3 4'), { format: 'lower-distance' }, /4 distances, which make no triangle/],
    [text('0 1 2\n1 0 3'), { format: 'sparse' }, /line 2, puts 3 between points that are 2 apart/],
    [text('0 1.5 2'), { format: 'sparse' }, /line 1, is not two numbers of points/],
    [text('abc'), { format: 'dipha' }, /not a DIPHA/],
    [text('My bars\nDeath,Birth,Dim\n2,3,1'), {}, /line 3, is not a dimension, a birth and a later death/],
  ])
    await t.throwsAsync(open(path, choices), { name: 'UserError', message });
});

test('similarities, and bars without their dimension, are not taken for points unasked', async (t) => {
  const correlations = readFileSync(savedCase('clouds/correlations.csv'));
  for (const contents of [correlations, '4,-1\n-1,9\n']) {
    await t.throwsAsync(read(t, contents), { name: 'UserError', message: /looks like similarities/ });
    t.true((await read(t, contents, { input: 'points' })).length > 1);
  }
  t.is((await read(t, '4,1\n3,9\n')).length, 2);
  await t.throwsAsync(read(t, 'birth,death\n0,1\n0,2\n0,4\n'), { message: /none named dimension/ });
});

test('a cloud may be gzipped, and its name still tells its format', async (t) => {
  const packed = (name, contents) => open(scratchFile(t, `${name}.gz`, gzipSync(contents)));
  t.deepEqual(rowsOf((await packed('a.csv', POINTS.join('\n'))).matrix), POINTS);
  t.deepEqual(rowsOf((await packed('a.npy', readFileSync(saved('int64.npy')))).matrix), POINTS);
  t.is((await packed('a.lower_distance_matrix', '3\n4,5\n')).kind, 'distances');
});
