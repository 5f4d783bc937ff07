import test from 'ava';
import iconv from 'iconv-lite';
import { readCloud } from '../../dist/data/cloud.js';
import { readTexts } from '../../dist/index.js';
import { decodeProse } from '../../dist/io/text.js';
import { savedCase, withNotes } from '../support/cases.js';
import { scratchFile } from '../support/files.js';

const ENGLISH = 'The thing is that the man and the woman are going to the station of the town\n';

test('a code page is detected, and a note names it', async (t) => {
  const firstTexts = {
    'windows-1250': 'Dziękuję bardzo za pomoc w sprawie książki',
    'windows-1251': 'Комета отрастила второй хвост и погасла',
    'windows-1252': '«ATÉ AMANHÃ»',
    gbk: '彗星长出了第二条尾巴。',
    'shift-jis': '彗星に二本目の尾が生えました。',
    'mac-roman': 'Le café était très bon à Noël',
  };
  for (const [name, expected] of Object.entries(firstTexts)) {
    const { texts, notes } = await withNotes(savedCase(`tables/${name}.csv`));
    t.is(texts[0].text, expected);
    t.regex(notes, /is not UTF-8, and is read as \S+, which gives ".+"\. If that is wrong, give --encoding/);
  }
  for (const word of ['café', 'naïve', '£5', '“so”', 'it’s']) {
    const text = `${ENGLISH.repeat(5)}${word}\n`;
    t.is((await decodeProse('file', iconv.encode(text, 'windows-1252'))).text, text);
  }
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
