/** Llama (Touvron et al., 2023), as in Llama 3 and SmolLM2, has RMSNorm, rotary positions, shared keys and gated blocks. */

import * as z from 'zod';
import type { AttentionSpec, Spec } from '../spec.js';
import { unsupported } from '../unsupported.js';
import { activation, epsilon, type Family, initialSpread, plainAttention, size } from './family.js';
import { rotaryFrequencies, rotarySchema } from './rotary.js';

const wholeHeads = rotarySchema.refine(
  (rotary) => (rotary?.partial_rotary_factor ?? 1) === 1,
  'turning a part of each head is not supported in this family',
);

export const llamaKeys = z.object({
  vocab_size: size.default(32000),
  hidden_size: size.default(4096),
  num_hidden_layers: size.default(32),
  num_attention_heads: size.default(32),
  num_key_value_heads: size.nullish(),
  head_dim: size.nullish(),
  intermediate_size: size.default(11008),
  max_position_embeddings: size.default(2048),
  hidden_act: activation('silu'),
  rms_norm_eps: epsilon.default(1e-6),
  attention_bias: z.boolean().default(false),
  mlp_bias: z.boolean().default(false),
  rope_theta: epsilon.default(10_000),
  rope_scaling: wholeHeads,
  rope_parameters: wholeHeads,
  partial_rotary_factor: z.literal(1).nullish(),
  original_max_position_embeddings: unsupported('a first context outside the rotary settings'),
  pad_token_id: z.int().nullish(),
  initializer_range: initialSpread,
});

export function llamaSpec(own: z.output<typeof llamaKeys>, attention: Partial<AttentionSpec> = {}): Spec {
  const {
    hidden_size: width,
    num_hidden_layers: blocks,
    num_attention_heads: heads,
    max_position_embeddings: limit,
  } = own;
  const headWidth = own.head_dim ?? width / heads;
  const frequencies = rotaryFrequencies(own.rope_scaling ?? own.rope_parameters, {
    base: own.rope_theta,
    width: headWidth,
    limit,
  });
  return {
    vocabulary: own.vocab_size,
    segments: 0,
    width,
    blocks,
    norm: { kind: 'rms', epsilon: own.rms_norm_eps, hasBias: false, place: 'before', onEmbeddings: false },
    positions: { limit, rotary: new Array(blocks).fill(frequencies) },
    attention: {
      ...plainAttention(width, heads, true, own.attention_bias),
      keyHeads: own.num_key_value_heads ?? heads,
      headWidth,
      ...attention,
    },
    feedForward: { width: own.intermediate_size, activation: own.hidden_act, hasBias: own.mlp_bias, isGated: true },
    head: { reads: 'last', paddingId: own.pad_token_id, hasBias: false },
    dropout: {},
    initialSpread: own.initializer_range,
  };
}

export const llama: Family = {
  type: 'llama',
  architecture: 'Llama',
  config: llamaKeys.transform((own) => llamaSpec(own)),
  prefix: 'model.',
  outputLayer: { names: ['lm_head'], isTied: false },
  names: {
    tokens: 'embed_tokens',
    query: 'layers.#.self_attn.q_proj',
    key: 'layers.#.self_attn.k_proj',
    value: 'layers.#.self_attn.v_proj',
    attentionOutput: 'layers.#.self_attn.o_proj',
    attentionNorm: 'layers.#.input_layernorm',
    expansion: 'layers.#.mlp.gate_proj',
    gated: 'layers.#.mlp.up_proj',
    contraction: 'layers.#.mlp.down_proj',
    feedForwardNorm: 'layers.#.post_attention_layernorm',
    finalNorm: 'norm',
    classifier: 'score',
  },
  tokenizer: { name: 'TokenizersBackend' },
};
