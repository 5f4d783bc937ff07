import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import Papa from 'papaparse';
import { readTexts } from '../../dist/index.js';
import { recordsToCsv } from '../../dist/io/csv.js';
import { withNotes } from '../support/cases.js';
import { bettiscope, ROOT, scratch, scratchFile, TINY_BERT } from '../support/files.js';
import { mockHub } from '../support/hub.js';
import { PROPERTY } from '../support/numbers.js';

const saved = (name) => join(ROOT, 'test/fixtures/tables', name);

function folderOf(t, files) {
  const folder = scratch(t);
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

test('Parquet, xlsx and every JSON that pandas writes give the CSV file’s texts', async (t) => {
  const clean = await readTexts(saved('clean.csv'));
  t.like(clean, [
    { id: '7', group: '2024-02-01' },
    { text: '=1+1', label: '1', group: '' },
    { id: '9007199254740991' },
  ]);
  for (const name of readdirSync(saved('')))
    t.deepEqual(await readTexts(saved(name), { sheet: name === 'two-sheets.xlsx' ? 'data' : undefined }), clean, name);
  await t.throwsAsync(readTexts(saved('two-sheets.xlsx')), {
    message: /"Data", "Data Copy"\. Choose one with --sheet/,
  });
});

test('any table comes back from any dialect, encoding and JSON shape', async (t) => {
  const word = fc.constantFrom(
    'café',
    'naïve',
    '“so”',
    '"',
    ',',
    ';',
    '\t',
    '|',
    '\n',
    'a b',
    '1,5',
    '€5',
    'text',
    '\\',
    "'",
    '=x',
  );
  const text = fc.array(word, { maxLength: 8 }).map((words) => `A ${words.join(' ')} z`);
  const rows = fc.array(fc.record({ text, label: fc.constantFrom('human', 'ai', '1.5') }), {
    minLength: 1,
    maxLength: 6,
  });
  const dialect = fc.record({
    delimiter: fc.constantFrom(',', ';', '\t', '|'),
    newline: fc.constantFrom('\n', '\r\n', '\r'),
    quotes: fc.boolean(),
    header: fc.constantFrom(['text', 'label'], [' Text', 'LABEL ']),
    title: fc.boolean(),
    gaps: fc.boolean(),
    encoding: fc.constantFrom('utf8', 'bom', 'utf16le', 'windows'),
  });
  const WINDOWS = { '“': '\x93', '”': '\x94', '€': '\x80' };
  const encoded = (contents, encoding) =>
    encoding === 'windows'
      ? Buffer.from(
          contents.replace(/[“”€]/g, (sign) => WINDOWS[sign]),
          'latin1',
        )
      : Buffer.from(`${encoding === 'utf8' ? '' : '\uFEFF'}${contents}`, encoding.replace('bom', 'utf8'));
  const folder = scratch(t);
  const property = fc.asyncProperty(rows, dialect, async (records, { header, title, gaps, encoding, ...format }) => {
    const cells = records.flatMap(({ text, label }) => [
      [text, format.delimiter === ';' ? label.replace('.', ',') : label],
      ...(gaps ? [['', '']] : []),
    ]);
    const files = {
      'table.csv': Papa.unparse([...(title ? [['My study', '']] : []), header, ...cells], format),
      'lines.json': records.map((record) => JSON.stringify(record)).join(format.newline),
      'list.txt': JSON.stringify(records, null, 1),
      'wrapped.json': JSON.stringify({ version: 1, data: records }),
      'columns.json': JSON.stringify({
        text: records.map(({ text }) => text),
        label: records.map(({ label }) => label),
      }),
    };
    for (const [name, contents] of Object.entries(files)) {
      writeFileSync(join(folder, name), encoded(contents, encoding));
      // A few bytes are too few to tell a code page by.
      const choices = encoding === 'windows' ? { encoding: 'windows-1252' } : {};
      t.deepEqual(await readTexts(join(folder, name), choices), await readTexts(records), name);
    }
  });
  await fc.assert(property, { ...PROPERTY, numRuns: 100 });
});

test('a wide table needs one flag, keeps each row as a group, and accounts for its empty cells', async (t) => {
  const path = scratchFile(t, 'wide.csv', 'Study,\nTopic,Human Text,machine\nsky,Blue.,Azure.\nsea,Wet.,\n');
  await t.throwsAsync(readTexts(path), { message: /"Human Text", "machine", or --class-columns/ });
  const { texts, notes } = await withNotes(path, { classColumns: ['human=human_text', ' machine'] });
  t.deepEqual(texts, [
    { id: '1-Human Text', text: 'Blue.', label: 'human', group: '1' },
    { id: '1-machine', text: 'Azure.', label: 'machine', group: '1' },
    { id: '2-Human Text', text: 'Wet.', label: 'human', group: '2' },
  ]);
  t.regex(notes, /Skipped 1 empty cell .* row 4, column "machine"/);
  t.is((await readTexts(path, { classColumns: ['machine'], groupColumn: 'topic' }))[0].group, 'sky');
  await t.throwsAsync(readTexts(path, { classColumns: ['machine', 'robot'] }), { message: /no column "robot"/ });
  await t.throwsAsync(
    readTexts(scratchFile(t, 'a.json', '{"a": ["x", "y"], "b": ["z"]}'), { classColumns: ['a', 'b'] }),
    { message: /2 items in "a", but 1 in "b"/ },
  );
});

test('a folder’s subfolders are its classes, and what is skipped is named', async (t) => {
  const files = {
    'pos/10.txt': 'Ten.\r\n',
    'pos/9.txt': Buffer.from('O caf\xe9 n\xe3o est\xe1 \xe0 m\xe3o.', 'latin1'),
    'neg/a': 'One\r\ntwo',
    'pos/.DS_Store': '\0',
    'pos/x.pdf': '\0',
    'README.md': 'About',
  };
  const { texts, notes } = await withNotes(folderOf(t, files));
  t.deepEqual(
    texts.map(({ id, text, label }) => [id, text, label]),
    [
      ['neg/a', 'One\ntwo', 'neg'],
      ['pos/9.txt', 'O café não está à mão.', 'pos'],
      ['pos/10.txt', 'Ten.', 'pos'],
    ],
  );
  t.regex(notes, /Skipped 2 files.*x\.pdf.*README[\s\S]*pos\/9\.txt is not UTF-8.*"café"/);
  t.like(await readTexts(folderOf(t, { 'a.txt': 'Alone' })), [{ label: '' }]);
  await t.throwsAsync(readTexts(folderOf(t, { 'train/pos/a.txt': 'x' })), { message: /folders within folders/ });
  t.regex((await withNotes(folderOf(t, { 'pos/a.txt': 'x', 'pos/b.txt': '' }))).notes, /1 empty text.*pos\/b\.txt/);
});

test('every command takes a pipe, a folder and a dataset on the hub, which then works offline', async (t) => {
  const hub = await mockHub(t);
  hub.files.set('train%20set.parquet', readFileSync(saved('zstd.parquet')));
  const address = 'hf://datasets/test/tiny/data/train set.parquet';
  const idsOf = async (command, source, options) => {
    const { stdout, stderr } = await bettiscope(
      [command, source, '--model', TINY_BERT, '--json', ...(command === 'explain' ? ['--out', scratch(t)] : [])],
      options,
    );
    t.not(stdout, '', stderr);
    const result = JSON.parse(stdout);
    return (result.predictions ?? result.explanations).map(({ id }) => id);
  };
  const ids = ['7', '8', '9007199254740991'];
  t.deepEqual(await idsOf('predict', '-', { input: readFileSync(saved('titled.xlsx')) }), ids);
  t.deepEqual(await idsOf('explain', folderOf(t, { 'a/b.txt': 'Hi' })), ['a/b.txt']);
  t.deepEqual(await idsOf('explain', address, { env: hub.env }), ids);
  t.deepEqual(await idsOf('predict', address, { env: { ...hub.env, HF_HUB_OFFLINE: '1' } }), ids);
  for (const [wrong, message] of [
    ['hf://datasets/test/tiny/none.csv', /HTTP 404/],
    ['hf://datasets/test/tiny/../x.csv', /OWNER\/NAME\/FILE/],
  ]) {
    const { status, stderr } = await bettiscope(['predict', wrong, '--model', TINY_BERT], { env: hub.env });
    t.deepEqual([status, message.test(stderr)], [2, true]);
  }
});

test('no text that we write as CSV can start a formula', (t) => {
  const cell = fc
    .tuple(fc.constantFrom('=', '+', '-', '@', '\t', '\r', ''), fc.string(), fc.constantFrom('', '\nx'))
    .map((parts) => parts.join(''));
  const property = fc.property(cell, (text) => {
    for (const written of Papa.parse(recordsToCsv([{ [`${text}a`]: text, n: -1.5 }]), { delimiter: ',' }).data.flat())
      t.true(!/^[=+\-@\t\r]/.test(written) || Number.isFinite(Number(written)), written);
  });
  fc.assert(property, PROPERTY);
});

test('titles, metadata and data are not taken for headers, nor the other way round', async (t) => {
  const clean = await readTexts([
    { text: 'One, two', label: 'a' },
    { text: 'Three', label: 'b' },
  ]);
  const rows = '"One, two",a\nThree,b\n';
  const files = [
    ...['Source,Lab 3', 'Comment,exported today', 'Abstract,'].map((title) => `${title}\ntext,label\n${rows}`),
    'label, text\na, "One, two"\nb, Three\n',
    'label, text\na,"One, two"\nb, Three\n',
    JSON.stringify({ message: 'success', results: clean }),
    JSON.stringify({ comment: 'mine', text: ['One, two', 'Three'], label: ['a', 'b'] }),
  ];
  for (const contents of files) t.deepEqual(await readTexts(scratchFile(t, 'texts.csv', contents)), clean, contents);
  const faults = [
    [',answer,genre\n0,foo,essay\n1,bar,poem\n', /one of "", "answer", "genre"/],
    ['kind,answers\nx,"a; b; c; d"\n', /one of "kind", "answers"/],
    ['text\tlabel\n"Stray\ta\n"He said ""hi"""\tb\n', /stray or unclosed quote/],
  ];
  for (const [contents, message] of faults)
    await t.throwsAsync(readTexts(scratchFile(t, 'texts.csv', contents)), { message });
  t.regex((await withNotes(['Fine', 'caf\uFFFD'])).notes, /first at item 2/);
  await t.throwsAsync(readTexts(join(ROOT, 'test/fixtures/formulas.xlsx')), {
    message: /2 cells with an error.*"A3", "A4"/,
  });
});

test.serial('a Parquet file whose decoding never ends is refused', async (t) => {
  // The clock runs ten times as fast, since the decoder keeps a core busy until its deadline.
  const { timeout } = AbortSignal;
  AbortSignal.timeout = (ms) => timeout.call(AbortSignal, Math.ceil(ms / 10));
  t.teardown(() => Object.assign(AbortSignal, { timeout }));
  const whole = readFileSync(saved('snappy.parquet'));
  // As the fuzz test found it.
  const path = scratchFile(
    t,
    'cut.parquet',
    Buffer.concat([whole.subarray(0, 861), whole.subarray(867)]).fill(0xf9, 2596, 2597),
  );
  await t.throwsAsync(readTexts(path), { name: 'UserError', message: /reading it does not end/ });
});
