import { readFileSync } from 'node:fs';
import test from 'ava';
import fc from 'fast-check';
import { findSpan, spanIn } from '../../dist/data/spans.js';
import { explain, extract, features, finetune, openRun, predict, readTexts, sweep } from '../../dist/index.js';
import { readHdf5 } from '../../dist/io/hdf5.js';
import { openCheckpoint } from '../../dist/model/checkpoint.js';
import { TokenPlaces } from '../../dist/model/tokenizer/offsets.js';
import { loadModels } from '../../dist/predict/verdicts.js';
import { strongestFirst } from '../../dist/report/explanation/attributions.js';
import '../support/blank-figures.js';
import { savedCase } from '../support/cases.js';
import { ALL_REFERENCES, tinyModel } from '../support/families.js';
import { scratch, scratchFile, TINY_BERT } from '../support/files.js';
import { assertClose, PROPERTY } from '../support/numbers.js';
import { easyTexts } from '../support/training.js';

const TINY = { model: TINY_BERT, threads: 1 };
const NO_TESTS = { draws: 0, alphaDraws: 0, permutations: 0 };
const csv = (t, ...lines) => scratchFile(t, 'texts.csv', lines.join('\n'));

/** Gives each text's states in all layers. */
async function statesOf(t, options) {
  const { file } = await extract({ out: scratch(t), threads: 1, ...options });
  const layers = await readHdf5(file, (opened) => opened.get('states').to_array());
  return layers[0].map((_, row) => layers.flatMap((layer) => layer[row]));
}

for (const [family, { pairs, spans }] of Object.entries(ALL_REFERENCES)) {
  const model = tinyModel(family);
  const texts = (rows) => rows.map(({ ids, mean, ...row }) => row);

  test(`${family}: pairs have Python’s ids and states, truncated or not`, async (t) => {
    const { tokenizer } = await openCheckpoint(model, () => {});
    for (const { text, text_pair, ids } of pairs) t.deepEqual([...tokenizer.tokenize(text, 64, text_pair).ids], ids);
    const states = await statesOf(t, { texts: texts(pairs), model, pooling: 'mean', maxTokens: 64 });
    assertClose(
      t,
      states.flat(),
      pairs.flatMap(({ mean }) => mean),
      5e-5,
    );
  });

  test(`${family}: a span’s state is the mean over the tokens that Python’s offsets give`, async (t) => {
    const marked = spans.map(({ text, span }) => ({ text, span: text.replace(span, '[$&]') }));
    const states = await statesOf(t, { texts: marked, model, pooling: 'span', spanColumn: 'span' });
    for (const [row, { span, mean }] of spans.entries()) assertClose(t, states[row], mean, 5e-5, span);
  });

  test(`${family}: the sizes of any text’s tokens add up to its own`, async (t) => {
    const { tokenizer } = await openCheckpoint(model, () => {});
    const unit = fc.constantFrom(
      'the',
      ' star',
      's',
      ' ',
      '\n',
      '.',
      '🙂',
      '雨',
      'é',
      '\u00a0',
      '<mask>',
      '[SEP]',
      '</s>',
      'x'.repeat(60),
    );
    const addsUp = (text) => {
      const { ends } = new TokenPlaces(tokenizer, text, [0, 0]);
      t.deepEqual([ends.length, ends.at(-1) ?? 0], [tokenizer.pieces(text).length, tokenizer.sizeOf(text)], text);
    };
    fc.assert(fc.property(fc.string({ unit, maxLength: 12 }), addsUp), PROPERTY);
  });
}

test('well-known layouts are read as pairs, in their order', async (t) => {
  t.like(await readTexts(savedCase('tables/pairs.tsv')), [{ text: 'Who runs?', textPair: 'A dog runs.' }]);
  for (const header of ['text,text_pair', 'Sentence1,Sentence2', 'premise,hypothesis', 'review,Text Pair']) {
    const texts = await readTexts(csv(t, header, 'One.,Two.', 'Alone., '));
    t.deepEqual(
      texts.map(({ text, textPair }) => [text, textPair]),
      [
        ['One.', 'Two.'],
        ['Alone.', undefined],
      ],
    );
    t.deepEqual(await readTexts(texts), texts);
  }
});

test('a likely second text is never dropped unasked', async (t) => {
  for (const [header, choices, half] of [
    ['text,hypothesis', {}, 'hypothesis'],
    ['text,question', {}, 'question'],
    ['abstract,query,passage', {}, 'query'],
    ['sentence1,sentence2', { textColumn: 'sentence1' }, 'sentence2'],
    ['question,sentence', { textColumn: 'question' }, 'sentence'],
  ]) {
    const file = csv(t, header, ['One.', 'Two.', 'Three.'].slice(0, header.split(',').length).join());
    await t.throwsAsync(readTexts(file, choices), {
      name: 'UserError',
      message: new RegExp(`--pair-column ${half} .*--pair-column none`),
    });
    t.like(await readTexts(file, { ...choices, pairColumn: half }), [{ text: 'One.', textPair: 'Two.' }]);
    t.false('textPair' in (await readTexts(file, { ...choices, pairColumn: 'none' }))[0]);
  }
  t.like(await readTexts(csv(t, 'text,question', 'One.,7'), { groupColumn: 'question' }), [{ group: '7' }]);
  t.like(await readTexts(csv(t, 'question,sentence', 'a,One.'), { labelColumn: 'question' }), [
    { text: 'One.', textPair: undefined },
  ]);
  t.is((await predict({ ...TINY, texts: scratchFile(t, 'lines.txt', 'Question\nAnswer') })).predictions.length, 2);
});

test('a model learns from the second texts alone, and every command reads them alike', async (t) => {
  const texts = easyTexts(90).map(({ text, ...row }) => ({ ...row, text: 'the', text_pair: text }));
  const { model, scores } = await finetune({ ...TINY, texts, learningRate: 0.01, epochs: 4, out: scratch(t) });
  t.true(scores.model.accuracy > 0.8);

  for (const command of [predict, extract])
    await t.throwsAsync(command({ texts: ['The star'], model }), { message: /trained on pairs/ });
  await t.notThrowsAsync(predict({ texts: ['The star'], model, pairColumn: 'none' }));
  await t.throwsAsync(finetune({ ...TINY, texts, test: easyTexts(9, 1) }), { message: /those of --test are not/ });

  const pair = { text: 'The star', textPair: 'dough, and' };
  const [predicted] = (await predict({ texts: [pair], model, threads: 1 })).predictions;
  t.like(predicted, pair);
  const [explained] = (await explain({ ...pair, model, threads: 1 })).explanations;
  const verdictOn = await loadModels({
    model: [model],
    encoder: 'none',
    device: 'cpu',
    threads: 1,
    seed: 0,
    onProgress() {},
  });
  const [served] = (await verdictOn(pair)).attributions;
  const odds = predicted.probabilities[predicted.label];
  for (const { value, players } of [explained, served]) {
    assertClose(t, [value], [Math.log(odds / (1 - odds))], 1e-4);
    t.deepEqual(
      players.map(({ start, end }) => explained.text.slice(start, end)),
      ['The', 'star', 'dough', ',', 'and'],
    );
  }
  t.deepEqual(
    strongestFirst(explained)
      .map(({ text }) => text)
      .sort(),
    [', (2nd)', 'The', 'and (2nd)', 'dough (2nd)', 'star'],
  );
  const { run } = await extract({ texts: [pair], model, out: scratch(t), threads: 1 });
  t.like(await (await openRun(run)).texts(), [pair]);
  t.deepEqual((await explain({ run, threads: 1 })).explanations[0].players, explained.players);
  t.like((await features({ texts: [pair], encoder: 'none' })).rows, [{ features: { num_sentences: 2 } }]);
});

test('a limit that leaves no room for both texts is refused, and a literal separator is noted', async (t) => {
  await t.throwsAsync(predict({ ...TINY, texts: [{ text: 'a b', text_pair: 'c d' }], maxTokens: 4 }), {
    message: /no room for both texts/,
  });
  const notes = [];
  await predict({ ...TINY, texts: ['star [SEP] dough'], onProgress: ({ message }) => notes.push(message) });
  t.regex(notes.join('\n'), /Every text holds \[SEP\].*text_pair/);
});

test('a span names one place, and brackets say which where its words do not', (t) => {
  const placeOf = (whole, cell) => findSpan({ ...whole, ...spanIn(whole, cell) }, spanIn(whole, cell).span);
  for (const [text, cell, start, textPair] of [
    ['Mayor May', 'May', 6],
    ['May I book the hall for May?', 'for [May]', 24],
    ['May I book the hall for May?', '[May] I', 0],
    ['The embankment', 'em[bank]ment', 6],
    ['A [MASK] or MASK', '[MASK]', 2],
    ['a [1] a', '[1] [a]', 6],
    ['雨が降る', '降', 2],
    ['ຂ້ອຍກິນເຂົ້າ', 'ກິນ', 4],
    ['May', 'in [May]', 3, 'in May'],
  ])
    t.like(placeOf({ text, textPair }, cell), { start, half: textPair ? 1 : 0 }, cell);
  for (const [text, cell, fault, textPair] of [
    ['May I book the hall for May?', 'May', /occurs 2 times.*"\[May\] I" or "for \[May\]\?"/],
    ['May', 'May', /occurs 2 times/, 'in May'],
    ['a b a b', '[a] b', /occurs 2 times/],
    ['The embankment', '[bank]', /is not in its text/],
    ['은행에서 만나요', '은행', /part of a longer word/],
  ])
    t.regex(spanIn({ text, textPair }, cell).fault, fault);
});

test('a span in doubt is refused, and one in brackets is kept by its run as a plain word', async (t) => {
  await t.throwsAsync(statesOf(t, { ...TINY, texts: savedCase('tables/spans.csv'), spanColumn: 'word' }), {
    message: /row 2: the span "bank" is only a part of a longer word.*"em\[bank\]ment\.".* 1 more row/,
  });
  const texts = ['[star] and', 'and [star]'].map((word) => ({ text: 'star and star', word }));
  const run = await openRun((await extract({ ...TINY, texts, spanColumn: 'word', out: scratch(t) })).run);
  t.deepEqual((await run.columns()).word, ['star', 'star']);
  t.deepEqual(
    (await run.texts()).map((text) => findSpan(text, text.span).start),
    [0, 9],
  );
});

test('a span of an older run is its first place as whole words, or failing that its first', (t) => {
  t.like(findSpan({ text: 'Mayor May, in May' }, 'May'), { start: 6, end: 9 });
  t.like(findSpan({ text: 'Dismay and mayhem' }, 'may'), { start: 3 });
  t.like(findSpan({ text: '12 of 2' }, '2'), { start: 6 });
  t.like(findSpan({ text: 'Mayor', textPair: 'in May' }, 'May'), { half: 1, start: 3 });
  t.is(findSpan({ text: 'may' }, 'May'), undefined);
});

test('a span that is missing, empty, cut off or without tokens is refused with its row', async (t) => {
  for (const [row, message, more] of [
    ['The star.,comet', /row 3: the span "comet" is not in its text/],
    ['The star.,', /row 3: the span is empty/],
    ['a a a a a a star,a star', /row 3: the span "a star" is cut off by the limit of 8 tokens/],
    ['star a a a a a a,star', /row 3: the span "star" is cut off/, { model: savedCase('models/left-truncation') }],
    ['a \u200b b,\u200b', /row 3: .* has no tokens/],
  ]) {
    const texts = csv(t, 'text,word', 'The dough.,dough', row);
    await t.throwsAsync(statesOf(t, { ...TINY, texts, spanColumn: 'word', maxTokens: 8, ...more }), {
      name: 'UserError',
      message,
    });
  }
  await t.throwsAsync(statesOf(t, { ...TINY, texts: ['a'], pooling: 'span' }), { message: /--span-column/ });
  await t.throwsAsync(statesOf(t, { ...TINY, texts: ['a'], pooling: 'cls', spanColumn: 'text' }), {
    message: /applies to --pooling span/,
  });
});

test('a run keeps its spans, its page marks them even late in a text, and --like takes them over', async (t) => {
  const texts = ['star', 'dough', 'comet', 'and'].map((word, row) => ({
    text: `${'a '.repeat(20 * row)}${word} b`,
    word,
  }));
  const { run, report } = await sweep({
    ...TINY,
    ...NO_TESTS,
    texts,
    spanColumn: 'word',
    maxDim: 0,
    excerpt: 30,
    out: scratch(t),
  });
  const page = JSON.parse(/id="page-data"[^>]*>(.*?)<\/script>/s.exec(readFileSync(report, 'utf8'))[1]);
  const words = texts.map(({ word }) => word);
  t.deepEqual(
    page.texts.map(({ excerpt, span }) => excerpt.slice(...span)),
    words,
  );

  const control = await sweep({ like: run, randomWeights: true, out: scratch(t), threads: 1 });
  t.like(control.extraction, { model: TINY_BERT, randomWeights: 0 });
  t.deepEqual(
    (await (await openRun(control.run)).texts()).map(({ span }) => span),
    words,
  );
  t.regex(
    readFileSync(control.report, 'utf8'),
    /with random weights \(seed 0\), span pooling.*The spans are 4 different strings/s,
  );
});

test('--like reads another file’s pairs from the run’s columns, and takes its states', async (t) => {
  const texts = csv(t, 'text,second', 'star,dough');
  const { run } = await extract({ ...TINY, texts, pairColumn: 'second', out: scratch(t) });
  const notes = [];
  const onProgress = ({ message }) => notes.push(message);
  const { extraction } = await sweep({
    ...TINY,
    ...NO_TESTS,
    like: run,
    texts,
    onProgress,
    maxDim: 0,
    out: scratch(t),
  });
  t.is(extraction.columns.pair, 'second');
  t.regex(notes.join('\n'), /Reusing the states of 1 text/);
});

test('a span that is a decoder’s first token is refused beside others that are not', async (t) => {
  const texts = ['a star', 'the a'].map((text) => ({ text, word: 'a' }));
  await t.throwsAsync(statesOf(t, { texts, model: tinyModel('gpt2'), spanColumn: 'word' }), {
    message: /item 1, is the first of 1 text whose span is the very first token/,
  });
});
