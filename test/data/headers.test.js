import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import Papa from 'papaparse';
import { predict, readTexts } from '../../dist/index.js';
import { savedCase, withNotes } from '../support/cases.js';
import { ROOT, scratchFile, TINY_BERT } from '../support/files.js';
import { PROPERTY } from '../support/numbers.js';

const NUMBERED = { header: false, textColumn: '1', labelColumn: '2' };
const textsOf = async (path, rules) => (await withNotes(path, rules)).texts.map(({ text }) => text);
const linesOf = (t, contents, rules) =>
  textsOf(scratchFile(t, 'texts.txt', contents), { allowsPlainLines: true, ...rules });

test('a first row that may be data is refused with the flags that read it', async (t) => {
  const message = /--no-header --text-column 1\./;
  for (const [name, labels] of [
    ['headerless.tsv', ['1', '0', '0']],
    ['headerless-label-essay.csv', ['essay', 'poem', 'essay', 'poem']],
  ]) {
    const path = savedCase(`tables/${name}`);
    await t.throwsAsync(readTexts(path), { name: 'UserError', message });
    await t.throwsAsync(readTexts(path, { textColumn: '1' }), { message });
    const texts = await readTexts(path, NUMBERED);
    t.is(texts[0].text, 'The comet grew a tail');
    t.deepEqual(
      texts.map(({ label }) => label),
      labels,
    );
  }
  const survey = scratchFile(t, 'a.csv', 'Your age,comment\n31,Fine\n45,Good\n');
  await t.throwsAsync(readTexts(survey), { message: /Give --header/ });
  t.deepEqual(await textsOf(survey, { header: true }), ['Fine', 'Good']);
  t.deepEqual(await textsOf(scratchFile(t, 'a.csv', 'Your age,comment\n31,Very good\n')), ['Very good']);
  t.deepEqual(await textsOf(scratchFile(t, 'a.csv', ',0,1\n0,One,a\n'), { textColumn: '0' }), ['One']);
});

test('without a header, the delimiter is told from the prose’s own marks', async (t) => {
  const text = fc
    .array(fc.constantFrom('one,', 'two;', 'three', '"four"', '1,000'))
    .map((words) => `A ${words.join(' ')} z`);
  const rows = fc.array(fc.tuple(text, fc.constantFrom('a', '1')), { minLength: 1, maxLength: 5 });
  const property = fc.asyncProperty(rows, fc.constantFrom(',', ';', '\t', '|'), async (cells, delimiter) => {
    const texts = await readTexts(scratchFile(t, 'a.csv', Papa.unparse(cells, { delimiter })), NUMBERED);
    t.deepEqual(
      texts.map(({ text, label }) => [text, label]),
      cells,
    );
  });
  await fc.assert(property, PROPERTY);
  await t.throwsAsync(readTexts(scratchFile(t, 'a.csv', 'One,a\nTwo, three,b\n'), NUMBERED), {
    message: /row 2, has 3 cells, but row 1 has 2/,
  });
});

test('a sheet, or a single column, is read without a header too', async (t) => {
  t.deepEqual(await textsOf(savedCase('costly/space-in-last-cell.xlsx'), NUMBERED), ['text', 'a b', 'c d']);
  t.deepEqual(await textsOf(scratchFile(t, 'a.csv', '"One, two"\nThree\n'), { header: false }), ['One, two', 'Three']);
  t.deepEqual(await textsOf(scratchFile(t, 'a.txt', 'One, two\nThree\n'), { header: false }), ['One, two', 'Three']);
});

test('lines of prose are texts, whatever commas they have', async (t) => {
  for (const lines of [
    ['a text'],
    ['red,green'],
    ['Good, bad, ugly', 'One, two, three'],
    ['1,000 people came', '2,500 left'],
    ['Wait; no', '"Yes," she said', 'Like, comment, subscribe'],
    ['It was far too long,and it was dull too', 'We left before the end, as did most others'],
    ['Great', 'The film was long, dull and loud.'],
  ])
    t.deepEqual(await linesOf(t, lines.join('\n')), lines);
});

test('lines that may be a table are refused with the flag that settles it', async (t) => {
  const rules = { allowsPlainLines: true };
  const prose = savedCase('tables/lines-first-has-comment.txt');
  await t.throwsAsync(textsOf(prose, rules), { message: /--no-header for one text to a line/ });
  t.is((await textsOf(prose, { ...rules, header: false })).length, 3);
  for (const table of [
    'review_text,stars\n"Good, really",5\n',
    'Answer;Stars\nGood;5;extra\n',
    'My study\nAnswer\tStars\nGood\t5\nBad\t1\n',
    'Answer, Stars\nGood, 5\nBad, 1\n',
    'fullText\nGood\n',
    'The comet grew a tail,1\nTaste first,0\n',
  ])
    await t.throwsAsync(linesOf(t, table), { message: /looks like a table.*--text-column/ }, table);
  await t.throwsAsync(linesOf(t, 'One\t1\nTwo\t0\n', { header: false }), { message: /tabs.*--text-column 1/ });
  await t.throwsAsync(linesOf(t, '```\ntext,label\nOne,a\n```\n'), { message: /row 4, has 1 cell/ });
  t.deepEqual(await linesOf(t, 'My study\n\ntext,label\nOne,a\n'), ['One']);
});

test('quotation marks can be made plain characters, or kept as quotes', async (t) => {
  const path = savedCase('tables/bare-quotes.tsv');
  await t.throwsAsync(readTexts(path), { message: /--no-quotes/ });
  t.deepEqual(await textsOf(path, { quotes: false, pairColumn: 'none' }), [
    '"It is fine, he said.',
    'The end."',
    'Because.',
  ]);
  t.is((await textsOf(path, { quotes: true })).length, 2);
  t.deepEqual(await textsOf(scratchFile(t, 'a.csv', 'text\n"Well" she said\n'), { quotes: false }), [
    '"Well" she said',
  ]);
});

test('Excel’s line that names the delimiter is obeyed', async (t) => {
  t.deepEqual(await textsOf(savedCase('tables/sep-line-one-column.csv')), ['One, two', 'Three']);
});

test('a choice that the input has no use for is refused', async (t) => {
  const saved = (name) => join(ROOT, 'test/fixtures/tables', name);
  for (const [source, choices, message] of [
    [saved('clean.csv'), { sheet: 'Data' }, /^--sheet does not apply/],
    [saved('split.json'), { header: false }, /^--no-header does not apply/],
    [saved('titled.xlsx'), { quotes: false }, /^--no-quotes does not apply/],
    [saved('zstd.parquet'), { encoding: 'gbk' }, /^--encoding does not apply/],
    [['One'], { noHeader: true }, /^--no-header does not apply here/],
  ])
    await t.throwsAsync(readTexts(source, choices), { name: 'UserError', message });
  t.regex((await withNotes(saved('clean.csv'), { sheet: 'Data', isOneOfSeveral: true })).notes, /--sheet does not/);
});

test('a first row is doubted also beside labels of several words, and in every command', async (t) => {
  for (const contents of [
    'The comet grew a tail,essay\nThe sky is blue,news article\nAnother one here,essay\n',
    '1,The comet grew a tail,text\n2,The sky is blue,code sample\n3,Another one here,text\n',
    'Great,review\nBad,comment\nFine,post\n',
    'Like, comment, subscribe\nGood, bad, ugly\nOne, two, three\n',
  ])
    await t.throwsAsync(readTexts(scratchFile(t, 'texts.txt', contents)), {
      message: /may be a header or .* --header/,
    });
  const uneven = scratchFile(t, 'texts.txt', 'Avis client;Note donnée (1/5)\nthe star, nice;5\nthe bread; bad;1\n');
  await t.throwsAsync(predict({ texts: uneven, model: TINY_BERT }), { message: /looks like a table/ });
  const unnamed = scratchFile(t, 'texts.csv', Buffer.from('BMW,text\nx,café très bon\n', 'latin1'));
  await t.throwsAsync(readTexts(unnamed), { message: /line 2, is not UTF-8.*--encoding/ });
});
