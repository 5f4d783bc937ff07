import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { openDevice } from '../../dist/engine/device.js';
import { tf } from '../../dist/engine/tfjs.js';
import { wordsOf } from '../../dist/explain/segments.js';
import { explain, extract, finetune, predict, sweep } from '../../dist/index.js';
import { indexSafetensors } from '../../dist/io/safetensors.js';
import { batchInputs, padBatch } from '../../dist/model/batch.js';
import { openCheckpoint } from '../../dist/model/checkpoint.js';
import { FAMILIES } from '../../dist/model/families/list.js';
import { dropoutSites, Transformer } from '../../dist/model/transformer.js';
import {
  ALL_REFERENCES,
  assertFamilyGradients,
  assertFamilyStates,
  ENCODERS,
  FAMILY_REFERENCES,
  tinyModel,
  tokensOf,
} from '../support/families.js';
import '../support/blank-figures.js';
import { alteredModel, readJson, SAMPLE, scratch } from '../support/files.js';
import { assertClose, PROPERTY } from '../support/numbers.js';

const open = (model) => openCheckpoint(model, () => {});
const cpu = await openDevice('cpu', 1);

test('every family has a tiny model and Python’s results', (t) => {
  t.deepEqual(FAMILIES.map(({ type }) => type).sort(), Object.keys(ALL_REFERENCES).sort());
});

for (const [family, { cases }] of Object.entries(FAMILY_REFERENCES)) {
  test(`${family}: token ids equal Hugging Face’s, at the model’s own limit`, async (t) => {
    const { tokenizer, tokenLimit } = await open(tinyModel(family));
    for (const { text, ids } of cases) t.deepEqual([...tokenizer.tokenize(text, tokenLimit).ids], ids, text);
    await t.throwsAsync(extract({ texts: ['a'], model: tinyModel(family), maxTokens: 65, out: scratch(t) }), {
      message: /at most 64 tokens/,
    });
  });

  test(`${family}: states equal PyTorch’s`, (t) => assertFamilyStates(t, cpu, family));

  test(`${family}: a run takes its layers, width and pooling from the model`, async (t) => {
    const options = { texts: SAMPLE, model: tinyModel(family), sample: 12, out: scratch(t), threads: 1 };
    // The stages after extraction see only states, so one sweep stands for all.
    const extraction =
      family === 'llama'
        ? (await sweep({ ...options, draws: 0, alphaDraws: 0, permutations: 0 })).extraction
        : await extract(options);
    const isEncoder = ENCODERS.includes(family);
    t.like(extraction, { width: cases[0].mean.length / 3, layers: ['00', '01', '02', ...(isEncoder ? ['head'] : [])] });
    t.is(readJson(options.out, 'run.json').stages.extract.settings.pooling, isEncoder ? 'cls' : 'last');
  });

  if (!cases[0].logits) continue;
  test(`${family}: predictions have PyTorch’s logits`, async (t) => {
    const { predictions } = await predict({
      texts: cases.map(({ text }) => text),
      model: tinyModel(family),
      threads: 1,
    });
    assertClose(
      t,
      predictions.flatMap(({ logits }) => logits),
      cases.flatMap(({ logits }) => logits),
      5e-5,
    );
  });
}

for (const family of ENCODERS) {
  const model = tinyModel(family);

  test(`${family}: every weight’s gradient is PyTorch’s`, (t) => assertFamilyGradients(t, cpu, family));

  test(`${family}: dropout comes where PyTorch’s does, at its rates`, async (t) => {
    const { spec, openWeights } = await open(model);
    const calls = [];
    const dropout = (x, rate) => calls.push([rate, x.rank]) && x;
    const constants = await (await openWeights()).load();
    await cpu.compile({
      inputs: batchInputs(spec),
      constants,
      apply: (batch, held) => new Transformer(spec, held, batch, { dropout }).classify(),
    });
    t.deepEqual(calls, FAMILY_REFERENCES[family].dropoutCalls);
    t.true(calls.length <= dropoutSites(spec));
  });

  test(`${family}: a fine-tuned model is saved under its family’s names, and predicts and explains`, async (t) => {
    const out = join(scratch(t), 'model');
    await finetune({ texts: SAMPLE, model, out, sample: 24, epochs: 1, dropout: 0.1, threads: 1 });
    const namesIn = async (folder) => [...(await indexSafetensors(join(folder, 'model.safetensors'))).tensors.keys()];
    t.deepEqual((await namesIn(out)).sort(), (await namesIn(model)).sort());
    const { model_type, architectures } = readJson(model, 'config.json');
    t.like(readJson(out, 'config.json'), { model_type, architectures });

    const texts = ['The star,\n\nit rose.'];
    const [{ label }] = (await predict({ texts, model: out, out: join(scratch(t), 'labels.csv') })).predictions;
    const [{ players, target, value, baseValue }] = (await explain({ text: texts[0], model: out, by: 'word' }))
      .explanations;
    t.is(target, label);
    t.deepEqual(
      players.map(({ text }) => text),
      ['The', 'star', ',', 'it', 'rose', '.'],
    );
    assertClose(t, [players.reduce((total, { shap }) => total + shap, baseValue)], [value], 1e-6);
  });

  test(`${family}: a head that Python put on and never trained gives no layer and no labels`, async (t) => {
    const tensors = (entries) =>
      entries.map(([name, tensor]) => [
        name,
        /classifier.*bias/.test(name) ? { ...tensor, data: tensor.data.fill(0) } : tensor,
      ]);
    const { openWeights } = await open(await alteredModel(t, { model, tensors }));
    t.like(await openWeights(), { hasPooler: family === 'modernbert', classes: undefined });
  });
}

test('RoBERTa’s unused pooler is not mistaken for its classifier’s layer', async (t) => {
  const tensors = (entries) => [
    ...entries,
    ['roberta.pooler.dense.weight', { shape: [8, 8], data: new Float32Array(64) }],
    ['roberta.pooler.dense.bias', { shape: [8], data: new Float32Array(8) }],
  ];
  await assertFamilyStates(t, cpu, 'roberta', await alteredModel(t, { model: tinyModel('roberta'), tensors }));
});

for (const [family, settings] of [
  ['roberta', {}],
  ['roberta', { add_prefix_space: true }],
  ['roberta', { truncation_side: 'left' }],
  ['gemma2', {}],
]) {
  test(`${family}: words share out all tokens, with the settings ${JSON.stringify(settings)}`, async (t) => {
    const folder = scratch(t);
    cpSync(tinyModel(family), folder, { recursive: true });
    writeFileSync(join(folder, 'tokenizer_config.json'), JSON.stringify(settings));
    const { tokenizer } = await open(folder);
    const plain = 'Fine.\n\nThe (7) star,\n7 tails';
    t.deepEqual(
      wordsOf(plain, tokenizer.tokenize(plain, 64).parts[0], tokenizer).map(({ start, end }) =>
        plain.slice(start, end),
      ),
      ['Fine', '.', 'The', '(', '7', ')', 'star', ',', '7', 'tails'],
    );
    const parts = [
      'the',
      'star',
      's',
      "'",
      "'s",
      ' ',
      '  ',
      '\n',
      '.',
      '(',
      '!',
      '-',
      '🙂',
      '雨',
      '7',
      '<mask>',
      '</s>',
    ];
    const text = fc.array(fc.constantFrom(...parts, '\u0085', '\ufeff', '\u00a0'), { maxLength: 14 });
    const sharesOut = (pieces, limit) => {
      const whole = pieces.toSpliced(pieces.length >> 1, 0, 'a').join('');
      const { parts } = tokenizer.tokenize(whole, limit);
      const bounds = wordsOf(whole, parts[0], tokenizer).map(({ tokens }) => tokens);
      t.deepEqual([...bounds.map(([first]) => first), parts[0][1]], [1, ...bounds.map(([, end]) => end)]);
    };
    fc.assert(fc.property(text, fc.integer({ min: 3, max: 64 }), sharesOut), { ...PROPERTY, numRuns: 3000 });
  });
}

test('byte pairs: a word has the space before it', async (t) => {
  const { tokenizer } = await open(tinyModel('roberta'));
  const chunks = ['The', " comet's", '\n\ntail', ',', '  too', '.\n'];
  const { ids, parts } = tokenizer.tokenize(chunks.join(''), 64);
  t.deepEqual(
    wordsOf(chunks.join(''), parts[0], tokenizer).map(({ tokens }) => [...ids.slice(...tokens)]),
    chunks.map(tokenizer.pieces),
  );
});

for (const family of ['modernbert', 'mpnet', 'llama', 'gemma2']) {
  test(`${family}: the last block gives the same for one token as for all, and a pass resumes from a hook’s states`, async (t) => {
    const { spec, openWeights } = await open(tinyModel(family));
    const program = await cpu.compile({
      inputs: batchInputs(spec),
      constants: await (await openWeights()).load(),
      apply(batch, held) {
        const pass = (isOneToken) => {
          const seen = {};
          const hook = (site, layer, states) => Object.assign(seen, { [`${site} ${layer}`]: states });
          const network = new Transformer(spec, held, batch, { hook, site: 'attention' });
          network.through(network.embed(), 0, 2, isOneToken);
          return seen;
        };
        const [one, all] = [pass(true), pass(false)];
        return {
          one: tf.concat([one['residual 2'], one['attention 2']], 1),
          all: tf.gather(tf.concat([all['residual 2'], all['attention 2']], 1), batch.readRows),
          whole: one['residual 2'],
          resumed: new Transformer(spec, held, batch).through(all['residual 1'], 1, 2, true),
        };
      },
    });
    const texts = FAMILY_REFERENCES[family].cases.map(tokensOf);
    const { one, all, whole, resumed } = await program.run(
      padBatch(spec, texts, { readAt: ({ ids }) => ids.length >> 1 }),
    );
    assertClose(t, one.data, all.data, 1e-5);
    assertClose(t, whole.data, resumed.data, 1e-5);
  });
}

for (const prefix of ['language_model.model.', 'model.language_model.', 'language_model.']) {
  test(`gemma3: the language model is found under ${prefix}`, async (t) => {
    const tensors = (entries) =>
      entries.map(([name, tensor]) => [name.replace(/^.*language_model\.(model\.)?/, prefix), tensor]);
    await assertFamilyStates(t, cpu, 'gemma3', await alteredModel(t, { model: tinyModel('gemma3'), tensors }));
  });
}

test('gemma3: what the config of the 4B model leaves out has Python’s defaults', async (t) => {
  const sizes = { hidden_size: 2560, intermediate_size: 10240, num_hidden_layers: 34, sliding_window: 1024 };
  const config = { text_config: { ...sizes, rope_scaling: { factor: 8, rope_type: 'linear' } } };
  const { spec } = await open(await alteredModel(t, { model: tinyModel('gemma3'), config }));
  t.like(spec, { vocabulary: 262_208, attention: { heads: 8, keyHeads: 4, headWidth: 256, scale: 1 / 16 } });
  t.deepEqual(spec.attention.reaches.slice(4, 7), [1023, undefined, 1023]);
  const [near, far] = spec.positions.rotary.slice(4, 6).map((frequencies) => frequencies[64]);
  assertClose(t, [near, far], [1 / 100, 1 / 8000], 1e-9);
});

test('a decoder is refused where it has no meaning', async (t) => {
  const options = { texts: SAMPLE, model: tinyModel('gpt2'), out: join(scratch(t), 'out') };
  await t.throwsAsync(extract({ ...options, pooling: 'cls' }), { name: 'UserError', message: /--pooling last/ });
  for (const [command, model, message] of [
    [finetune, 'gpt2', /is a decoder/],
    [predict, 'gpt2', /no trained head/],
    [explain, 'gpt2', /Give --answers/],
  ])
    await t.throwsAsync(command({ texts: SAMPLE, model: tinyModel(model) }), { name: 'UserError', message });
  const model = await alteredModel(t, { model: options.model, config: { scale_attn_by_inverse_layer_idx: true } });
  await t.throwsAsync(extract({ ...options, model }), { name: 'UserError', message: /scale_attn_by_inverse/ });
});
