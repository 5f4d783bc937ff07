/** MPNet (Song et al., 2020) is RoBERTa without segments, and with a bias on attention by distance. */
import * as z from 'zod';
import type { Spec } from '../spec.js';
import { bertKeys } from './bert.js';
import { type Family, size } from './family.js';
import { roberta, robertaSpec } from './roberta.js';

const keys = bertKeys.extend({
  vocab_size: size.default(30527),
  // Python uses 32 buckets, however many are stored.
  relative_attention_num_buckets: z.int().min(32).default(32),
});

export const mpnet: Family = {
  type: 'mpnet',
  architecture: 'MPNet',
  config: keys.transform((own): Spec => {
    const spec = robertaSpec({ ...own, pad_token_id: 1, classifier_dropout: null });
    return { ...spec, segments: 0, positions: { ...spec.positions, buckets: own.relative_attention_num_buckets } };
  }),
  prefix: 'mpnet.',
  outputLayer: roberta.outputLayer,
  names: {
    ...roberta.names,
    query: 'encoder.layer.#.attention.attn.q',
    key: 'encoder.layer.#.attention.attn.k',
    value: 'encoder.layer.#.attention.attn.v',
    attentionOutput: 'encoder.layer.#.attention.attn.o',
    attentionNorm: 'encoder.layer.#.attention.LayerNorm',
  },
  tokenizer: { name: 'MPNetTokenizer' },
};
