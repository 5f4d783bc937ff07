import test from 'ava';
import fc from 'fast-check';
import { identify, unseenTexts } from '../../dist/data/fingerprint.js';
import { splitItems } from '../../dist/data/split.js';
import { PROPERTY } from '../support/numbers.js';

const SHARES = { train: 0.7, validation: 0.15, test: 0.15 };

test('each label is split in the asked shares, differently for each seed', (t) => {
  const items = [...new Array(200).fill('common'), ...new Array(20).fill('rare')].map((label) => ({ label, keys: [] }));
  const parts = splitItems(items, SHARES, 0);
  const counts = (label) =>
    Object.keys(SHARES).map((part) => items.filter((item, row) => item.label === label && parts[row] === part).length);
  t.deepEqual(
    [counts('common'), counts('rare')],
    [
      [140, 30, 30],
      [14, 3, 3],
    ],
  );
  t.deepEqual(splitItems(items, SHARES, 0), parts);
  t.notDeepEqual(splitItems(items, SHARES, 1), parts);
});

test('linked items stay together, and every label and learnt text is trained on', (t) => {
  const item = fc.record({
    label: fc.constantFrom('a', 'b', 'c'),
    keys: fc.array(fc.nat(60).map(String), { maxLength: 2 }),
    mustTrain: fc.nat(9).map((draw) => draw === 9),
  });
  const holds = (items, seed) => {
    const parts = splitItems(items, SHARES, seed);
    const partsOf = (matches) => new Set(parts.filter((_, row) => matches(items[row])));
    for (const [row, { label, keys, mustTrain }] of items.entries()) {
      t.true(keys.every((key) => partsOf((other) => other.keys.includes(key)).size === 1));
      t.true(partsOf((other) => other.label === label).has('train'));
      t.true(!mustTrain || parts[row] === 'train');
    }
  };
  fc.assert(fc.property(fc.array(item, { maxLength: 50, size: 'max' }), fc.nat(), holds), PROPERTY);
});

test('a label with three groups reaches every part', (t) => {
  const items = ['a', 'b'].flatMap((label) =>
    [40, 30, 20].flatMap((size) => new Array(size).fill({ label, keys: [`${label}${size}`] })),
  );
  t.is(new Set(splitItems(items, SHARES, 0).map((part, row) => `${part} ${items[row].label}`)).size, 6);
});

test('a text counts as seen through its case, its spacing, its tokens and its group', (t) => {
  const tokenizer = { tokenize: (text, limit) => ({ ids: Int32Array.from(Buffer.from(text.slice(0, limit))) }) };
  const seenTexts = new Set(identify({ text: 'the comet' }, tokenizer.tokenize('the comet', 6).ids).fingerprints);
  const texts = [
    ['The  Comet ', 'g'],
    ['its twin', 'g'],
    ['ITS TWIN', ''],
    ['the cook', ''],
    ['new', ''],
  ].map(([text, group]) => ({ text, group }));
  t.deepEqual(unseenTexts(texts, { seenTexts, tokenizer, tokenLimit: 6 }), [texts[4]]);
});
