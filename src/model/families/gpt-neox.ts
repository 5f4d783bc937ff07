/** GPT-NeoX (Black et al., 2022), as in Pythia, turns a part of each head, and runs a block's halves side by side. */

import * as z from 'zod';
import type { Spec } from '../spec.js';
import { unsupported } from '../unsupported.js';
import { activation, epsilon, type Family, initialSpread, joinedAttention, plainAttention, size } from './family.js';
import { rotaryFrequencies, rotarySchema } from './rotary.js';

const keys = z.object({
  vocab_size: size.default(50432),
  hidden_size: size.default(6144),
  num_hidden_layers: size.default(44),
  num_attention_heads: size.default(64),
  intermediate_size: size.default(24576),
  max_position_embeddings: size.default(2048),
  hidden_act: activation('gelu'),
  layer_norm_eps: epsilon.default(1e-5),
  use_parallel_residual: z.boolean().default(true),
  attention_bias: z.boolean().default(true),
  rotary_emb_base: epsilon.default(10_000),
  rotary_pct: z.number().min(0).max(1).default(0.25),
  rope_scaling: rotarySchema,
  rope_parameters: rotarySchema,
  original_max_position_embeddings: unsupported('a first context outside the rotary settings'),
  head_dim: unsupported('a head width of its own in this family'),
  pad_token_id: z.int().nullish(),
  initializer_range: initialSpread,
});

export const gptNeox: Family = {
  type: 'gpt_neox',
  architecture: 'GPTNeoX',
  config: keys.transform((own): Spec => {
    const { hidden_size: width, num_hidden_layers: blocks, max_position_embeddings: limit } = own;
    const attention = plainAttention(width, own.num_attention_heads, true, own.attention_bias);
    const rotary = own.rope_scaling ?? own.rope_parameters;
    const turned = Math.floor(attention.headWidth * (rotary?.partial_rotary_factor ?? own.rotary_pct));
    const frequencies = rotaryFrequencies(rotary, { base: own.rotary_emb_base, width: turned, limit });
    return {
      vocabulary: own.vocab_size,
      segments: 0,
      width,
      blocks,
      norm: { kind: 'layer', epsilon: own.layer_norm_eps, hasBias: true, place: 'before', onEmbeddings: false },
      positions: { limit, rotary: new Array(blocks).fill(frequencies) },
      attention,
      feedForward: {
        width: own.intermediate_size,
        activation: own.hidden_act,
        hasBias: true,
        isParallel: own.use_parallel_residual,
      },
      head: { reads: 'last', paddingId: own.pad_token_id, hasBias: false },
      dropout: {},
      initialSpread: own.initializer_range,
    };
  }),
  prefix: 'gpt_neox.',
  outputLayer: { names: ['embed_out', 'lm_head'], isTied: false },
  names: {
    tokens: 'embed_in',
    ...joinedAttention({ name: 'layers.#.attention.query_key_value' }, true),
    attentionOutput: 'layers.#.attention.dense',
    attentionNorm: 'layers.#.input_layernorm',
    expansion: 'layers.#.mlp.dense_h_to_4h',
    contraction: 'layers.#.mlp.dense_4h_to_h',
    feedForwardNorm: 'layers.#.post_attention_layernorm',
    finalNorm: 'final_layer_norm',
    classifier: 'score',
  },
  tokenizer: { name: 'GPTNeoXTokenizer' },
};
