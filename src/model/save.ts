/** Writes a classifier as a folder that Hugging Face's `from_pretrained` loads. */
import { readFile } from 'node:fs/promises';
import type { FloatTensor } from '../core/tensor.js';
import { toJson, writeAtomically } from '../io/files.js';
import { writeSafetensors } from '../io/safetensors.js';
import { type Checkpoint, SEEN_TEXTS } from './checkpoint.js';
import type { Family } from './families/family.js';
import { storedTensors } from './files/layout.js';
import { weightsOf } from './parts.js';
import type { Spec } from './spec.js';

export const TOKENIZER_FILES = ['tokenizer.json', 'vocab.txt', 'added_tokens.json', 'special_tokens_map.json'];

export interface ClassifierToSave {
  classes: string[];
  maxTokens: number;
  spec: Spec;
  weights: Record<string, FloatTensor>;
  /** Fingerprints of the texts that it has learnt from. */
  seen: ReadonlySet<string>;
}

/** The base model's settings and tokenizer. They are read before training, so that its end needs no hub. */
export interface Inheritance {
  family: Family;
  config: Record<string, unknown>;
  tokenizerConfig: Record<string, unknown>;
  files: Map<string, Buffer>;
}

/** JavaScript would write 2.0 as 2, which Python refuses where it expects a float. So such numbers travel as marked strings. */
function parseKeepingFloats(json: string): Record<string, unknown> {
  return JSON.parse(
    json.replace(/"(?:[^"\\]|\\.)*"|(-?\d+[.eE][\d.eE+-]*)/g, (token, float) => (float ? `"\\u0000${float}"` : token)),
  );
}

function withFloatsRestored(json: string): string {
  return json.replace(/"\\u0000([\d.eE+-]+)"/g, '$1');
}

export async function readInheritance(base: Checkpoint): Promise<Inheritance> {
  const settingsIn = async (file: string): Promise<Record<string, unknown>> => {
    const path = await base.find(file);
    return path ? parseKeepingFloats(new TextDecoder().decode(await readFile(path))) : {};
  };
  const files = new Map<string, Buffer>();
  for (const file of TOKENIZER_FILES) {
    const path = await base.find(file);
    if (path) files.set(file, await readFile(path));
  }
  return {
    family: base.family,
    config: await settingsIn('config.json'),
    tokenizerConfig: await settingsIn('tokenizer_config.json'),
    files,
  };
}

/** Names the files that `saveClassifier` writes. */
export function classifierFiles({ files }: Inheritance): string[] {
  return ['config.json', 'tokenizer_config.json', SEEN_TEXTS, ...files.keys(), 'model.safetensors'];
}

export async function saveClassifier(
  pathOf: (name: string) => string,
  base: Inheritance,
  { classes, maxTokens, spec, weights, seen }: ClassifierToSave,
): Promise<void> {
  const { _name_or_path, _num_labels, num_labels, torch_dtype, finetuning_task, transformers_weights, ...config } =
    base.config;
  const { name_or_path, ...tokenizerConfig } = base.tokenizerConfig;
  const documents = {
    'config.json': {
      ...config,
      model_type: base.family.type,
      architectures: [base.family.architecture + (spec.bilstm ? 'Model' : 'ForSequenceClassification')],
      bilstm: spec.bilstm,
      problem_type: 'single_label_classification',
      dtype: 'float32',
      id2label: Object.fromEntries(classes.entries()),
      label2id: Object.fromEntries(classes.map((name, label) => [name, label])),
    },
    'tokenizer_config.json': { ...tokenizerConfig, model_max_length: maxTokens },
    [SEEN_TEXTS]: [...seen].sort(),
  };
  for (const [file, document] of Object.entries(documents))
    await writeAtomically(pathOf(file), withFloatsRestored(toJson(document)));
  for (const [file, contents] of base.files) await writeAtomically(pathOf(file), contents);
  const stored = storedTensors(base.family, spec, weightsOf(spec, { hasPooler: true, classes }), weights);
  await writeSafetensors(pathOf('model.safetensors'), stored);
}
