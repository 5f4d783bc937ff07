import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { openCheckpoint } from '../../dist/model/checkpoint.js';
import { alteredModel, fixture, readJson, TINY_BERT } from '../support/files.js';

const { cases } = fixture('tiny-bert.json');
const tokenizerOf = async (model) => (await openCheckpoint(model, () => {})).tokenizer;
const allIds = (tokenizer) => cases.map(({ text }) => [...tokenizer.tokenize(text, 512).ids]);

test('ids equal Hugging Face’s on accents, CJK, emoji, sigma, invisible characters and literal [CLS]', async (t) => {
  t.deepEqual(
    allIds(await tokenizerOf(TINY_BERT)),
    cases.map(({ ids }) => ids),
  );
});

test('truncation keeps [SEP], and is counted only when something is cut', async (t) => {
  const tokenizer = await tokenizerOf(TINY_BERT);
  const results = [510, 511].map((count) => tokenizer.tokenize('a '.repeat(count), 512));
  t.deepEqual(
    results.map(({ ids, truncated }) => [ids.length, ids.at(-1), truncated]),
    [
      [512, 102, false],
      [512, 102, true],
    ],
  );
});

test('vocab.txt alone gives the same ids', async (t) => {
  const folder = await alteredModel(t);
  const pieces = Object.entries(readJson(folder, 'tokenizer.json').model.vocab).sort((a, b) => a[1] - b[1]);
  writeFileSync(join(folder, 'vocab.txt'), pieces.map(([piece]) => `${piece}\r\n`).join(''));
  for (const file of ['tokenizer.json', 'tokenizer_config.json']) rmSync(join(folder, file));
  t.deepEqual(
    allIds(await tokenizerOf(folder)),
    cases.map(({ ids }) => ids),
  );
});

test('tokenizer_config.json decides casing and the token limit', async (t) => {
  const folder = await alteredModel(t);
  writeFileSync(join(folder, 'tokenizer_config.json'), JSON.stringify({ do_lower_case: false, model_max_length: 64 }));
  const { tokenizer, tokenLimit } = await openCheckpoint(folder, () => {});
  t.deepEqual([...tokenizer.tokenize('The é', 512).ids], [101, 100, 100, 102]);
  t.is(tokenLimit, 64);
});
