/** Everything that decides what a transformer computes. Each file in `families/` makes one from its `config.json`. */
import { HEAD } from '../core/layers.js';

export type Activation = 'gelu' | 'geluTanh' | 'relu' | 'silu' | 'tanh';

export interface NormSpec {
  kind: 'layer' | 'rms';
  epsilon: number;
  hasBias: boolean;
  /** A norm comes `after` each residual sum, or else `before` each half of a block and once more at the end. */
  place: 'before' | 'after';
  /** The last layer's states are then those before the norm at the end, which only the head applies. */
  isFinalInHead?: boolean;
  /** Where norms come before, this one stands in for the first block's. */
  onEmbeddings: boolean;
  /** This normalises each head's queries and keys. */
  onHeads?: boolean;
  /** This normalises what each half of a block adds. */
  onOutputs?: boolean;
  /** The stored gains are each one less than they act. */
  isGainFromZero?: boolean;
}

export interface PositionSpec {
  /** The longest text that the model takes. */
  limit: number;
  /** With a `paddingId`, positions count on from that id and pass over any such token, as RoBERTa's do. */
  learned?: { rows: number; paddingId?: number };
  /** For each block, the angle by which each pair of a head's coordinates turns from one token to the next. */
  rotary?: number[][];
  /** Attention scores get a learned bias, by this many classes of distance. */
  buckets?: number;
}

export interface AttentionSpec {
  heads: number;
  /** Where there are fewer of these, neighbouring heads share their keys and values. */
  keyHeads: number;
  headWidth: number;
  /** Each token of a decoder sees only those before it, so it has no [CLS] and no [MASK]. */
  isCausal: boolean;
  /** For each block, the greatest distance that a token sees, if it is limited. */
  reaches?: (number | undefined)[];
  /** Scores are multiplied by this, or else divided by the root of a head's width. */
  scale?: number;
  /** Scores are squashed to lie within this of zero. */
  cap?: number;
  hasInputBias: boolean;
  hasOutputBias: boolean;
}

export interface FeedForwardSpec {
  width: number;
  activation: Activation;
  hasBias: boolean;
  isGated?: boolean;
  /** In parallel, it reads the block's input and not the attention's output. */
  isParallel?: boolean;
}

export interface PoolerSpec {
  activation: Activation;
  hasBias: boolean;
  isNormalised?: boolean;
  /** It is a part of the `base` model, or is left over from `pretraining`, or comes only with a `classifier`. */
  origin: 'base' | 'pretraining' | 'classifier';
}

/** A head of our own, in place of the pooler. It is unrolled for `steps` tokens. */
export interface BiLstmSpec {
  layers: number;
  width: number;
  steps: number;
}

export interface HeadSpec {
  reads: 'first' | 'mean' | 'last' | 'mask';
  /** A head that reads the last token passes over this one. */
  paddingId?: number | null;
  pooler?: PoolerSpec;
  hasBias: boolean;
  /** Logits are squashed to lie within this of zero. */
  cap?: number;
  /** The classes of a language model are words, whose rows may be those of the token embeddings. */
  words?: { isTied: boolean };
}

export const BLOCK_DROPOUTS = ['attention', 'attentionOutput', 'inner', 'output'] as const;
export type DropoutSite = (typeof BLOCK_DROPOUTS)[number] | 'embeddings' | 'pooler' | 'classifier';

export interface Spec {
  vocabulary: number;
  /** The number of segment embeddings, which may be 0. */
  segments: number;
  width: number;
  /** The token embeddings are multiplied by this. */
  embeddingScale?: number;
  blocks: number;
  norm: NormSpec;
  positions: PositionSpec;
  attention: AttentionSpec;
  feedForward: FeedForwardSpec;
  head: HeadSpec;
  /** What the language model has around its output matrix. */
  languageHead?: Pick<HeadSpec, 'pooler' | 'cap'>;
  bilstm?: BiLstmSpec;
  /** The rate at each site that has dropout. */
  dropout: Partial<Record<DropoutSite, number>>;
  /** The standard deviation of new weights. */
  initialSpread: number;
}

export function isDecoder({ attention }: Spec): boolean {
  return attention.isCausal;
}

/** Counts the dense layers' operations in a forward pass. The last block needs only its keys and values. */
export function operationsPerToken({ width, blocks, attention, feedForward }: Spec): number {
  const [queries, keys] = [attention.heads, attention.keyHeads].map((heads) => heads * attention.headWidth);
  const inner = (feedForward.isGated ? 3 : 2) * feedForward.width;
  return 2 * ((blocks - 1) * (2 * queries + 2 * keys + inner) + 2 * keys) * width;
}

export function mostTokens({ positions, bilstm }: Spec): number {
  return Math.min(positions.limit, bilstm?.steps ?? Infinity);
}

/** The width of the vector that the classifier reads. */
export function classifierWidth({ bilstm, width }: Spec): number {
  return bilstm ? 2 * bilstm.width : width;
}

/** Whether the head reads a single token, so that the last block need compute no other. */
export function readsOneToken({ head, bilstm }: Spec): boolean {
  return !bilstm && head.reads !== 'mean';
}

/** Whether all that comes after a layer reads only one vector of each text. */
export function isOneVector(layer: string, spec: Spec): boolean {
  return layer === HEAD || (Number(layer) === spec.blocks && readsOneToken(spec));
}
