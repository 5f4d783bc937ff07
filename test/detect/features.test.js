import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import test from 'ava';
import fc from 'fast-check';
import { range } from '../../dist/core/arrays.js';
import { parseLexicon } from '../../dist/detect/lexicon.js';
import { tokensOf } from '../../dist/detect/tagger.js';
import { parseTree, treeFeatures } from '../../dist/detect/trees.js';
import { features } from '../../dist/index.js';
import { empathFile } from '../../dist/io/empath.js';
import { openCheckpoint } from '../../dist/model/checkpoint.js';
import { openSentenceEncoder } from '../../dist/model/sentence-encoder.js';
import { bettiscope, fixture, SAMPLE, scratch, scratchFile, TINY_ENCODER } from '../support/files.js';
import { assertClose, PROPERTY } from '../support/numbers.js';

const measured = async (texts, options) =>
  (await features({ texts, encoder: 'none', threads: 1, ...options })).rows.map((row) => row.features);

function assertFeatures(t, actual, expected) {
  for (const [name, value] of Object.entries(expected)) assertClose(t, [actual[name]], [value], 1e-9, name);
}

test('readability follows the formulas, on texts that can be counted by hand', async (t) => {
  const [easy, hard, even] = await measured([
    'The cat sat on the mat. It ran.',
    'Photosynthesis needs 20 elephants.',
    'abab',
  ]);
  // 8 words of one syllable and 22 letters, in 2 sentences.
  assertFeatures(t, easy, {
    flesch_kincaid_grade: 0.39 * 4 + 11.8 - 15.59,
    gunning_fog: 0.4 * 4,
    coleman_liau_index: 0.0588 * 275 - 0.296 * 25 - 15.8,
    smog_index: 3.1291,
    automated_readability_index: 4.71 * 2.75 + 0.5 * 4 - 21.43,
    dale_chall_score: 0.0496 * 4,
    semantic_density: 4 / 8,
    num_sentences: 2,
    num_tokens: 10,
    num_unique_lemmas: 7,
    average_token_length: 2.4,
    average_sentence_length: 5,
    num_noun_chunks: 3,
    average_noun_chunk_length: 16 / 3,
  });
  // 5 + 1 + 1 + 3 syllables, 28 letters and 2 digits. The list has none of these forms.
  assertFeatures(t, hard, {
    flesch_kincaid_grade: 0.39 * 4 + 11.8 * 2.5 - 15.59,
    gunning_fog: 0.4 * (4 + 50),
    coleman_liau_index: 0.0588 * 700 - 0.296 * 25 - 15.8,
    smog_index: 1.043 * Math.sqrt(60) + 3.1291,
    automated_readability_index: 4.71 * 7.5 + 2 - 21.43,
    dale_chall_score: 0.1579 * 100 + 0.0496 * 4 + 3.6365,
  });
  t.is(even.textual_entropy, 1);
});

test('entities are people, places and organisations', async (t) => {
  const [named] = await measured(['Marie Curie left Poland. She missed Poland.']);
  assertFeatures(t, named, { num_entities: 3, num_distinct_entities: 2, average_entity_length: 23 / 3 });
});

test('a sentence of many thousand clauses is measured whole, with every name in it', async (t) => {
  const [commas, names] = await measured([
    fixture('cases/costly/server-many-commas.json').text,
    `${'a, '.repeat(300)}John Smith, `.repeat(10),
  ]);
  assertFeatures(t, commas, { num_sentences: 1, num_tokens: 98_000, num_entities: 0 });
  assertFeatures(t, names, { num_entities: 10, num_distinct_entities: 1, average_entity_length: 10 });
});

test('wrapping and spacing change no feature', async (t) => {
  const text =
    'A well-known comet, pre- and post-impact, hit Jupiter—hard—in 1994 (or so). "Why?" asked Dr. Smith - twice. It\'s 3.5 km wide.';
  const gaps = fc.array(fc.constantFrom(' ', '  ', '\n', '\r\n', '\n\n', '\t', '\u00A0', ' \n '), {
    minLength: 40,
    maxLength: 40,
  });
  const variants = fc
    .sample(gaps, { ...PROPERTY, numRuns: 20 })
    .map((own) => `${own.pop()}${text.replace(/ |(?<=\w[-—]|\()(?=\w)/g, () => own.pop())}\n`);
  const [clean, ...others] = await measured([text, ...variants, text.replace(/[,.](?= )/g, ' $&')], {
    encoder: TINY_ENCODER,
  });
  t.is(clean.num_sentences, 3);
  for (const other of others) t.deepEqual(other, clean);
});

test('a text’s features do not depend on the texts before it, however many new words they have', async (t) => {
  const text = "My teacher's book is red.";
  const strange = range(30).map((part) =>
    range(2000)
      .map((word) => `zq${(part * 2000 + word).toString(36)}x`)
      .join(' '),
  );
  const [first, , again] = await measured([text, "It was my teacher's.", text]);
  for (const words of strange) tokensOf(words);
  t.deepEqual([again, ...(await measured([text]))], [first, first]);
});

test('the encoder gives PyTorch’s unit mean vectors, and flow is the deviation of their consecutive cosines', async (t) => {
  const { sentences, vectors } = fixture('detectors.json').encoder;
  const encoder = await openSentenceEncoder(await openCheckpoint(TINY_ENCODER, () => {}), 1);
  assertClose(t, (await encoder.encode(sentences)).data, vectors.flat(), 1e-5);
  const cosine = (first, second) =>
    vectors[first].reduce((total, value, axis) => total + value * vectors[second][axis], 0);
  const angles = [cosine(0, 1), cosine(1, 2), cosine(0, 2)]
    .map((value) => (2 / Math.PI) * Math.acos(Math.max(0, value)))
    .sort((a, b) => a - b);
  const [own, lone, foreign] = await measured([sentences.join(' '), 'Hi', '雨が降る。🙂'], { encoder: TINY_ENCODER });
  assertClose(
    t,
    [own.semantic_flow_variability, own.h0_total_persistence, own.h0_bars],
    [Math.abs(cosine(0, 1) - cosine(1, 2)) / 2, angles[0] + angles[1], 3],
    1e-4,
  );
  t.true([lone, foreign].flatMap(Object.values).every(Number.isFinite));
});

test('trees are counted as they are, and an unparsed sentence only as that', (t) => {
  const trees = ['(S (NP the dog.n) (VP chased.v (NP a cat.n)) .)', '(S (NP it) (VP ran.v))', '(S (NP broken)'].map(
    parseTree,
  );
  t.deepEqual(treeFeatures(trees), {
    max_depth: 3,
    avg_branching_factor: 13 / 7,
    total_nodes: 15,
    total_leaves: 8,
    unique_rules: 6,
    tree_complexity: 15 / 8,
    depth_variability: 0.5,
    unparsed_sentences: 1,
  });
});

test('a lexicon gives each category’s share of the words, however it was saved', async (t) => {
  const lexicon = scratchFile(
    t,
    'words.tsv',
    Buffer.from('\uFEFFPets\tcat\tdog\tcat\t\t\r\n\r\nhot drink\tcafé\tcat\r\n', 'utf16le'),
  );
  assertFeatures(t, (await measured(['Cat, dog and café.'], { lexicon }))[0], {
    empath_pets: 0.5,
    empath_hot_drink: 0.5,
  });
  t.throws(() => parseLexicon('mine', 'pets,cat,dog'), { message: /line 1, has no words/ });
  t.throws(() => parseLexicon('mine', 'a\tb\nA\tc'), { message: /line 2, repeats/ });
});

test('Empath is fetched once, and only with the right checksum', async (t) => {
  let requests = 0;
  const server = createServer((_, response) => response.end('pets\tcat')).on('request', () => requests++);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  t.teardown(() => server.close());
  const [url, cache] = [`http://127.0.0.1:${server.address().port}/`, scratch(t)];
  await t.throwsAsync(empathFile({ url, sha256: '0'.repeat(64) }, cache), { message: /checksum is wrong/ });
  t.deepEqual(readdirSync(cache), []);
  const source = { url, sha256: createHash('sha256').update('pets\tcat').digest('hex') };
  t.is(await empathFile(source, cache), await empathFile(source, cache));
  t.is(requests, 2);
});

test('faults are named: a text without words, one of too many sentences, and a parser that is not installed', async (t) => {
  await t.throwsAsync(measured(['Fine.', '?!']), { name: 'UserError', message: /Text "2" has no words/ });
  await t.throwsAsync(measured(['It is so. '.repeat(501)]), { name: 'UserError', message: /501 sentences/ });
  const { status, stderr } = await bettiscope(
    ['features', SAMPLE, '--encoder', 'none', '--parser', 'link-grammar', '--quiet'],
    { env: { PATH: scratch(t) } },
  );
  t.is(status, 2);
  t.regex(stderr, /apt-get install link-grammar/);
});
