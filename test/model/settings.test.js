// Every key of a checkpoint's small files that changes what Python computes is obeyed, or refused by name.
import { cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { openDevice } from '../../dist/engine/device.js';
import { wordsOf } from '../../dist/explain/segments.js';
import { createExtractor } from '../../dist/extract/extractor.js';
import { openCheckpoint } from '../../dist/model/checkpoint.js';
import { tinyModel } from '../support/families.js';
import { fixture, readJson, scratch } from '../support/files.js';
import { assertClose } from '../support/numbers.js';

const { texts, cases } = fixture('checkpoints.json');
const [CONFIG, SETTINGS, FILE] = ['config.json', 'tokenizer_config.json', 'tokenizer.json'];
const GENERAL = { tokenizer_class: 'TokenizersBackend' };

/** `make_checkpoints.py` says how a change is written. */
function openChanged(t, family, change) {
  const folder = scratch(t);
  cpSync(tinyModel(family), folder, { recursive: true });
  for (const [name, values] of Object.entries(change)) {
    const path = join(folder, name);
    const document = existsSync(path) ? readJson(path) : {};
    for (const [key, value] of Object.entries(values ?? {})) {
      const [last, outer] = key.split('.').reverse();
      (outer ? document[outer] : document)[last] = value === 'absent' ? undefined : value;
    }
    if (values) writeFileSync(path, JSON.stringify(document));
    else rmSync(path);
  }
  return openCheckpoint(folder, () => {});
}

for (const { family, name, change, ids, maskId, lastState } of cases) {
  test(`${family}: ${name}, as in Python`, async (t) => {
    const { spec, tokenizer, tokenLimit, openWeights } = await openChanged(t, family, change);
    const found = texts.map((text) => tokenizer.tokenize(text, Math.min(tokenLimit, 64)));
    t.deepEqual(
      found.map((own) => [...own.ids]),
      ids,
    );
    if (maskId !== null) {
      t.is(tokenizer.maskId, maskId);
      for (const [row, text] of texts.entries())
        t.deepEqual(
          wordsOf(text, found[row].parts[0], tokenizer).flatMap(({ tokens }) => ids[row].slice(...tokens)),
          ids[row].slice(...found[row].parts[0]),
        );
    }
    if (!lastState) return;
    const extractor = await createExtractor(await openDevice('cpu', 1), spec, await openWeights(), 'last');
    const states = await extractor.run(found.slice(-1)).finally(extractor.dispose);
    assertClose(t, states[`0${spec.blocks}`].data, lastState, 5e-5);
  });
}

const TWICE = [{ Sequence: { id: 'A', type_id: 0 } }, { Sequence: { id: 'A', type_id: 0 } }];

/** The family, the file, its key, a value that is refused, and any other change. */
const REFUSED = [
  ['bert', CONFIG, 'tokenizer_class', 'BertJapaneseTokenizer', { [SETTINGS]: null }],
  ['distilbert', CONFIG, 'tokenizer_class', 'BertJapaneseTokenizer', { [SETTINGS]: null }],
  ['gpt2', CONFIG, 'tokenizer_class', 'T5Tokenizer', { [SETTINGS]: null }],
  ['bert', CONFIG, 'auto_map', { AutoModel: 'own.Model' }],
  ['gpt2', CONFIG, 'quantization_config', { bits: 4 }],
  ['distilbert', CONFIG, 'pruned_heads', { 0: [1] }],
  ['bert', CONFIG, 'per_layer_config', { 0: { hidden_act: 'relu' } }],
  ['bert', CONFIG, 'configuration_files', ['config.4.0.0.json']],
  ['bert', CONFIG, 'transformers_weights', 'other.safetensors'],
  ['roberta', CONFIG, 'is_causal', true],
  ['gpt2', CONFIG, 'is_causal', false],
  ['bert', SETTINGS, 'tokenizer_class', 'BertJapaneseTokenizer'],
  ['gpt2', SETTINGS, 'tokenizer_class', 'constructor'],
  ['bert', SETTINGS, 'auto_map', { AutoTokenizer: ['own.Tokenizer', null] }],
  ['bert', SETTINGS, 'init_inputs', ['vocab.txt', false]],
  ['bert', SETTINGS, 'fast_tokenizer_files', ['tokenizer.4.0.0.json']],
  ['bert', SETTINGS, 'truncation_side', 'middle'],
  ['bert', SETTINGS, 'cls_token', '<start>'],
  ['bert', SETTINGS, 'unk_token', '<unknown>'],
  ['llama', CONFIG, 'rope_parameters', { rope_type: 'yarn', factor: 4 }],
  ['qwen2', CONFIG, 'rope_scaling', { type: 'longrope' }],
  ['llama', CONFIG, 'partial_rotary_factor', 0.5],
  ['llama', CONFIG, 'num_key_value_heads', 3],
  ['llama', CONFIG, 'original_max_position_embeddings', 16],
  ['gpt_neox', CONFIG, 'head_dim', 4],
  ['mistral', CONFIG, 'layer_types', ['full_attention']],
  ['gemma3_text', CONFIG, 'use_bidirectional_attention', true],
  ['gemma3_text', CONFIG, 'rope_parameters', { full_attention: { rope_type: 'yarn' } }],
  ['modernbert', CONFIG, 'hidden_activation', 'mish'],
  ['bert', FILE, 'normalizer.type', 'Unheard', { [SETTINGS]: GENERAL }],
  ['bert', FILE, 'pre_tokenizer.type', 'UnicodeScripts', { [SETTINGS]: GENERAL }],
  ['llama', FILE, 'pre_tokenizer', { type: 'Split', pattern: { Regex: '(' }, behavior: 'Isolated' }],
  ['llama', FILE, 'post_processor.single', TWICE],
  ['llama', FILE, 'model.dropout', 0.1],
  ['llama', FILE, 'model.continuing_subword_prefix', '##'],
];

test('what is not obeyed is refused in one line that names the key', async (t) => {
  for (const [family, file, key, value, more] of REFUSED) {
    const opening = openChanged(t, family, { [file]: { [key]: value }, ...more });
    await t.throwsAsync(opening, { name: 'UserError', message: new RegExp(`^.*"${key}[."].*$`) }, `${family} ${key}`);
  }
});
