import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { readCloud } from '../../dist/data/cloud.js';
import { readTexts } from '../../dist/index.js';
import { decodeProse } from '../../dist/io/text.js';
import { savedCase, withNotes } from '../support/cases.js';
import { scratch, scratchFile } from '../support/files.js';
import { PROPERTY } from '../support/numbers.js';

const ENGLISH = 'The thing is that the man and the woman are going to the station of the town\n';

test('a code page is detected, and a note names it', async (t) => {
  const firstTexts = {
    'windows-1251': 'Комета отрастила второй хвост и погасла',
    'windows-1250': 'Dziękuję bardzo za pomoc w sprawie książki',
    'windows-1252': '«ATÉ AMANHÃ»',
    gbk: '彗星长出了第二条尾巴。',
    'shift-jis': '彗星に二本目の尾が生えました。',
  };
  for (const [name, expected] of Object.entries(firstTexts)) {
    const { texts, notes } = await withNotes(savedCase(`tables/${name}.csv`));
    t.is(texts[0].text, expected);
    t.regex(notes, /is not UTF-8, and is read as \S+, which gives ".+"\. If that is wrong, give --encoding/);
  }
});

/** A refusal must name the flag that settles it. */
async function isReadOrRefused(text, encoding) {
  const read = await decodeProse('file', iconv.encode(text, encoding)).catch((error) => error);
  return read instanceof Error ? read.name === 'UserError' && /--encoding/.test(read.message) : read.text === text;
}

test('English in Windows-1252 with any one accent or sign is never garbled', async (t) => {
  const bytes = Buffer.from(Array.from({ length: 128 }, (_, place) => 128 + place));
  const lengths = [fc.nat(12), fc.nat(300), fc.integer({ min: 1000, max: 30_000 })];
  const english = ENGLISH.repeat(400);
  for (const sign of iconv.decode(bytes, 'windows-1252').replaceAll('\uFFFD', ''))
    for (const [length, place] of lengths.flatMap((own) =>
      fc.sample(fc.tuple(own, fc.nat()), { seed: PROPERTY.seed + sign.charCodeAt(0), numRuns: 1 }),
    )) {
      const at = place % (length + 1);
      t.true(await isReadOrRefused(english.slice(0, at) + sign + english.slice(at, length), 'windows-1252'), sign);
    }
});

test('English with loanwords and signs that repeat is never garbled', async (t) => {
  const words = fc.subarray('café,naïve,£5,São Paulo,año,it’s,—,20°C,Zürich,piñata,façade,déjà vu,über'.split(','));
  for (const chosen of fc.sample(words, PROPERTY)) {
    const text = chosen.map((word) => `The ${word} was fine.\n`).join('');
    t.true(await isReadOrRefused(text.repeat(10), 'windows-1252'), text);
  }
});

test('English with a few signs that another code page reads as letters is never garbled', async (t) => {
  for (const words of ['Øre “hi” résumé', '£5 über —', 'año résumé ™', '25°C naïve don’t', 'résumé ©2020 µm'])
    for (const frame of ['$&', 'The $& was fine.'])
      t.true(
        await isReadOrRefused(`text\n${`${words} `.replace(/\S+/g, `${frame}\n`).repeat(2)}`, 'windows-1252'),
        words,
      );
});

test('a file in another code page is read right or refused, in part or whole, alone or amid English', async (t) => {
  for (const [encodings, text] of [
    ['windows-1250 iso-8859-2 cp852', 'Příliš žluťoučký kůň šel domů přes řeku. Dziękuję za książki z Łodzi.'],
    ['windows-1251 koi8-r cp866', 'Комета отрастила второй хвост и погасла. Я вчера ходил в магазин.'],
    ['windows-1252 macintosh', 'L’été, le café était très bon à São Paulo. Müller paya £5 à Noël.'],
    ['windows-1254', 'Bugün hava çok güzel, yarın dışarı çıkacağız. Öğleden sonra gideceğim.'],
  ])
    for (const encoding of encodings.split(' '))
      for (const part of [text, ...text.split(/[.,] /), ...text.split(' ')])
        for (const opening of ['text\n', ENGLISH.repeat(3)])
          t.true(await isReadOrRefused(opening + part, encoding), `${part} in ${encoding}`);
});

test('a tie is refused with the readings that differ, and --encoding settles it', async (t) => {
  const path = savedCase('tables/one-accent.csv');
  await t.throwsAsync(readTexts(path), { message: /naïve" in Windows-1252 or ".*naďve" in Windows-1250.*--encoding/ });
  t.like(await readTexts(path, { encoding: 'windows-1252' }), [{ text: 'The café was naïve.' }]);
  await t.throwsAsync(readTexts(savedCase('tables/mac-roman.csv')), { message: /"café" in MacRoman/ });
});

test('--encoding leaves the UTF-8 files of a folder alone', async (t) => {
  const folder = scratch(t);
  for (const encoding of ['utf-8', 'windows-1252'])
    writeFileSync(join(folder, `${encoding}.txt`), iconv.encode('café', encoding));
  t.like(await readTexts(folder, { encoding: 'windows-1252' }), [{ text: 'café' }, { text: 'café' }]);
});

test('UTF-8 is taken for nothing else, however short it is and whatever it holds', async (t) => {
  const endings = ['é', '🙂', 'a', '\f', '\x7f', '\x1b[0m', '\x01', 'BMW', 'ID3', 'key +AbCdEfGh- x', '~{ab~}'];
  for (const text of endings.flatMap((ending) => [ending, ENGLISH + ending, ENGLISH.repeat(5000) + ending]))
    t.deepEqual(await decodeProse('file', Buffer.from(text)), { text });
});

test('every form of Unicode is read, with or without its byte-order mark', async (t) => {
  const text = `${ENGLISH}café 🙂`;
  for (const encoding of ['utf-8', 'utf-16le', 'utf-16be', 'utf-32le'])
    for (const addBOM of [true, false])
      t.deepEqual(await decodeProse('file', iconv.encode(text, encoding, { addBOM })), { text }, encoding);
});

test('UTF-8 with a stray byte is refused by its line, unless its encoding is given', async (t) => {
  for (const opening of ['text\nCafé\n', '\uFEFFtext\nTea\n']) {
    const path = scratchFile(t, 'a.csv', Buffer.concat([Buffer.from(opening), Buffer.from('Na\xefve\n', 'latin1')]));
    await t.throwsAsync(readTexts(path), { message: /looks like UTF-8, but line 3 is not.*--encoding/ });
    const { texts, notes } = await withNotes(path, { encoding: 'utf-8' });
    t.is(texts[1].text, 'Na\uFFFDve');
    t.regex(notes, /could not be read, in 1 text .* row 3/);
  }
});

test('a given encoding overrules the detector, for texts and for clouds', async (t) => {
  const path = scratchFile(t, 'a.csv', iconv.encode('text\nМир\n', 'koi8-r'));
  t.like(await readTexts(path, { encoding: 'KOI8-R' }), [{ text: 'Мир' }]);
  await t.throwsAsync(readTexts(path, { encoding: 'klingon' }), { name: 'UserError', message: /--encoding must be/ });
  const cloud = scratchFile(t, 'a.csv', iconv.encode('id,x\nМир,1\nДом,2\n', 'koi8-r'));
  t.deepEqual((await readCloud(cloud, { encoding: 'koi8-r' }, () => {})).ids, ['Мир', 'Дом']);
});
