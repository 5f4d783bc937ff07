import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import Papa from 'papaparse';
import { finetune, predict } from '../dist/index.js';
import { readHdf5 } from '../dist/io/hdf5.js';
import { openCheckpoint } from '../dist/model/checkpoint.js';
import { FAMILY_REFERENCES, tinyModel } from '../test/support/families.js';
import { ROOT, SAMPLE, scratch, scratchFile } from '../test/support/files.js';
import { bruteForce } from '../test/support/games.js';
import { assertClose } from '../test/support/numbers.js';
import { loadedByPython, maskedMargins, statesByPython } from './python.js';
import { dataFile, resultOf } from './support.js';

const SENTIMENT = 'distilbert/distilbert-base-uncased-finetuned-sst-2-english';
const POOLINGS = {
  'google-bert/bert-base-cased': 'cls',
  'google-bert/bert-base-multilingual-cased': 'cls',
  'FacebookAI/roberta-base': 'cls',
  [SENTIMENT]: 'cls',
  'openai-community/gpt2': 'last',
};

const table = Papa.parse(readFileSync(dataFile('texts/abstracts.csv'), 'utf8').trim(), { header: true });
const abstracts = table.data.map(({ text }) => text);
const texts = [...FAMILY_REFERENCES.roberta.cases.map(({ text }) => text), abstracts.slice(0, 4).join('\n\n')];

for (const [model, pooling] of Object.entries(POOLINGS)) {
  test.serial(
    `${model}: token ids equal Hugging Face’s, and states are within 1e-3 of PyTorch’s (3e-3 above 1,000)`,
    async (t) => {
      const input = scratchFile(t, 'texts.jsonl', texts.map((text) => JSON.stringify({ text })).join('\n'));
      const { file } = await resultOf('extract', input, '--model', model, '--out', scratch(t));
      const tokenized = [...texts, ...abstracts];
      const expected = await statesByPython(t, { model, pooling, texts, tokenized });
      const { tokenizer, tokenLimit } = await openCheckpoint(model, () => {});
      const differing = tokenized.filter(
        (text, row) => tokenizer.tokenize(text, tokenLimit).ids.join() !== expected.ids[row].join(),
      );
      t.deepEqual(differing, []);
      const states = await readHdf5(file, (opened) => opened.get('states').value);
      t.log('largest difference', assertClose(t, states, expected.states, 3e-3));
      // GPT-2's first token has coordinates near 3,000, where 1e-3 is four steps of float32 and CPUs round differently.
      const ordinary = (values) => values.filter((_, index) => Math.abs(expected.states[index]) < 1000);
      assertClose(t, ordinary(states), ordinary(expected.states), 1e-3);
    },
  );
}

test.serial('a published DistilBERT classifier’s Shapley values equal those of PyTorch by brute force', async (t) => {
  const words = ['A', 'charmless', 'yet', 'oddly', 'watchable', 'film'];
  const [found] = (await resultOf('explain', '--text', words.join(' '), '--model', SENTIMENT)).explanations;
  const margins = await maskedMargins(t, SENTIMENT, found.target, words);
  const ours = [found.baseValue, found.value, ...found.players.map(({ shap }) => shap)];
  t.log('largest difference', assertClose(t, ours, [margins[0], margins.at(-1), ...bruteForce(margins)], 1e-3));
});

test.serial('Python cuts a long text at its start too, in a model fine-tuned from one that does', async (t) => {
  const base = join(ROOT, 'test/fixtures/cases/models/left-truncation');
  const { model } = await finetune({ texts: SAMPLE, model: base, epochs: 1, out: join(scratch(t), 'model') });
  const [{ logits }] = (await predict({ texts: [abstracts[0]], model })).predictions;
  assertClose(t, logits, (await loadedByPython(t, model, [abstracts[0]])).logits, 1e-4);
});

for (const family of ['roberta', 'distilbert']) {
  test.serial(`Python loads a fine-tuned ${family} whole, and gives the same logits and Shapley values`, async (t) => {
    const out = join(scratch(t), 'model');
    const { model, classes } = await finetune({ texts: SAMPLE, model: tinyModel(family), epochs: 1, out });
    const words = ['Stir', ' the', ' soup', '\n\ngently'];
    const text = words.join('');
    const [{ logits: ours }] = (await predict({ texts: [text], model })).predictions;
    const { logits, ...loaded } = await loadedByPython(t, model, [text]);
    t.deepEqual(loaded, { faults: [], classes });
    assertClose(t, ours, logits, 1e-4);
    const [{ target, players }] = (await resultOf('explain', '--text', text, '--model', model)).explanations;
    const expected = bruteForce(await maskedMargins(t, model, target, words));
    assertClose(
      t,
      players.map(({ shap }) => shap),
      expected,
      1e-4,
    );
  });
}
