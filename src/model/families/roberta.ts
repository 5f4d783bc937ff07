/** RoBERTa (Liu et al., 2019) is BERT with other position numbers and another head. */
import * as z from 'zod';
import type { Spec } from '../spec.js';
import { bertKeys, bertSpec } from './bert.js';
import { type Family, maskedHead, size } from './family.js';

export const robertaKeys = bertKeys.extend({
  vocab_size: size.default(50265),
  pad_token_id: z.int().nonnegative().default(1),
});

export function robertaSpec(keys: z.output<typeof robertaKeys>): Spec {
  const { max_position_embeddings: rows, pad_token_id: paddingId } = keys;
  const spec = bertSpec(keys);
  return {
    ...spec,
    positions: { limit: rows - paddingId - 1, learned: { rows, paddingId } },
    head: { ...spec.head, pooler: { activation: 'tanh', hasBias: true, origin: 'classifier' } },
    languageHead: maskedHead('gelu'),
    dropout: { ...spec.dropout, pooler: spec.dropout.classifier },
  };
}

export const roberta: Family = {
  type: 'roberta',
  architecture: 'Roberta',
  config: robertaKeys.transform(robertaSpec),
  prefix: 'roberta.',
  outputLayer: {
    names: ['lm_head.decoder'],
    isTied: true,
    bias: 'lm_head.bias',
    transform: { pooler: 'lm_head.dense', poolerNorm: 'lm_head.layer_norm' },
  },
  // The base model's own pooler is never trained or read: the classifier brings another.
  names: { pooler: 'classifier.dense', classifier: 'classifier.out_proj' },
  tokenizer: { name: 'RobertaTokenizer' },
};
