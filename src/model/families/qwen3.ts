/** Qwen3 (Yang et al., 2025) drops Qwen2's biases, and normalises each head's queries and keys. */
import type { Spec } from '../spec.js';
import { type Family, size } from './family.js';
import { llama } from './llama.js';
import { qwenKeys, qwenSpec } from './qwen2.js';

export const qwen3: Family = {
  ...llama,
  type: 'qwen3',
  architecture: 'Qwen3',
  config: qwenKeys.extend({ head_dim: size.default(128) }).transform((own): Spec => {
    const spec = qwenSpec(own);
    return { ...spec, norm: { ...spec.norm, onHeads: true } };
  }),
  names: { ...llama.names, queryNorm: 'layers.#.self_attn.q_norm', keyNorm: 'layers.#.self_attn.k_norm' },
  tokenizer: { name: 'Qwen2Tokenizer' },
};
