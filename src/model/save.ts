/** Writes a classifier as a folder that Hugging Face's `from_pretrained` loads. */
import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import type { FloatTensor } from '../core/tensor.js';
import { readJson, toJson, writeAtomically } from '../io/files.js';
import { writeSafetensors } from '../io/safetensors.js';
import { type Checkpoint, SEEN_TEXTS } from './checkpoint.js';
import type { BiLstmConfig } from './config.js';
import { FAMILIES, type ModelType, savedName } from './families.js';

export const TOKENIZER_FILES = ['tokenizer.json', 'vocab.txt', 'added_tokens.json', 'special_tokens_map.json'];

export interface ClassifierToSave {
  classes: string[];
  maxTokens: number;
  bilstm: BiLstmConfig | undefined;
  weights: Record<string, FloatTensor>;
  /** Fingerprints of the texts that it has learnt from. */
  seen: ReadonlySet<string>;
}

/** The base model's settings and tokenizer. They are read before training, so that its end needs no hub. */
export interface Inheritance {
  type: ModelType;
  config: Record<string, unknown>;
  tokenizerConfig: Record<string, unknown>;
  files: Map<string, Buffer>;
}

export async function readInheritance(base: Checkpoint): Promise<Inheritance> {
  const settingsIn = async (file: string): Promise<Record<string, unknown>> => {
    const path = await base.find(file);
    return path ? readJson(path, z.record(z.string(), z.unknown()), 'Save the model again.') : {};
  };
  const files = new Map<string, Buffer>();
  for (const file of TOKENIZER_FILES) {
    const path = await base.find(file);
    if (path) files.set(file, await readFile(path));
  }
  return {
    type: base.config.model_type,
    config: await settingsIn('config.json'),
    tokenizerConfig: await settingsIn('tokenizer_config.json'),
    files,
  };
}

export async function saveClassifier(
  pathOf: (name: string) => string,
  base: Inheritance,
  { classes, maxTokens, bilstm, weights, seen }: ClassifierToSave,
): Promise<void> {
  const { _name_or_path, _num_labels, num_labels, torch_dtype, finetuning_task, ...config } = base.config;
  const { name_or_path, ...tokenizerConfig } = base.tokenizerConfig;
  const documents = {
    'config.json': {
      ...config,
      model_type: base.type,
      architectures: [FAMILIES[base.type][bilstm ? 'architecture' : 'classifierArchitecture']],
      bilstm,
      problem_type: 'single_label_classification',
      dtype: 'float32',
      id2label: Object.fromEntries(classes.entries()),
      label2id: Object.fromEntries(classes.map((name, label) => [name, label])),
    },
    'tokenizer_config.json': { ...tokenizerConfig, model_max_length: maxTokens },
    [SEEN_TEXTS]: [...seen].sort(),
  };
  for (const [file, document] of Object.entries(documents)) await writeAtomically(pathOf(file), toJson(document));
  for (const [file, contents] of base.files) await writeAtomically(pathOf(file), contents);
  const stored = Object.entries(weights).map(([name, tensor]) => [savedName(base.type, name), tensor]);
  await writeSafetensors(pathOf('model.safetensors'), Object.fromEntries(stored));
}
