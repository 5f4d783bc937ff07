/** The weights that a `Spec` calls for, with their names, shapes and roles. */
import { range } from '../core/arrays.js';
import { layerNames, type Site } from '../core/layers.js';
import { classifierWidth, type Spec } from './spec.js';

/** Our name for each part, with # for its block. They are BERT's where it has the part, and unfinished training stores them. */
export const PART_NAMES = {
  tokens: 'embeddings.word_embeddings',
  positions: 'embeddings.position_embeddings',
  segments: 'embeddings.token_type_embeddings',
  embeddingNorm: 'embeddings.LayerNorm',
  bucketBias: 'encoder.relative_attention_bias',
  query: 'encoder.layer.#.attention.self.query',
  key: 'encoder.layer.#.attention.self.key',
  value: 'encoder.layer.#.attention.self.value',
  queryNorm: 'encoder.layer.#.attention.self.query_norm',
  keyNorm: 'encoder.layer.#.attention.self.key_norm',
  attentionOutput: 'encoder.layer.#.attention.output.dense',
  attentionNorm: 'encoder.layer.#.attention.output.LayerNorm',
  attentionOutputNorm: 'encoder.layer.#.attention.output.norm',
  expansion: 'encoder.layer.#.intermediate.dense',
  /** This multiplies the activated expansion. */
  gated: 'encoder.layer.#.intermediate.gated',
  contraction: 'encoder.layer.#.output.dense',
  feedForwardNorm: 'encoder.layer.#.output.LayerNorm',
  feedForwardOutputNorm: 'encoder.layer.#.output.norm',
  finalNorm: 'encoder.LayerNorm',
  pooler: 'pooler.dense',
  poolerNorm: 'pooler.LayerNorm',
  lstm: 'lstm',
  classifier: 'classifier',
};
export type NetworkPart = keyof typeof PART_NAMES;

/** A language model's whole output matrix has this name, and its runs of rows have a number after it. */
export const VOCABULARY = 'vocabulary';

export interface Weight {
  name: string;
  part: NetworkPart;
  /** The end of the name, such as `weight` or `bias`. */
  ending: string;
  shape: number[];
  /** Rows of a `table` are looked up, and a `gain` scales a norm's output. */
  kind: 'table' | 'matrix' | 'gain' | 'bias';
  /** The block that it belongs to: -1 for the embeddings, and the number of blocks for what follows them. */
  depth: number;
}

/** What a checkpoint has on top of its blocks. */
export interface Heads {
  hasPooler: boolean;
  /** Only a trained sequence classifier has label names. */
  classes: string[] | undefined;
}

export function weightName(part: NetworkPart, ending: string, block = 0): string {
  return `${PART_NAMES[part].replace('#', String(block))}.${ending}`;
}

/** Whether a run shows the vector that a classifier would read as a layer. */
export function hasHeadLayer({ head: { pooler } }: Spec, { hasPooler, classes }: Heads): boolean {
  return hasPooler && (classes !== undefined || pooler?.origin === 'base');
}

/** The embeddings and the head are no part of a block. */
export function layersAt(site: Site | undefined, spec: Spec, heads: Heads): string[] {
  const isResidual = (site ?? 'residual') === 'residual';
  return layerNames(spec.blocks + 1, isResidual && hasHeadLayer(spec, heads)).slice(isResidual ? 0 : 1);
}

/** The first block needs no norm of its own straight after that of the embeddings. */
export function hasAttentionNorm({ norm }: Spec, block: number): boolean {
  return block > 0 || norm.place === 'after' || !norm.onEmbeddings;
}

export function weightsOf(spec: Spec, { hasPooler, classes }: Heads): Weight[] {
  const { width, norm, positions, attention, feedForward, head, bilstm } = spec;
  const weights: Weight[] = [];
  let depth = -1;
  const add = (part: NetworkPart, kind: Weight['kind'], shape: number[], ending = 'weight'): void => {
    weights.push({ name: weightName(part, ending, depth), part, ending, shape, kind, depth });
  };
  const dense = (part: NetworkPart, rows: number, columns: number, hasBias: boolean): void => {
    add(part, 'matrix', [rows, columns]);
    if (hasBias) add(part, 'bias', [rows], 'bias');
  };
  const normOf = (part: NetworkPart, size = width): void => {
    add(part, 'gain', [size]);
    if (norm.hasBias) add(part, 'bias', [size], 'bias');
  };

  add('tokens', 'table', [spec.vocabulary, width]);
  if (positions.learned) add('positions', 'table', [positions.learned.rows, width]);
  if (spec.segments > 0) add('segments', 'table', [spec.segments, width]);
  if (norm.onEmbeddings) normOf('embeddingNorm');
  if (positions.buckets) add('bucketBias', 'table', [positions.buckets, attention.heads]);

  const [queries, keys] = [attention.heads, attention.keyHeads].map((heads) => heads * attention.headWidth);
  for (depth = 0; depth < spec.blocks; depth++) {
    dense('query', queries, width, attention.hasInputBias);
    dense('key', keys, width, attention.hasInputBias);
    dense('value', keys, width, attention.hasInputBias);
    if (norm.onHeads) for (const part of ['queryNorm', 'keyNorm'] as const) normOf(part, attention.headWidth);
    dense('attentionOutput', width, queries, attention.hasOutputBias);
    if (hasAttentionNorm(spec, depth)) normOf('attentionNorm');
    dense('expansion', feedForward.width, width, feedForward.hasBias);
    if (feedForward.isGated) dense('gated', feedForward.width, width, feedForward.hasBias);
    dense('contraction', width, feedForward.width, feedForward.hasBias);
    normOf('feedForwardNorm');
    if (norm.onOutputs) for (const part of ['attentionOutputNorm', 'feedForwardOutputNorm'] as const) normOf(part);
  }

  if (norm.place === 'before') normOf('finalNorm');
  // Beside a BiLSTM nothing reads the pooler, but Python expects one that is part of the base model.
  if (hasPooler && head.pooler && (!bilstm || head.pooler.origin === 'base')) {
    dense('pooler', width, width, head.pooler.hasBias);
    if (head.pooler.isNormalised) normOf('poolerNorm');
  }
  for (const layer of range(bilstm?.layers ?? 0)) {
    const own = bilstm?.width as number;
    for (const place of [`l${layer}`, `l${layer}_reverse`]) {
      add('lstm', 'matrix', [4 * own, layer === 0 ? width : 2 * own], `weight_ih_${place}`);
      add('lstm', 'matrix', [4 * own, own], `weight_hh_${place}`);
      for (const side of ['ih', 'hh']) add('lstm', 'bias', [4 * own], `bias_${side}_${place}`);
    }
  }
  if (classes) dense('classifier', classes.length, classifierWidth(spec), head.hasBias);
  return weights;
}
