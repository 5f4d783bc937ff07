import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import Papa from 'papaparse';
import { maximum, range } from '../dist/core/arrays.js';
import { findSpan } from '../dist/data/spans.js';
import { withSpanTokens } from '../dist/extract/spans.js';
import { finetune, predict } from '../dist/index.js';
import { readHdf5 } from '../dist/io/hdf5.js';
import { openCheckpoint } from '../dist/model/checkpoint.js';
import { ENCODERS, FAMILY_REFERENCES, tinyModel } from '../test/support/families.js';
import { fixture, ROOT, SAMPLE, scratch, scratchFile } from '../test/support/files.js';
import { bruteForce } from '../test/support/games.js';
import { assertClose } from '../test/support/numbers.js';
import { loadedByPython, maskedMargins, statesByPython } from './python.js';
import { dataFile, resultOf } from './support.js';

const SENTIMENT = 'distilbert/distilbert-base-uncased-finetuned-sst-2-english';
/** Each model's usual pooling and token limit, and whether the states of its spans are checked too. */
const MODELS = {
  'google-bert/bert-base-cased': ['cls', 512],
  'google-bert/bert-base-multilingual-cased': ['cls', 512],
  'FacebookAI/roberta-base': ['cls', 512],
  [SENTIMENT]: ['cls', 512],
  'openai-community/gpt2': ['last', 1024],
  'HuggingFaceTB/SmolLM2-135M': ['last', 1024, true],
  'EleutherAI/pythia-70m': ['last', 1024, true],
  'answerdotai/ModernBERT-base': ['cls', 1024, true],
  'FacebookAI/xlm-roberta-base': ['cls', 512, true],
  'sentence-transformers/all-mpnet-base-v2': ['mean', 384, true],
  'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2': ['mean', 128, true],
  'cross-encoder/ms-marco-MiniLM-L6-v2': ['cls', 512, true],
};
const names = Object.keys(MODELS);

const table = Papa.parse(readFileSync(dataFile('texts/abstracts.csv'), 'utf8').trim(), { header: true });
const abstracts = table.data.map(({ text }) => text);
const awkward = [
  ...FAMILY_REFERENCES.roberta.cases.map(({ text }) => text),
  ...fixture('checkpoints.json').texts,
  ...fixture('tiny-bert.json').cases.map(({ text }) => text),
  'Ｆｕｌｌ ｗｉｄｔｈ ①½™ 👩‍👩‍👧 👍🏽 می‌خواهم नमस्ते สวัสดีครับ น้ำ 한국어 \u1112\u1161\u11ab ｶﾞ～ e\u0301\u0323 \u00ad\r\n  x',
];

/** Python counts code points, where JavaScript counts UTF-16 units. */
function withSpan(row, span) {
  const { half, start, end } = findSpan({ text: row.text, textPair: row.text_pair }, span);
  const text = half ? row.text_pair : row.text;
  const marked = `${text.slice(0, start)}[${span}]${text.slice(end)}`;
  return { ...row, span, marked, at: [half, ...[start, end].map((offset) => [...text.slice(0, offset)].length)] };
}

// The abstract is longer than ModernBERT's window.
const rows = [
  withSpan({ text: 'a' }, 'a'),
  withSpan({ text: 'We met in January, by the sea.' }, 'January'),
  withSpan({ text: awkward[3] }, '雨'),
  withSpan({ text: awkward[4] }, 'then'),
  withSpan({ text: 'Who discovered penicillin?', text_pair: 'Fleming found it in 1928.' }, 'Fleming found'),
  withSpan({ text: abstracts[0] }, abstracts[0].split(' ')[5]),
];
const tokenized = [
  ...[...awkward, ...abstracts.slice(0, 500), abstracts.slice(0, 9).join(' ')].map((text) => ({ text })),
  ...range(200).map((row) => ({
    text: abstracts[row],
    text_pair: abstracts.slice(row + 1, row + 2 + (row % 4)).join(' '),
  })),
];
const spanned = range(300).flatMap((row) => {
  const text = (row < 60 ? awkward[[1, 2, 3, awkward.length - 1][row % 4]] : abstracts[row])
    .slice(0, 90)
    .toWellFormed();
  const letters = Array.from(text.matchAll(/[\p{L}\p{N}]{1,4}(?!\p{M})/gu), ([found]) => found);
  return [withSpan({ text }, letters[row % letters.length])];
});

let references;
test.before(async (t) => {
  const jobs = names.map((model) => ({
    model,
    // Pythia's attention scores are so large that PyTorch's own float32 kernels differ by more than the bar.
    dtype: model.includes('pythia') ? 'float64' : 'float32',
    pooling: MODELS[model][0],
    limit: MODELS[model][1],
    rows,
    tokenized,
    spanned,
  }));
  references = await statesByPython(t, jobs);
});

for (const model of names) {
  test.serial(`${model}: the ids of texts and pairs, and the tokens of spans, equal Hugging Face’s`, async (t) => {
    const { ids, segments, spans } = references[model];
    const checkpoint = await openCheckpoint(model, () => {});
    const { tokenizer, tokenLimit, spec } = checkpoint;
    t.is(tokenLimit, MODELS[model][1]);
    t.true(tokenizer.pieces(abstracts[0]).length > 130);
    const differing = tokenized.filter(({ text, text_pair }, row) => {
      const own = tokenizer.tokenize(text, tokenLimit, text_pair);
      const ones = (values) => Array.from(values ?? []).indexOf(1);
      return own.ids.join() !== ids[row].join() || (spec.segments > 0 && ones(own.segments) !== ones(segments[row]));
    });
    t.deepEqual(differing, []);
    const found = spanned.flatMap((row) =>
      withSpanTokens(checkpoint, [row], [tokenizer.tokenize(row.text, tokenLimit)], String, () => {}),
    );
    t.deepEqual(
      spanned.filter((_, row) => String(found[row].spanTokens) !== String([spans[row][0], spans[row].at(-1) + 1])),
      [],
    );
  });

  test.serial(`${model}: states are within 1e-4 of each layer’s largest value in PyTorch`, async (t) => {
    for (const [pooling, all] of Object.entries(references[model].states)) {
      if (pooling === 'span' && !MODELS[model][2]) continue;
      // The first row's span is a decoder's first token, which is refused beside the others.
      const skipped = Number(pooling === 'span');
      const layers = all.map((values) => values.slice((skipped * values.length) / rows.length));
      const input = scratchFile(t, 'texts.json', JSON.stringify(rows.slice(skipped)));
      const flags = pooling === 'span' ? ['--span-column', 'marked'] : [];
      const { file } = await resultOf('extract', input, '--model', model, '--out', scratch(t), ...flags);
      const states = await readHdf5(file, (opened) => opened.get('states').value);
      const errors = layers.map((expected, layer) => {
        const own = states.subarray(layer * expected.length, (layer + 1) * expected.length);
        return maximum(expected.map((value, at) => Math.abs(value - own[at]))) / maximum(expected.map(Math.abs));
      });
      t.is(states.length, layers.flat().length);
      t.log(pooling, 'largest relative difference', maximum(errors));
      t.true(
        errors.every((error) => error <= 1e-4),
        `${pooling}: ${errors}`,
      );
    }
  });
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

for (const family of ENCODERS) {
  test.serial(`Python loads a fine-tuned ${family} whole, and gives the same answers`, async (t) => {
    const out = join(scratch(t), 'model');
    const { model, classes } = await finetune({ texts: SAMPLE, model: tinyModel(family), epochs: 1, out });
    const words = ['Stir', ' the', ' soup', '\n\ngently'];
    const text = words.join('');
    const [{ logits: ours }] = (await predict({ texts: [text], model })).predictions;
    const { logits, ...loaded } = await loadedByPython(t, model, [text]);
    t.deepEqual(loaded, { faults: [], classes });
    assertClose(t, ours, logits, 1e-4);
    // One head reads [CLS] and the other the mean, and the game is the same for all families.
    if (family !== 'roberta' && family !== 'modernbert') return;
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
