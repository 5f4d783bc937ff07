/** GPT-2 (Radford et al., 2019). */
import * as z from 'zod';
import type { Spec } from '../spec.js';
import { activation, epsilon, type Family, initialSpread, joinedAttention, plainAttention, size } from './family.js';

const keys = z.object({
  // In Python, these names of BERT's overrule the family's own.
  hidden_size: size.optional(),
  num_hidden_layers: size.optional(),
  num_attention_heads: size.optional(),
  max_position_embeddings: size.optional(),
  vocab_size: size.default(50257),
  n_embd: size.default(768),
  n_layer: size.default(12),
  n_head: size.default(12),
  n_inner: size.nullish(),
  n_positions: size.default(1024),
  activation_function: activation('gelu_new'),
  layer_norm_epsilon: epsilon.default(1e-5),
  pad_token_id: z.int().nullish(),
  initializer_range: initialSpread,
  scale_attn_weights: z.literal(true).optional(),
  scale_attn_by_inverse_layer_idx: z.literal(false).optional(),
});

export const gpt2: Family = {
  type: 'gpt2',
  architecture: 'GPT2',
  config: keys.transform((own): Spec => {
    const [width, rows] = [own.hidden_size ?? own.n_embd, own.max_position_embeddings ?? own.n_positions];
    return {
      vocabulary: own.vocab_size,
      segments: 0,
      width,
      blocks: own.num_hidden_layers ?? own.n_layer,
      norm: { kind: 'layer', epsilon: own.layer_norm_epsilon, hasBias: true, place: 'before', onEmbeddings: false },
      positions: { limit: rows, learned: { rows } },
      attention: plainAttention(width, own.num_attention_heads ?? own.n_head, true),
      feedForward: { width: own.n_inner ?? 4 * width, activation: own.activation_function, hasBias: true },
      head: { reads: 'last', paddingId: own.pad_token_id, hasBias: false },
      dropout: {},
      initialSpread: own.initializer_range,
    };
  }),
  prefix: 'transformer.',
  outputLayer: { names: ['lm_head'], isTied: true },
  names: {
    tokens: 'wte',
    positions: 'wpe',
    ...joinedAttention({ name: 'h.#.attn.c_attn', isTransposed: true }),
    attentionOutput: { name: 'h.#.attn.c_proj', isTransposed: true },
    attentionNorm: 'h.#.ln_1',
    expansion: { name: 'h.#.mlp.c_fc', isTransposed: true },
    contraction: { name: 'h.#.mlp.c_proj', isTransposed: true },
    feedForwardNorm: 'h.#.ln_2',
    finalNorm: 'ln_f',
    classifier: 'score',
  },
  tokenizer: { name: 'GPT2Tokenizer' },
};
