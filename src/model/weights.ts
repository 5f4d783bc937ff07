/** Matches the tensors of a safetensors file to those that the network needs. Nothing is ever left random. */
import { range } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import type { FloatTensor } from '../core/tensor.js';
import { indexSafetensors, readTensors } from '../io/safetensors.js';
import { declaresClassifier, headWidth, type ModelConfig } from './config.js';
import { bareName, familyName, isDecoder } from './families.js';

export interface Heads {
  hasPooler: boolean;
  /** Only a trained sequence classifier has label names. */
  classes: string[] | undefined;
}

export interface WeightsFile extends Heads {
  /** Reads the weights as float32, without a prefix. An encoder's have BERT's names. */
  load(): Promise<Record<string, FloatTensor>>;
}

function decoderShapes(config: ModelConfig): Map<string, number[]> {
  const { hidden_size: width, intermediate_size: inner } = config;
  const shapes = new Map([
    ['wte.weight', [config.vocab_size, width]],
    ['wpe.weight', [config.max_position_embeddings, width]],
  ]);
  const withBias = (name: string, ...shape: number[]): void => {
    shapes.set(`${name}.weight`, shape).set(`${name}.bias`, shape.slice(-1));
  };
  for (const index of range(config.num_hidden_layers)) {
    withBias(`h.${index}.ln_1`, width);
    withBias(`h.${index}.attn.c_attn`, width, 3 * width);
    withBias(`h.${index}.attn.c_proj`, width, width);
    withBias(`h.${index}.ln_2`, width);
    withBias(`h.${index}.mlp.c_fc`, width, inner);
    withBias(`h.${index}.mlp.c_proj`, inner, width);
  }
  withBias('ln_f', width);
  return shapes;
}

function lstmShapes({ bilstm, hidden_size }: ModelConfig): [string, number[]][] {
  if (!bilstm) return [];
  const { layers, width } = bilstm;
  return range(layers).flatMap((layer) =>
    [`l${layer}`, `l${layer}_reverse`].flatMap((place): [string, number[]][] => [
      [`lstm.weight_ih_${place}`, [4 * width, layer === 0 ? hidden_size : 2 * width]],
      [`lstm.weight_hh_${place}`, [4 * width, width]],
      [`lstm.bias_ih_${place}`, [4 * width]],
      [`lstm.bias_hh_${place}`, [4 * width]],
    ]),
  );
}

export function weightShapes(config: ModelConfig, { hasPooler, classes }: Heads): Map<string, number[]> {
  if (isDecoder(config.model_type)) return decoderShapes(config);
  const { hidden_size: width, intermediate_size: inner } = config;
  const shapes = new Map([
    ['embeddings.word_embeddings.weight', [config.vocab_size, width]],
    ['embeddings.position_embeddings.weight', [config.max_position_embeddings, width]],
  ]);
  if (config.model_type !== 'distilbert')
    shapes.set('embeddings.token_type_embeddings.weight', [config.type_vocab_size, width]);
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
  // Beside a BiLSTM nothing reads the pooler, but BERT's is pretrained, and Python expects it.
  if (hasPooler && (!config.bilstm || config.model_type === 'bert')) withBias('pooler.dense', width, width);
  for (const [name, shape] of lstmShapes(config)) shapes.set(name, shape);
  if (classes) withBias('classifier', classes.length, headWidth(config));
  return shapes;
}

function findHeads(config: ModelConfig, shapeOf: (name: string) => number[] | undefined): Heads {
  const has = (layer: string): boolean => Boolean(shapeOf(`${layer}.weight`) ?? shapeOf(`${layer}.bias`));
  // Token and multiple-choice models also call their last layer `classifier`, but it does not label whole texts.
  const classifiesTexts = declaresClassifier(config) ?? (has('classifier') && has('pooler.dense'));
  if (!classifiesTexts) return { hasPooler: has('pooler.dense'), classes: undefined };
  const classCount = shapeOf('classifier.weight')?.[0] ?? 2;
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

/** Checks every name and shape from the file's header, before any weight is read. */
export async function openWeights(path: string, config: ModelConfig): Promise<WeightsFile> {
  const type = config.model_type;
  const index = await indexSafetensors(path);
  const byBareName = new Map([...index.tensors.keys()].map((stored) => [bareName(type, stored), stored]));
  const storedName = (name: string): string => byBareName.get(familyName(type, name)) ?? familyName(type, name);
  const shapeOf = (name: string): number[] | undefined => index.tensors.get(storedName(name))?.shape;
  const declared = findHeads(config, shapeOf);
  const remedy = 'Save the whole model again with save_pretrained.';
  for (const [name, expected] of weightShapes(config, declared)) {
    const [shape, stored] = [shapeOf(name), storedName(name)];
    if (!shape) throw new UserError(`${path} lacks the tensor ${stored}. ${remedy}`);
    if (shape.join() !== expected.join()) {
      throw new UserError(`${path} has ${stored} as [${shape}], but config.json implies [${expected}]. ${remedy}`);
    }
  }
  const load = async (names: string[]): Promise<Record<string, FloatTensor>> => {
    const tensors = await readTensors(index, names.map(storedName));
    return Object.fromEntries(
      names.map((name) => {
        const { shape, data } = tensors[storedName(name)];
        return [name, { shape, data: data instanceof Float32Array ? data : new Float32Array(data) }];
      }),
    );
  };
  const isFresh = declared.classes && hasFreshClassifier(await load([CLASSIFIER_BIAS, ENCODER_BIAS]));
  // Only BERT's pooler is pretrained. The others' comes with the classifier, and is as random as that.
  const heads = isFresh ? { hasPooler: type === 'bert', classes: undefined } : declared;
  return { ...heads, load: () => load([...weightShapes(config, heads).keys()]) };
}
