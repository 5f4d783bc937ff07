import { gzipSync } from 'node:zlib';
import test from 'ava';
import fc from 'fast-check';
import Papa from 'papaparse';
import { readTexts } from '../../dist/index.js';
import { scratchFile } from '../support/files.js';
import { PROPERTY } from '../support/numbers.js';

const read = (t, contents, name = 'texts.csv', choices = {}) => readTexts(scratchFile(t, name, contents), choices);
const textsOf = async (...args) => (await read(...args)).map(({ text }) => text);

const EXPECTED = [
  { id: 'a', text: 'Café, "naïve"; £5\nnext line', label: 'x', group: '' },
  { id: 'b', text: 'plain', label: 'y', group: '' },
];
const ROWS = [['id', 'label', 'text'], ...EXPECTED.map(({ id, label, text }) => [id, label, text])];
const csv = (rows = ROWS, options = {}) => Papa.unparse(rows, { newline: '\n', ...options });

const AS_SAVED = {
  clean: csv(),
  'with a byte-order mark and CRLF': `\ufeff${csv().replaceAll('\n', '\r\n')}\r\n`,
  'that gzip packed': gzipSync(csv()),
  'as tab-separated UTF-16': Buffer.from(`\ufeff${csv(ROWS, { delimiter: '\t' })}`, 'utf16le'),
  'with semicolons and a sep= line': `sep=;\n${csv(ROWS, { delimiter: ';' })}`,
  'with a title and empty rows': csv([['My study', '', ''], [], ROWS[0], ROWS[1], ['', '', ''], ROWS[2], []]),
  'with other case and spaces in the header': csv([[' ID', 'Class ', 'Sentence'], ...ROWS.slice(1)]),
  'with a repeated header': csv([ROWS[0], ROWS[1], ROWS[0], ROWS[2]]),
  'as JSON Lines': EXPECTED.map(({ group, ...record }) => `${JSON.stringify(record)}\r\n\r\n`).join(''),
};
for (const [form, contents] of Object.entries(AS_SAVED)) {
  test(`reads a file ${form}`, async (t) => t.deepEqual(await read(t, contents), EXPECTED));
}

test('any texts survive a round trip through CSV, TSV and JSON Lines', async (t) => {
  const text = fc
    .string({ unit: fc.constantFrom(...'ab ,;|\t"\'\n=é雨', '🙂'), minLength: 1 })
    .filter((value) => value.trim() !== '');
  const survives = async (texts) => {
    const records = texts.map((value) => ({ label: 'x', text: value }));
    t.deepEqual(await textsOf(t, Papa.unparse(records)), texts);
    // A tab after a line break inside quotes looks like a new row, which is refused as ambiguous.
    if (!texts.some((value) => /\n.*\t|\n\s/.test(value)))
      t.deepEqual(await textsOf(t, Papa.unparse(records, { delimiter: '\t' }), 'texts.tsv'), texts);
    t.deepEqual(await textsOf(t, records.map((record) => JSON.stringify(record)).join('\n'), 'texts.jsonl'), texts);
  };
  await fc.assert(fc.asyncProperty(fc.array(text, { minLength: 1 }), survives), PROPERTY);
});

test('a TSV file that never quotes keeps its quotation marks, and never loses a row to them', async (t) => {
  t.deepEqual(await textsOf(t, 'label\ttext\nx\t"Well" she said\ny\tfine\n'), ['"Well" she said', 'fine']);
  await t.throwsAsync(read(t, 'label\ttext\nx\t"It opens\ny\tand it closes"\n'), { message: /row 2, opens a quote/ });
});

test('labels are optional, and their case and spaces do not matter', async (t) => {
  t.deepEqual(await read(t, 'text\nhello\n'), [{ id: '1', text: 'hello', label: '', group: '' }]);
  t.deepEqual(
    (await read(t, 'text,label\na,human\nb, Human \nc,human\nd,\n')).map(({ label }) => label),
    ['human', 'human', 'human', ''],
  );
});

test('a label is the same as a float, or quoted after a space', async (t) => {
  t.deepEqual(
    (await read(t, 'text, label\na, 1\nb, 1.0\nc, "1"\n')).map(({ label }) => label),
    ['1', '1', '1'],
  );
});

test('columns can be chosen or turned off', async (t) => {
  const choices = { textColumn: 'Best Answer', labelColumn: 'none', groupColumn: 'title' };
  t.deepEqual(await read(t, 'title,label,best_answer\nT,x,hello\n', 'texts.csv', choices), [
    { id: '1', text: 'hello', label: '', group: 'T' },
  ]);
});

test('what is faulty or ambiguous is refused by cause and place', async (t) => {
  const faults = [
    ['', /is empty/],
    ['text,label\n', /has no texts/],
    ['words,kind\na,b\n', /--text-column one of "words", "kind"/],
    ['words,kind\na,abstract\nb,c\n', /--text-column/],
    ['abstract,body\na,b\n', /Choose one with --text-column/],
    ['text,text\na,b\n', /several columns named "text"/],
    ['label,text\nx,a\nx,b, and more\n', /row 3, has 3 cells/],
    ['text,label\nbroken\nline,x\n', /row 2, has 1 cell/],
    ['label,text\nx,"never closed\ny,b\n', /row 2, has a stray or unclosed quote/],
    ['label,text\nx,\ny, \n', /has no texts/],
    ['{"text": "a"}\n{"text": \n', /line 2, is not valid JSON/],
    ['{"text": ["a"]}\n{"text": "b"}\n', /line 1: "text" holds a list/],
    ['{"text": "a", "id": 1.2345678901234568e18}\n', /too large to read exactly/],
    [Buffer.from([0x50, 0x4b, 3, 4, 0, 0, 0, 8, 0xff, 0xfe, 1]), /no whole \.xlsx file/],
    [Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0, 8, 0xff, 0xfe, 1]), /no whole gzip file/],
    [Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1'), /not plain text/],
    ['id,text\n1,a\n1,b\n', /row 3, repeats the id "1"/, { idColumn: 'id' }],
    ['text\na\n', /no column "kind"/, { labelColumn: 'kind' }],
  ];
  for (const [contents, message, choices] of faults)
    await t.throwsAsync(read(t, contents, 'texts.csv', choices), { name: 'UserError', message });
});
