/** Qwen2 (Yang et al., 2024) is Llama with biases on queries, keys and values, and may have a window in its later blocks. */
import * as z from 'zod';
import { range } from '../../core/arrays.js';
import type { AttentionSpec, Spec } from '../spec.js';
import { type Family, layerTypes, size } from './family.js';
import { llama, llamaKeys, llamaSpec } from './llama.js';

export const qwenKeys = llamaKeys.extend({
  vocab_size: size.default(151_936),
  intermediate_size: size.default(22016),
  num_key_value_heads: size.nullable().default(32),
  max_position_embeddings: size.default(32768),
  use_sliding_window: z.boolean().default(false),
  sliding_window: size.nullable().default(4096),
  max_window_layers: z.int().default(28),
  layer_types: layerTypes,
});

export function qwenSpec(own: z.output<typeof qwenKeys>, attention?: Partial<AttentionSpec>): Spec {
  const reach = own.use_sliding_window && own.sliding_window ? own.sliding_window - 1 : undefined;
  const hasWindow = (block: number): boolean =>
    own.layer_types ? own.layer_types[block] === 'sliding_attention' : block >= own.max_window_layers;
  const reaches = range(own.num_hidden_layers).map((block) => (hasWindow(block) ? reach : undefined));
  return llamaSpec({ ...own, mlp_bias: false }, { reaches, ...attention });
}

export const qwen2: Family = {
  ...llama,
  type: 'qwen2',
  architecture: 'Qwen2',
  config: qwenKeys.transform((own) => qwenSpec(own, { hasInputBias: true, hasOutputBias: false })),
  tokenizer: { name: 'Qwen2Tokenizer', isForced: true },
};
