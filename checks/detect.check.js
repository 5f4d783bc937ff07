// The detectors on the real encoder, parser, lexicon and texts, and the server's page in a browser.
import test from 'ava';
import { syllablesOf } from '../dist/detect/features.js';
import { parseSentences } from '../dist/detect/link-grammar.js';
import { tidied, wordsIn } from '../dist/detect/prose.js';
import { finetune, readTexts, serve } from '../dist/index.js';
import { EMPATH } from '../dist/io/empath.js';
import { sha256OfFiles } from '../dist/io/files.js';
import { SAMPLE, scratch, TINY_BERT } from '../test/support/files.js';
import { assertClose } from '../test/support/numbers.js';
import { openPage } from './browser.js';
import { encoderFaults, syllablesByCmudict } from './python.js';
import { dataFile, resultOf } from './support.js';

const ABSTRACTS = dataFile('texts/abstracts.csv');
const LEXICON = dataFile('lexicon/empath-categories.tsv');

test.serial('syllables agree with cmudict on 95% of the abstracts’ running words', async (t) => {
  const words = (await readTexts(ABSTRACTS)).flatMap(({ text }) => wordsIn(tidied(text).toLowerCase()));
  const listed = new Map(await syllablesByCmudict(t, [...new Set(words)]));
  const agreeing = new Set(
    [...listed].filter(([word, counts]) => counts.includes(syllablesOf(word))).map(([word]) => word),
  );
  const share = words.filter((word) => agreeing.has(word)).length / words.filter((word) => listed.has(word)).length;
  t.log(`${(100 * share).toFixed(1)}%`);
  t.true(share >= 0.95);
});

test.serial('the authors’ sentences give their bar counts, and SBERT’s H0 an accuracy of 0.74', async (t) => {
  const { bars, results, report } = await resultOf(
    'sentences',
    dataFile('texts/abstracts-sentences.jsonl'),
    '--embedding',
    'sbert',
    '--out',
    scratch(t),
  );
  assertClose(
    t,
    bars.slice(0, 6).map(({ total }) => total / 1000),
    [7.861, 0.814, 0.032, 7.555, 1.086, 0.053],
    0.01,
  );
  t.like(results[0], { smoothed: false, dimension: 0, classifier: 'logistic' });
  t.true(results[0].accuracy >= 0.74);
  const { page, faults } = await openPage(t, report);
  t.is(await page.getByText('Save CSV').count(), 4);
  t.deepEqual(faults, []);
});

test.serial('Link Grammar’s trees stay with their sentences, whatever a sentence starts with', async (t) => {
  const sentences = [
    'The dog runs.',
    'Of of the.',
    '!exit',
    '% Dogs run.',
    'word '.repeat(500),
    '!limit=100',
    'Cats (and dogs) sleep.',
  ];
  const trees = await parseSentences(sentences);
  t.deepEqual(
    trees[0].children.map(({ label }) => label),
    ['NP', 'VP', '.'],
  );
  t.deepEqual([trees[1], trees[4]], [undefined, undefined]);
  t.regex(JSON.stringify(trees[6]), /sleep/);
});

test.serial(
  'a detector with every feature learns the abstracts, and its server’s page shows hostile text literally',
  async (t) => {
    t.is(await sha256OfFiles([LEXICON]), EMPATH.sha256);
    const flags = ['--sample', 100, '--lexicon', LEXICON, '--parser', 'link-grammar', '--test-share', 0.3];
    const { model, report, features, scores } = await resultOf(
      'train-detector',
      ABSTRACTS,
      ...flags,
      '--out',
      scratch(t),
    );
    t.is(features, 6 + 3 + 18 + 1 + 13 + 194);
    t.true(scores.auroc > 0.85);
    t.deepEqual((await openPage(t, report)).faults, []);

    const { url, close } = await serve({ model: [model, TINY_BERT], port: 0 });
    t.teardown(close);
    const { page, faults } = await openPage(t, `${url}/`);
    const text = 'If x<y </script> <img src=x onerror=alert(1)> holds. We show it.';
    await page.getByRole('textbox').fill(text);
    await page.getByRole('button', { name: 'Analyse' }).press('Enter');
    t.is(await page.locator('#verdict .text').textContent(), text);
    t.regex(await page.locator('main').textContent(), /no evidence against a person[\s\S]*answers “/);
    t.is(await page.locator('img').count(), 0);
    t.deepEqual(
      faults.filter((fault) => !fault.startsWith(`${url}/queue/`)),
      [`${url}/analyze`],
    );
  },
);

test.serial('Python loads the encoder of a BiLSTM model whole', async (t) => {
  const { model } = await finetune({
    texts: SAMPLE,
    model: TINY_BERT,
    head: 'bilstm',
    maxTokens: 8,
    dropout: 0.1,
    epochs: 1,
    out: scratch(t),
  });
  t.deepEqual(await encoderFaults(t, model), []);
});
