/** Matches the tensors of a safetensors file to those that BERT needs. Nothing is ever left random. */
import { range } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import type { FloatTensor } from '../core/tensor.js';
import { indexSafetensors, readTensors, type SafetensorsIndex } from '../io/safetensors.js';
import { type BertConfig, declaresClassifier } from './config.js';

/** What follows the last block. */
export interface Heads {
  hasPooler: boolean;
  /** The label names of a trained sequence classifier. */
  classes: string[] | undefined;
}

export interface WeightsFile extends Heads {
  /** Reads the weights as float32, by Hugging Face's current names without the `bert.` prefix. */
  load(): Promise<Record<string, FloatTensor>>;
}

function currentName(stored: string): string {
  return stored
    .replace(/^bert\./, '')
    .replace(/\.gamma$/, '.weight')
    .replace(/\.beta$/, '.bias');
}

export function weightShapes(config: BertConfig, { hasPooler, classes }: Heads): Map<string, number[]> {
  const { hidden_size: width, intermediate_size: inner } = config;
  const shapes = new Map([
    ['embeddings.word_embeddings.weight', [config.vocab_size, width]],
    ['embeddings.position_embeddings.weight', [config.max_position_embeddings, width]],
    ['embeddings.token_type_embeddings.weight', [config.type_vocab_size, width]],
  ]);
  const withBias = (name: string, ...shape: number[]): void => {
    shapes.set(`${name}.weight`, shape).set(`${name}.bias`, [shape[0]]);
  };
  withBias('embeddings.LayerNorm', width);
  for (const index of range(config.num_hidden_layers)) {
    const block = `encoder.layer.${index}`;
    for (const part of ['self.query', 'self.key', 'self.value', 'output.dense']) {
      withBias(`${block}.attention.${part}`, width, width);
    }
    withBias(`${block}.attention.output.LayerNorm`, width);
    withBias(`${block}.intermediate.dense`, inner, width);
    withBias(`${block}.output.dense`, width, inner);
    withBias(`${block}.output.LayerNorm`, width);
  }
  if (hasPooler) withBias('pooler.dense', width, width);
  if (classes) withBias('classifier', classes.length, width);
  return shapes;
}

function findHeads(config: BertConfig, shapes: Map<string, number[]>): Heads {
  const has = (prefix: string): boolean => [...shapes.keys()].some((name) => name.startsWith(prefix));
  // Token and multiple-choice models also call their last layer `classifier`, but it does not label whole texts.
  const classifiesTexts = declaresClassifier(config) ?? (has('classifier.') && has('pooler.'));
  if (!classifiesTexts) return { hasPooler: has('pooler.'), classes: undefined };
  const classCount = shapes.get('classifier.weight')?.[0] ?? 2;
  return { hasPooler: true, classes: range(classCount).map((index) => config.id2label?.[index] ?? `LABEL_${index}`) };
}

const CLASSIFIER_BIAS = 'classifier.bias';
const ENCODER_BIAS = 'embeddings.LayerNorm.bias';

/** Biases start at exactly zero, and any training moves them. */
export function isUntouched({ data }: FloatTensor): boolean {
  return data.every((bias) => bias === 0);
}

/** Python puts a random classifier on a pretrained encoder, and will save it before any training. */
function hasFreshClassifier(biases: Record<string, FloatTensor>): boolean {
  return isUntouched(biases[CLASSIFIER_BIAS]) && !isUntouched(biases[ENCODER_BIAS]);
}

async function loadAsFloat32(index: SafetensorsIndex, storedNames: string[]): Promise<Record<string, FloatTensor>> {
  const tensors = Object.entries(await readTensors(index, storedNames));
  return Object.fromEntries(
    tensors.map(([stored, { shape, data }]) => [
      currentName(stored),
      { shape, data: data instanceof Float32Array ? data : new Float32Array(data) },
    ]),
  );
}

/** Checks every name and shape from the file's header, before any weight is read. */
export async function openWeights(path: string, config: BertConfig): Promise<WeightsFile> {
  const index = await indexSafetensors(path);
  const shapes = new Map([...index.tensors].map(([stored, { shape }]) => [currentName(stored), shape]));
  const declared = findHeads(config, shapes);
  const remedy = 'Save the whole model again with save_pretrained.';
  for (const [name, expected] of weightShapes(config, declared)) {
    const shape = shapes.get(name);
    if (!shape) throw new UserError(`${path} lacks the tensor ${name}. ${remedy}`);
    if (shape.join() !== expected.join()) {
      throw new UserError(`${path} has ${name} as [${shape}], but config.json implies [${expected}]. ${remedy}`);
    }
  }
  const load = (names: Pick<Set<string>, 'has'>): Promise<Record<string, FloatTensor>> =>
    loadAsFloat32(
      index,
      [...index.tensors.keys()].filter((stored) => names.has(currentName(stored))),
    );
  const isFresh = declared.classes && hasFreshClassifier(await load(new Set([CLASSIFIER_BIAS, ENCODER_BIAS])));
  const heads = isFresh ? { ...declared, classes: undefined } : declared;
  return { ...heads, load: () => load(weightShapes(config, heads)) };
}
