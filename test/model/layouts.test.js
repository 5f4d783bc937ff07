// Checkpoints open as people save them.
import { createHash } from 'node:crypto';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { openDevice } from '../../dist/engine/device.js';
import { createExtractor } from '../../dist/extract/extractor.js';
import { extract, finetune, openRun, predict } from '../../dist/index.js';
import { openCheckpoint } from '../../dist/model/checkpoint.js';
import { llama } from '../../dist/model/families/llama.js';
import { holdWeights, requireMemory, weightBytes } from '../../dist/model/memory.js';
import '../support/blank-figures.js';
import { savedCase } from '../support/cases.js';
import { tinyModel } from '../support/families.js';
import { alteredModel, fixture, ROOT, readJson, SAMPLE, scratch, TINY_BERT } from '../support/files.js';
import { mockHub } from '../support/hub.js';
import { assertClose } from '../support/numbers.js';
import { runCli } from '../support/warm-cli.js';

const { text, results } = fixture('layouts/results.json');
const layout = (name) => join(ROOT, 'test/fixtures/layouts', name);
const open = (model) => openCheckpoint(model, () => {});
const TOKENIZER = ['tokenizer.json', 'tokenizer_config.json'];
const logitsOf = async (model) => (await predict({ texts: [text], model, threads: 1 })).predictions[0].logits;

function copyOf(t, model, changes = {}, folder = scratch(t)) {
  cpSync(model, folder, { recursive: true });
  for (const [file, change] of Object.entries(changes)) {
    if (change === null) rmSync(join(folder, file));
    else writeFileSync(join(folder, file), JSON.stringify({ ...readJson(folder, file), ...change }));
  }
  return folder;
}

function shardedModel(t) {
  const folder = copyOf(t, layout('shards'));
  for (const file of TOKENIZER) cpSync(join(tinyModel('llama'), file), join(folder, file));
  return folder;
}

for (const [name, { last, logits }] of Object.entries(results)) {
  test(`${name}: states and logits equal Python’s`, async (t) => {
    const model = name === 'shards' ? shardedModel(t) : layout(name);
    const { run } = await extract({ texts: [text], model, pooling: 'last', out: scratch(t), threads: 1 });
    assertClose(t, (await (await openRun(run)).states('02')).data, last, 5e-5);
    if (logits) assertClose(t, await logitsOf(model), logits, 5e-5);
  });
}

test('tied embeddings open under the output layer’s name, and the final norm can be left out, as in Python', async (t) => {
  const device = await openDevice('cpu', 1);
  for (const [family, { table, output, isTied, last, logits }] of Object.entries(fixture('ties.json'))) {
    const tensors = (entries) => entries.map(([name, tensor]) => [name.endsWith(table) ? output : name, tensor]);
    const withTie = async (tie_word_embeddings) => {
      const config = { tie_word_embeddings, tie_last_hidden_states: false };
      return open(await alteredModel(t, { model: tinyModel(family), config, tensors }));
    };
    await t.throwsAsync((await withTie(isTied ? false : undefined)).openWeights(), { message: /lacks the tensor/ });
    const { spec, tokenizer, openWeights } = await withTie(isTied ? undefined : true);
    const extractor = await createExtractor(device, spec, await openWeights(), 'last');
    const found = await extractor.run([tokenizer.tokenize(text, 64)]).finally(extractor.dispose);
    assertClose(t, found[`0${spec.blocks}`].data, last, 5e-5, family);
    if (logits) assertClose(t, found.logits.data, logits, 5e-5, family);
  }
});

test('a revision covers every shard, an adapter and its base', async (t) => {
  const revisionOf = async (model) => (await open(model)).revision();
  const sharded = shardedModel(t);
  const before = await revisionOf(sharded);
  writeFileSync(join(sharded, 'model-00002-of-00002.safetensors'), 'other');
  t.not(await revisionOf(sharded), before);

  const base = copyOf(t, tinyModel('gpt2'));
  const adapter = copyOf(t, layout('lora-gpt2'), { 'adapter_config.json': { base_model_name_or_path: base } });
  const revisions = [await revisionOf(base), await revisionOf(adapter)];
  copyOf(t, tinyModel('gpt2'), { 'config.json': { layer_norm_epsilon: 0.1 } }, base);
  t.is(new Set([...revisions, await revisionOf(adapter)]).size, 3);
});

test('a change in any file of settings is another model, but a revision from before they counted still matches', async (t) => {
  const model = copyOf(t, savedCase('models/sentence-model'));
  const options = { texts: [text], model, out: scratch(t), threads: 1 };
  const revisions = [await (await open(model)).revision()];
  await extract(options);
  for (const [file, settings] of [
    ['special_tokens_map.json', { cls_token: '[MASK]' }],
    ['special_tokens_map.json', { cls_token: '[CLS]' }],
    ['sentence_bert_config.json', { max_seq_length: 16, do_lower_case: true }],
    ['1_Pooling/config.json', { pooling_mode: ['mean'] }],
  ]) {
    writeFileSync(join(model, file), JSON.stringify(settings));
    revisions.push(await (await open(model)).revision());
    await t.throwsAsync(extract(options), { message: /another model, or another revision/ });
  }
  t.is(new Set(revisions).size, 5);

  const record = readJson(options.out, 'run.json');
  const main = ['config.json', 'model.safetensors', ...TOKENIZER].map((file) => readFileSync(join(model, file)));
  record.stages.extract.settings.modelRevision = `sha256:${createHash('sha256').update(Buffer.concat(main)).digest('hex')}`;
  writeFileSync(join(options.out, 'run.json'), JSON.stringify(record));
  const notes = [];
  await extract({ ...options, onProgress: ({ message }) => notes.push(message) });
  t.regex(notes.join(), /extract is already done/);
});

test('a missing shard, or one outside the folder, is refused by name', async (t) => {
  const refuses = async (model, message) =>
    t.throwsAsync((await open(model)).openWeights(), { name: 'UserError', message });
  await refuses(copyOf(t, shardedModel(t), { 'model-00002-of-00002.safetensors': null }), /has no model-00002/);
  const outside = { 'model.safetensors.index.json': { weight_map: { x: '../model.safetensors' } } };
  await refuses(copyOf(t, shardedModel(t), outside), /bad "weight_map\.x"/);
});

test('an adapter that is not plain LoRA, or lacks its base, is refused with the way to merge it', async (t) => {
  const withConfig = (change) =>
    copyOf(t, layout('lora-gpt2'), {
      'adapter_config.json': { base_model_name_or_path: tinyModel('gpt2'), ...change },
    });
  for (const change of [
    { use_dora: true },
    { peft_type: 'IA3' },
    { init_lora_weights: 'pissa' },
    { base_model_name_or_path: './gone' },
  ])
    await t.throwsAsync(open(withConfig(change)), { name: 'UserError', message: /merge_and_unload/ });
  const misfit = await open(withConfig({ base_model_name_or_path: tinyModel('llama') }));
  await t.throwsAsync(misfit.openWeights(), { name: 'UserError', message: /does not fit its base model/ });
});

test('an adapter finds its base beside it, and can be fine-tuned into a whole model', async (t) => {
  const parent = scratch(t);
  copyOf(t, TINY_BERT, {}, join(parent, 'tiny-bert'));
  const adapter = copyOf(t, savedCase('models/lora'), {}, join(parent, 'lora'));
  t.notDeepEqual(await logitsOf(adapter), await logitsOf(TINY_BERT));
  const { model } = await finetune({
    texts: SAMPLE,
    model: adapter,
    sample: 20,
    epochs: 1,
    maxTokens: 8,
    out: scratch(t),
    threads: 1,
  });
  t.is((await logitsOf(model)).length, 2);
});

test('an adapter’s classes are named by a config beside it, and never by one of another size', async (t) => {
  const classesWith = async (id2label) => {
    const adapter = copyOf(t, layout('lora-roberta'), {
      'adapter_config.json': { base_model_name_or_path: tinyModel('roberta') },
    });
    writeFileSync(
      join(adapter, 'config.json'),
      JSON.stringify({ ...readJson(tinyModel('roberta'), 'config.json'), id2label }),
    );
    return (await (await open(adapter)).openWeights()).classes;
  };
  t.deepEqual(await classesWith({ 0: 'a', 1: 'b', 2: 'c' }), ['a', 'b', 'c']);
  t.deepEqual(await classesWith({ 0: 'a', 1: 'b' }), ['LABEL_0', 'LABEL_1', 'LABEL_2']);
});

test('the prefixes of torch.compile and of distributed training are dropped', async (t) => {
  const tensors = (entries) => entries.map(([name, tensor]) => [`module.${name}`, tensor]);
  for (const model of [savedCase('models/compiled'), await alteredModel(t, { tensors })])
    t.deepEqual(await logitsOf(model), await logitsOf(TINY_BERT));
});

test('a Trainer’s checkpoint takes the tokenizer above it, or that of the model that it came from', async (t) => {
  const output = scratch(t);
  const [early, late] = ['checkpoint-500', 'checkpoint-1000'].map((name, position) => {
    const changes = { 'config.json': { _name_or_path: position === 0 ? TINY_BERT : null } };
    const folder = copyOf(
      t,
      TINY_BERT,
      { ...changes, 'tokenizer.json': null, 'tokenizer_config.json': null },
      join(output, name),
    );
    writeFileSync(join(folder, 'trainer_state.json'), '{}');
    return folder;
  });
  await t.throwsAsync(open(output), { name: 'UserError', message: /Name one, such as .*checkpoint-1000\./ });
  await t.throwsAsync(open(late), { name: 'UserError', message: /Save the model's own tokenizer beside it/ });
  t.deepEqual(await logitsOf(early), await logitsOf(TINY_BERT));
  for (const file of TOKENIZER) cpSync(join(TINY_BERT, file), join(output, file));
  t.deepEqual(await logitsOf(late), await logitsOf(TINY_BERT));
});

test('a sentence-transformers model has its own pooling and limit, which options overrule', async (t) => {
  const model = savedCase('models/sentence-model');
  const settingsOf = async (options) => {
    const { run } = await extract({ texts: [text], model, out: scratch(t), threads: 1, ...options });
    return readJson(run, 'run.json').stages.extract.settings;
  };
  t.like(await settingsOf(), { pooling: 'mean', maxTokens: 16 });
  t.like(await settingsOf({ pooling: 'cls', maxTokens: 40 }), { pooling: 'cls', maxTokens: 40 });
  const limited = { 'sentence_bert_config.json': { processing_kwargs: { text: { max_length: 8 } } } };
  t.like(await settingsOf({ model: copyOf(t, model, limited) }), { maxTokens: 8 });
  const withMode = (pooling_mode) => copyOf(t, model, { '1_Pooling/config.json': { pooling_mode } });
  t.like(await settingsOf({ model: withMode('lasttoken') }), { pooling: 'last' });
  await t.throwsAsync(settingsOf({ model: withMode('max') }), { message: /max pooling, which is not supported/ });
  const cased = {
    'sentence_bert_config.json': { do_lower_case: true },
    'tokenizer_config.json': { do_lower_case: false },
  };
  await t.throwsAsync(open(copyOf(t, model, cased)), { message: /do_lower_case/ });
});

test('OWNER/NAME@REVISION opens that commit, also from the cache, and leaves main alone', async (t) => {
  const hub = await mockHub(t);
  const first = hub.commit;
  hub.publish('d'.repeat(40), {
    'config.json': JSON.stringify({ ...readJson(TINY_BERT, 'config.json'), hidden_act: 'relu' }),
  });
  const revisionOf = async (model, env) => {
    const out = join(scratch(t), 'run');
    const { stderr } = await runCli(['extract', SAMPLE, '--sample', 2, '--model', model, '--out', out, '--quiet'], {
      env: { ...hub.env, ...env },
    });
    return stderr || readJson(out, 'run.json').stages.extract.settings.modelRevision;
  };
  const offline = { HF_HUB_OFFLINE: '1' };
  t.is(await revisionOf(`test/tiny@${first}`), first);
  t.is(await revisionOf('test/tiny@step1000'), hub.commit);
  t.is(await revisionOf('test/tiny@step1000', offline), hub.commit);
  t.regex(await revisionOf('test/tiny', offline), /not in the cache/);
  await t.throwsAsync(open('test/tiny@../../escape'), { message: /does not exist/ });
});

test('a long context is cut at 1,024 tokens unless more is asked for, and the run says so', async (t) => {
  const model = copyOf(t, tinyModel('qwen3'), { 'config.json': { max_position_embeddings: 32768 } });
  const notes = [];
  const options = {
    texts: ['star '.repeat(1100)],
    model,
    threads: 1,
    onProgress: ({ message }) => notes.push(message),
  };
  t.like(await extract({ ...options, out: scratch(t) }), { maxTokens: 1024, truncated: 1 });
  t.regex(notes.join('\n'), /to 1024 tokens\. That is the default for .* takes up to 32768/);
  t.like(await extract({ ...options, maxTokens: 1030, out: scratch(t) }), { maxTokens: 1030 });
});

test('a model that cannot fit is refused from its config alone', async (t) => {
  const sizes = { hidden_size: 2 ** 16, intermediate_size: 2 ** 18, num_hidden_layers: 500, vocab_size: 1000 };
  const model = copyOf(t, tinyModel('llama'), { 'config.json': sizes, 'model.safetensors': null });
  for (const command of [extract, predict])
    await t.throwsAsync(command({ texts: [text], model, out: join(scratch(t), 'out.csv') }), {
      name: 'UserError',
      message: /needs about [\d.]+ GB .* This machine has [\d.]+ GB\. Choose a smaller model/,
    });
  // Llama 2 has 6,738,415,616 parameters, of which its output layer has 32,000 × 4,096.
  const spec = llama.config.parse({});
  t.is(weightBytes(spec), 4 * (6_738_415_616 - 32_000 * 4096));
  t.notThrows(() => requireMemory({ name: 'm', spec }, 512, false, 32e9));
  t.throws(() => requireMemory({ name: 'm', spec }, 8192, false, 32e9), { message: /Lower --max-tokens/ });
  t.throws(() => requireMemory({ name: 'm', spec }, 8, true, 32e9), { message: /to train on/ });
});

test('the CPU is given only so many weights to copy, and a GPU all', (t) => {
  const weights = Object.fromEntries(['a', 'b', 'c'].map((name) => [name, { data: { byteLength: 150e6 } }]));
  t.deepEqual(Object.keys(holdWeights({ name: 'cpu' }, weights).variables), ['c']);
  t.deepEqual(holdWeights({ name: 'webgpu' }, weights, 1.3e9), { constants: weights, variables: {} });
  t.throws(() => holdWeights({ name: 'cuda' }, weights, 1.3e9), { message: /second copy .* 1\.4 GB\. .* 1\.3 GB/ });
});

test('a fine-tuned model’s settings keep their floats, since Python refuses 2 for 2.0', async (t) => {
  const out = join(scratch(t), 'model');
  await finetune({
    texts: SAMPLE,
    model: tinyModel('modernbert'),
    sample: 20,
    epochs: 1,
    maxTokens: 8,
    out,
    threads: 1,
  });
  t.regex(readFileSync(join(out, 'config.json'), 'utf8'), /"initializer_cutoff_factor": 2\.0,/);
});
