import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import test from 'ava';
import { range } from '../../dist/core/arrays.js';
import { readTexts } from '../../dist/index.js';
import { readTrainingTexts } from '../../dist/train/data.js';
import { savedCase, withNotes } from '../support/cases.js';
import { scratchFile } from '../support/files.js';

const table = (name) => savedCase(`tables/${name}`);

test('a gzipped file gives the texts of the file within', async (t) => {
  const expected = await readTexts(scratchFile(t, 'texts.csv', gunzipSync(readFileSync(table('texts.csv.gz')))));
  t.is(expected.length, 4);
  for (const name of ['texts.csv.gz', 'texts.jsonl.gz']) t.deepEqual(await readTexts(table(name)), expected);
  const lines = scratchFile(t, 'texts.txt.gz', gzipSync('One, two\nThree\n'));
  t.like((await withNotes(lines, { allowsPlainLines: true })).texts, [{ text: 'One, two' }, { text: 'Three' }]);
});

test('Python’s NaN and long integers are read, and texts that mention them are untouched', async (t) => {
  t.is((await readTexts(table('nan.jsonl'))).length, 3);
  t.like((await readTexts(table('bigid.jsonl')))[1], { id: '1790000000000001001', group: '1790000000000000002' });
  const text = 'He said \\"NaN\\", not Infinity or 12345678901234567890.';
  const line = `{"text": "${text}", "label": NaN, "group": 0.12345678901234567, "score": -Infinity}`;
  t.deepEqual(await readTexts(scratchFile(t, 'a.jsonl', line)), [
    { id: '1', text: JSON.parse(`"${text}"`), label: '', group: '0.12345678901234566' },
  ]);
});

test('an empty text is skipped and counted, and the others keep their numbers', async (t) => {
  const { texts, notes } = await withNotes(table('empty-text.csv'));
  t.like(texts, [
    { id: '1', text: 'One two' },
    { id: '3', text: 'Three' },
  ]);
  t.regex(notes, /Skipped 1 empty text .* row 3\.\nRead 2 texts/);
});

test('a dataset’s Parquet file names its classes, and training leaves out the texts without one', async (t) => {
  const texts = table('minus-one.parquet');
  t.deepEqual(
    (await readTexts(texts)).slice(0, 4).map(({ label }) => label),
    ['', '', 'sky', 'kitchen'],
  );
  const notes = [];
  const onProgress = ({ message }) => notes.push(message);
  const { classes, given } = await readTrainingTexts({ texts, sample: 'all', seed: 0, onProgress });
  t.deepEqual([classes, given.train.length], [['sky', 'kitchen'], 54]);
  t.regex(notes.join(), /Left out 18 texts that .* marks as having no label/);
});

test('a folder from save_to_disk is refused with the line that converts it', async (t) => {
  for (const name of ['saved-dataset', 'saved-dataset/train'])
    await t.throwsAsync(readTexts(table(name)), { message: /load_from_disk\(".*train"\)\.to_parquet/ });
});

test('groups that look like classes are refused until the user says which they are', async (t) => {
  const rows = range(40).map((row) => ({ text: `Text ${row}`, group: row < 20 ? 'control' : 'treatment' }));
  await t.throwsAsync(readTexts(rows), { message: /--label-column group, --group-column none/ });
  t.like(await readTexts(rows, { labelColumn: 'group' }), [{ label: 'control', group: '' }]);
  t.like(await readTexts(rows, { groupColumn: 'none' }), [{ label: '', group: '' }]);
  t.like(await readTexts(rows, { groupColumn: 'group' }), [{ group: 'control' }]);
  t.like(await readTexts(rows.map((row, index) => ({ ...row, group: index >> 1 }))), [{ group: '0' }]);
  t.is((await withNotes(rows, { allowsPlainLines: true })).texts.length, 40);
});
