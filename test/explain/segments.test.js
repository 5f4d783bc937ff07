import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { atMostSeen, isSeen, sentencesOf, wordsOf } from '../../dist/explain/segments.js';
import { openCheckpoint } from '../../dist/model/checkpoint.js';
import { alteredModel, readJson, TINY_BERT } from '../support/files.js';
import { PROPERTY } from '../support/numbers.js';

const { tokenizer } = await openCheckpoint(TINY_BERT, () => {});
const split = (text, limit = 512, own = tokenizer) => wordsOf(text, own.tokenize(text, limit).parts[0], own);
const shown = (text, segments) =>
  segments.map((segment) => (isSeen(segment) ? '' : '~') + text.slice(segment.start, segment.end)).join('|');

test('a word is whole however it is tokenized, with exact spans', (t) => {
  t.deepEqual(
    split('🙂 Naïve hyperparametrised').map(({ start, end }) => [start, end]),
    [
      [0, 2],
      [3, 8],
      [9, 26],
    ],
  );
  for (const [text, expected] of [
    ["Don't re-run it: 3.14, e.g. 1,000...", "Don't|re-run|it|:|3.14|,|e.g|.|1,000|..."],
    ['Go\u0308del zero\u200bwidth \u200b end.Next', 'Go\u0308del|zero\u200bwidth|end|.|Next'],
    ['雨が降る good🙂', '雨|が|降|る|good🙂'],
    ['a [SEP] b\ufeffc', 'a|[SEP]|b\ufeffc'],
  ])
    t.is(shown(text, split(text)), expected);
});

test('words past the limit are unseen, and a sentence is cut there', (t) => {
  const text = 'The star. And the abc dough. The end.';
  const words = split(text, 9);
  t.is(shown(text, words), 'The|star|.|And|the|abc|~dough|~.|~The|~end|~.');
  t.deepEqual(words[5].tokens, [6, 8]);
  t.is(shown(text, sentencesOf(text, words)), 'The star.|And the abc|~dough.|~The end.');
});

test('under left truncation the first words are unseen, and the word at the cut keeps its last tokens', (t) => {
  const [text, left] = ['The star. And the abc dough. The end.', { ...tokenizer, truncationSide: 'left' }];
  const words = wordsOf(text, [1, tokenizer.pieces('abc dough. The end.').length], left);
  t.is(shown(text, words), '~The|~star|~.|~And|~the|abc|dough|.|The|end|.');
  t.deepEqual(words[5].tokens, [1, 3]);
  t.is(shown(text, sentencesOf(text, words)), '~The star.|~And the|abc dough.|The end.');
});

test('too many sentences are joined with their neighbours, and the unseen stay apart', (t) => {
  const text = 'A! B! C! D! E! F! G!';
  const sentences = sentencesOf(text, split(text, 12));
  t.is(shown(text, atMostSeen(sentences, 2)), 'A! B!|C! D! E!|~F!|~G!');
  t.deepEqual(atMostSeen(sentences, 2)[1].tokens, [5, 11]);
  t.deepEqual(atMostSeen(sentences, 5), sentences);
});

test('the text that is tokenized to find words grows in step with the text, even if no word ever ends', (t) => {
  const text = '('.repeat(4000);
  let characters = 0;
  const sizeOf = (stretch) => {
    characters += stretch.length;
    return stretch.length;
  };
  const joining = { ...tokenizer, sizeOf, tokenSizes: () => [text.length] };
  t.is(shown(text, wordsOf(text, [1, 2], joining)), text);
  t.true(characters < 5 * text.length);
});

test('sentences survive abbreviations, quotes, wrapped lines and missing spaces', (t) => {
  for (const expected of [
    'Dr. Lee saw 3.5 stars, e.g. these.| "It was\nwrapped."| (So) it is.| Yes',
    'It ended.|Then it began.| Again?| Again!',
    'A title|\r\n\r\nIts text.',
    '雨だ。|「降る！」|止む',
  ]) {
    const text = expected.replaceAll('|', '');
    t.is(shown(text, sentencesOf(text, split(text))), expected.replace(/\|\s+/g, '|'));
  }
});

test('every token of any text has one player, whose span tokenizes to it', async (t) => {
  const folder = await alteredModel(t);
  const settings = { do_lower_case: false, tokenize_chinese_chars: false };
  writeFileSync(join(folder, 'tokenizer_config.json'), JSON.stringify(settings));
  const definition = readJson(folder, 'tokenizer.json');
  definition.added_tokens.push({ id: 500, content: 'the star', normalized: true, special: false });
  writeFileSync(join(folder, 'tokenizer.json'), JSON.stringify(definition));
  const unusual = (await openCheckpoint(folder, () => {})).tokenizer;

  const awkward = fc.constantFrom(
    ...' \n.,-\'[]"aΣ雨𠀀🙂≠\u0301\u200b\ufeff\v\u0085\ufe0f',
    '[MASK]',
    'the',
    ' star',
    'x'.repeat(60),
  );
  const text = fc.string({
    unit: fc.oneof(
      { weight: 5, arbitrary: awkward },
      { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 1 }) },
    ),
    maxLength: 30,
    size: 'max',
  });
  fc.assert(
    fc.property(text, fc.integer({ min: 3, max: 30 }), fc.constantFrom(tokenizer, unusual), (text, limit, own) => {
      const words = split(text, limit, own);
      for (const segments of [words, sentencesOf(text, words)]) {
        const ids = segments.flatMap(({ start, end, tokens }) =>
          own.pieces(text.slice(start, end)).slice(0, tokens[1] - tokens[0]),
        );
        t.deepEqual(ids, own.pieces(text).slice(0, limit - 2), JSON.stringify(text));
        t.true(segments.every(({ start, end }, index) => start < end && start >= (segments[index - 1]?.end ?? 0)));
      }
    }),
    { ...PROPERTY, numRuns: 1000 },
  );
});
