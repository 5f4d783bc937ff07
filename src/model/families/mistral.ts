/** Mistral (Jiang et al., 2023) is Llama with a window. */
import { unsupported } from '../unsupported.js';
import { type Family, size } from './family.js';
import { llama, llamaKeys, llamaSpec } from './llama.js';

const keys = llamaKeys.extend({
  intermediate_size: size.default(14336),
  num_key_value_heads: size.nullable().default(8),
  max_position_embeddings: size.default(131_072),
  sliding_window: size.nullable().default(4096),
  layer_types: unsupported('a window in only some blocks of a Mistral'),
});

export const mistral: Family = {
  ...llama,
  type: 'mistral',
  architecture: 'Mistral',
  config: keys.transform(({ sliding_window: window, ...own }) =>
    llamaSpec(
      { ...own, attention_bias: false, mlp_bias: false },
      { reaches: window ? new Array(own.num_hidden_layers).fill(window - 1) : undefined },
    ),
  ),
  tokenizer: { name: 'TokenizersBackend', isForced: true },
};
