/** Gemma 2 (Gemma Team, 2024) is Llama with norms on what each half adds, a window in every other block, and capped scores. */
import * as z from 'zod';
import { range } from '../../core/arrays.js';
import type { Spec } from '../spec.js';
import { unsupported } from '../unsupported.js';
import { activation, type Family, layerTypes, size } from './family.js';
import { llama, llamaKeys, llamaSpec } from './llama.js';

export const scoreCap = z.number().positive().nullable();

export const gemmaKeys = llamaKeys.omit({ hidden_act: true, mlp_bias: true }).extend({
  vocab_size: size.default(256_000),
  hidden_size: size.default(2304),
  num_hidden_layers: size.default(26),
  num_attention_heads: size.default(8),
  num_key_value_heads: size.default(4),
  head_dim: size.default(256),
  intermediate_size: size.default(9216),
  max_position_embeddings: size.default(8192),
  hidden_activation: activation('gelu_pytorch_tanh'),
  pad_token_id: z.int().nullable().default(0),
  query_pre_attn_scalar: z.number().positive().default(256),
  sliding_window: size.default(4096),
  layer_types: layerTypes,
  attn_logit_softcapping: scoreCap.default(50),
  final_logit_softcapping: scoreCap.default(30),
  use_bidirectional_attention: unsupported('a Gemma that reads both ways'),
});

/** Unless the config lists the blocks' types, the last of each `period` blocks has no window. */
export function gemmaSpec(own: z.output<typeof gemmaKeys>, period: number): Spec {
  const hasWindow = (block: number): boolean =>
    own.layer_types ? own.layer_types[block] === 'sliding_attention' : (block + 1) % period > 0;
  const spec = llamaSpec(
    { ...own, hidden_act: own.hidden_activation, mlp_bias: false },
    {
      reaches: range(own.num_hidden_layers).map((block) => (hasWindow(block) ? own.sliding_window - 1 : undefined)),
      scale: own.query_pre_attn_scalar ** -0.5,
      cap: own.attn_logit_softcapping ?? undefined,
    },
  );
  return {
    ...spec,
    embeddingScale: Math.sqrt(spec.width),
    norm: { ...spec.norm, onOutputs: true, isGainFromZero: true },
    languageHead: { cap: own.final_logit_softcapping ?? undefined },
  };
}

export const gemma2: Family = {
  ...llama,
  type: 'gemma2',
  architecture: 'Gemma2',
  config: gemmaKeys.transform((own) => gemmaSpec(own, 2)),
  outputLayer: { ...llama.outputLayer, isTied: true },
  names: {
    ...llama.names,
    attentionOutputNorm: 'layers.#.post_attention_layernorm',
    feedForwardNorm: 'layers.#.pre_feedforward_layernorm',
    feedForwardOutputNorm: 'layers.#.post_feedforward_layernorm',
  },
  tokenizer: { name: 'GemmaTokenizer' },
};
