import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { openDevice } from '../../dist/engine/device.js';
import { wordsOf } from '../../dist/explain/segments.js';
import { explain, extract, finetune, predict, sweep } from '../../dist/index.js';
import { indexSafetensors } from '../../dist/io/safetensors.js';
import { BATCH_INPUTS } from '../../dist/model/batch.js';
import { Bert, dropoutSites } from '../../dist/model/bert.js';
import { openCheckpoint } from '../../dist/model/checkpoint.js';
import { savedName } from '../../dist/model/families.js';
import { lossAndGradients, lossBatch, lossInputs } from '../../dist/train/gradients.js';
import { assertFamilyStates, FAMILY_REFERENCES, tinyModel } from '../support/families.js';
import { alteredModel, readJson, SAMPLE, scratch } from '../support/files.js';
import { assertClose, PROPERTY } from '../support/numbers.js';

const open = (model) => openCheckpoint(model, () => {});
const cpu = await openDevice('cpu', 1);

for (const [family, { cases }] of Object.entries(FAMILY_REFERENCES)) {
  test(`${family}: token ids equal Hugging Face’s, at the model’s own limit`, async (t) => {
    const { tokenizer, tokenLimit } = await open(tinyModel(family));
    for (const { text, ids } of cases) t.deepEqual([...tokenizer.tokenize(text, tokenLimit).ids], ids, text);
    await t.throwsAsync(extract({ texts: ['a'], model: tinyModel(family), maxTokens: 65, out: scratch(t) }), {
      message: /at most 64 tokens/,
    });
  });

  test(`${family}: states equal PyTorch’s`, (t) => assertFamilyStates(t, cpu, family));

  test(`${family}: a sweep takes its layers, width and pooling from the model`, async (t) => {
    const { run, extraction } = await sweep({ texts: SAMPLE, model: tinyModel(family), dims: 4, out: scratch(t) });
    const isDecoder = family === 'gpt2';
    t.like(extraction, { width: 8, layers: ['00', '01', '02', ...(isDecoder ? [] : ['head'])] });
    t.is(readJson(run, 'run.json').stages.extract.settings.pooling, isDecoder ? 'last' : 'cls');
  });
}

for (const family of ['roberta', 'distilbert']) {
  const { cases, gradientNorms, dropoutCalls } = FAMILY_REFERENCES[family];
  const model = tinyModel(family);

  test(`${family}: every weight’s gradient has PyTorch’s norm`, async (t) => {
    const { config, openWeights } = await open(model);
    const variables = await (await openWeights()).load();
    const program = await cpu.compile({
      inputs: lossInputs(3),
      constants: {},
      variables,
      apply(inputs, held) {
        const { gradients } = lossAndGradients(config, Object.keys(variables), inputs, held);
        return Object.fromEntries(Object.entries(gradients).map(([name, each]) => [`gradient/${name}`, each]));
      },
    });
    const examples = cases.map(({ ids }, row) => ({ ids: Int32Array.from(ids), label: row % 3 }));
    const outputs = await program.run(lossBatch(examples, 3, () => 1));
    t.is(Object.keys(variables).length, Object.keys(gradientNorms).length);
    for (const name of Object.keys(variables)) {
      const { data } = outputs[`gradient/${name}`];
      if (family === 'roberta' && /word|position/.test(name)) data.fill(0, 8, 16);
      assertClose(t, [Math.hypot(...data)], [gradientNorms[savedName(family, name)]], 1e-4, name);
    }
  });

  test(`${family}: dropout comes where PyTorch’s does, at its rates`, async (t) => {
    const { config, openWeights } = await open(model);
    const rates = {
      hidden: config.hidden_dropout_prob,
      attention: config.attention_probs_dropout_prob,
      classifier: config.classifier_dropout ?? config.hidden_dropout_prob,
    };
    const calls = [];
    const dropout = (x, kind) => calls.push([rates[kind], x.rank]) && x;
    const constants = await (await openWeights()).load();
    await cpu.compile({
      inputs: BATCH_INPUTS,
      constants,
      apply: (batch, held) => new Bert(config, held, dropout).classify(batch),
    });
    t.deepEqual(calls, dropoutCalls);
    t.true(calls.length <= dropoutSites(config));
  });

  test(`${family}: a fine-tuned model is saved under its family’s names, and predicts and explains`, async (t) => {
    const out = join(scratch(t), 'model');
    await finetune({ texts: SAMPLE, model, out, epochs: 1, threads: 1 });
    const namesIn = async (folder) => [...(await indexSafetensors(join(folder, 'model.safetensors'))).tensors.keys()];
    t.deepEqual((await namesIn(out)).sort(), (await namesIn(model)).sort());
    const { model_type, architectures } = readJson(model, 'config.json');
    t.like(readJson(out, 'config.json'), { model_type, architectures });

    const texts = ['The star,\n\nit rose.'];
    const [{ label }] = (await predict({ texts, model: out, out: join(scratch(t), 'labels.csv') })).predictions;
    const [{ players, target, value, baseValue }] = (await explain({ texts, model: out, by: 'word', out: scratch(t) }))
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
    t.like(await openWeights(), { hasPooler: false, classes: undefined });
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

for (const settings of [{}, { add_prefix_space: true }, { truncation_side: 'left' }]) {
  test(`byte pairs: words share out all tokens, with the settings ${JSON.stringify(settings)}`, async (t) => {
    const folder = scratch(t);
    cpSync(tinyModel('roberta'), folder, { recursive: true });
    writeFileSync(join(folder, 'tokenizer_config.json'), JSON.stringify(settings));
    const { tokenizer } = await open(folder);
    const plain = 'Fine.\n\nThe (7) star,\n7 tails';
    t.deepEqual(
      wordsOf(plain, tokenizer.tokenize(plain, 64).ids, tokenizer).map(({ start, end }) => plain.slice(start, end)),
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
      const { ids } = tokenizer.tokenize(whole, limit);
      const bounds = wordsOf(whole, ids, tokenizer).map(({ tokens }) => tokens);
      t.deepEqual([...bounds.map(([first]) => first), ids.length - 1], [1, ...bounds.map(([, end]) => end)]);
    };
    fc.assert(fc.property(text, fc.integer({ min: 3, max: 64 }), sharesOut), { ...PROPERTY, numRuns: 3000 });
  });
}

test('byte pairs: a word has the space before it', async (t) => {
  const { tokenizer } = await open(tinyModel('roberta'));
  const chunks = ['The', " comet's", '\n\ntail', ',', '  too', '.\n'];
  const { ids } = tokenizer.tokenize(chunks.join(''), 64);
  t.deepEqual(
    wordsOf(chunks.join(''), ids, tokenizer).map(({ tokens }) => [...ids.slice(...tokens)]),
    chunks.map(tokenizer.pieces),
  );
});

test('GPT-2 is refused where it has no meaning', async (t) => {
  const options = { texts: SAMPLE, model: tinyModel('gpt2'), out: join(scratch(t), 'out') };
  await t.throwsAsync(extract({ ...options, pooling: 'cls' }), { name: 'UserError', message: /--pooling last/ });
  for (const command of [finetune, predict, explain])
    await t.throwsAsync(command({ ...options, out: undefined }), { name: 'UserError', message: /can only be swept/ });
  const model = await alteredModel(t, { model: options.model, config: { scale_attn_by_inverse_layer_idx: true } });
  await t.throwsAsync(extract({ ...options, model }), { name: 'UserError', message: /scale_attn_by_inverse/ });
});
