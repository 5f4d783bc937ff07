/** ModernBERT (Warner et al., 2024) has rotary positions, gated blocks, and a window in most of them. */
import * as z from 'zod';
import { range } from '../../core/arrays.js';
import type { Spec } from '../spec.js';
import { unsupported } from '../unsupported.js';
import {
  activation,
  dropoutRate,
  epsilon,
  type Family,
  initialSpread,
  joinedAttention,
  layerTypes,
  maskedHead,
  plainAttention,
  size,
} from './family.js';
import { rotaryFrequencies, rotarySchema } from './rotary.js';

const keys = z.object({
  vocab_size: size.default(50368),
  hidden_size: size.default(768),
  num_hidden_layers: size.default(22),
  num_attention_heads: size.default(12),
  intermediate_size: size.default(1152),
  max_position_embeddings: size.default(8192),
  hidden_activation: activation('gelu'),
  norm_eps: epsilon.default(1e-5),
  norm_bias: z.boolean().default(false),
  attention_bias: z.boolean().default(false),
  mlp_bias: z.boolean().default(false),
  layer_types: layerTypes,
  global_attn_every_n_layers: size.default(3),
  local_attention: size.default(128),
  sliding_window: size.optional(),
  global_rope_theta: epsilon.default(160_000),
  local_rope_theta: epsilon.default(10_000),
  rope_parameters: z.object({ full_attention: rotarySchema, sliding_attention: rotarySchema }).nullish(),
  rope_scaling: unsupported("scaling ModernBERT's positions"),
  classifier_pooling: z.enum(['cls', 'mean']).default('cls'),
  classifier_activation: activation('gelu'),
  classifier_bias: z.boolean().default(false),
  embedding_dropout: dropoutRate.default(0),
  attention_dropout: dropoutRate.default(0),
  mlp_dropout: dropoutRate.default(0),
  classifier_dropout: dropoutRate.default(0),
  initializer_range: initialSpread,
});

function specOf(own: z.output<typeof keys>): Spec {
  const { hidden_size: width, num_hidden_layers: blocks, max_position_embeddings: limit } = own;
  const attention = plainAttention(width, own.num_attention_heads, false, own.attention_bias);
  const isLocal = range(blocks).map((block) =>
    own.layer_types ? own.layer_types[block] === 'sliding_attention' : block % own.global_attn_every_n_layers > 0,
  );
  const rotary = isLocal.map((local) =>
    rotaryFrequencies(own.rope_parameters?.[local ? 'sliding_attention' : 'full_attention'], {
      base: local ? own.local_rope_theta : own.global_rope_theta,
      width: attention.headWidth,
      limit,
    }),
  );
  const reach = own.sliding_window ?? Math.floor(own.local_attention / 2);
  return {
    vocabulary: own.vocab_size,
    segments: 0,
    width,
    blocks,
    norm: { kind: 'layer', epsilon: own.norm_eps, hasBias: own.norm_bias, place: 'before', onEmbeddings: true },
    positions: { limit, rotary },
    attention: { ...attention, reaches: isLocal.map((local) => (local ? reach : undefined)) },
    feedForward: {
      width: own.intermediate_size,
      activation: own.hidden_activation,
      hasBias: own.mlp_bias,
      isGated: true,
    },
    head: {
      reads: own.classifier_pooling === 'cls' ? 'first' : 'mean',
      pooler: {
        activation: own.classifier_activation,
        hasBias: own.classifier_bias,
        isNormalised: true,
        origin: 'pretraining',
      },
      hasBias: true,
    },
    languageHead: maskedHead(own.classifier_activation, own.classifier_bias),
    dropout: {
      embeddings: own.embedding_dropout,
      attention: own.attention_dropout,
      attentionOutput: own.attention_dropout,
      inner: own.mlp_dropout,
      classifier: own.classifier_dropout,
    },
    initialSpread: own.initializer_range,
  };
}

export const modernbert: Family = {
  type: 'modernbert',
  architecture: 'ModernBert',
  config: keys.transform(specOf),
  prefix: 'model.',
  outputLayer: { names: ['decoder'], isTied: true, transform: { pooler: 'head.dense', poolerNorm: 'head.norm' } },
  names: {
    tokens: 'embeddings.tok_embeddings',
    embeddingNorm: 'embeddings.norm',
    ...joinedAttention({ name: 'layers.#.attn.Wqkv' }),
    attentionOutput: 'layers.#.attn.Wo',
    attentionNorm: 'layers.#.attn_norm',
    expansion: { name: 'layers.#.mlp.Wi', share: { index: 0, count: 2 } },
    gated: { name: 'layers.#.mlp.Wi', share: { index: 1, count: 2 } },
    contraction: 'layers.#.mlp.Wo',
    feedForwardNorm: 'layers.#.mlp_norm',
    finalNorm: 'final_norm',
    pooler: 'head.dense',
    poolerNorm: 'head.norm',
  },
  tokenizer: { name: 'TokenizersBackend', isForced: true },
};
