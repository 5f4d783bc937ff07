/** BERT (Devlin et al., 2019). */
import * as z from 'zod';
import type { Spec } from '../spec.js';
import { unsupported } from '../unsupported.js';
import {
  activation,
  dropoutRate,
  epsilon,
  type Family,
  initialSpread,
  maskedHead,
  plainAttention,
  size,
} from './family.js';

export const bertKeys = z.object({
  vocab_size: size.default(30522),
  hidden_size: size.default(768),
  num_hidden_layers: size.default(12),
  num_attention_heads: size.default(12),
  intermediate_size: size.default(3072),
  max_position_embeddings: size.default(512),
  type_vocab_size: size.default(2),
  layer_norm_eps: epsilon.default(1e-12),
  hidden_dropout_prob: dropoutRate.default(0.1),
  attention_probs_dropout_prob: dropoutRate.default(0.1),
  classifier_dropout: dropoutRate.nullish(),
  initializer_range: initialSpread,
  hidden_act: activation('gelu'),
  position_embedding_type: z.literal('absolute').optional(),
  is_decoder: unsupported('an encoder that is used as a decoder'),
});

export function bertSpec(keys: z.output<typeof bertKeys>): Spec {
  const { hidden_size: width, max_position_embeddings: rows, hidden_dropout_prob: rate } = keys;
  return {
    vocabulary: keys.vocab_size,
    segments: keys.type_vocab_size,
    width,
    blocks: keys.num_hidden_layers,
    norm: { kind: 'layer', epsilon: keys.layer_norm_eps, hasBias: true, place: 'after', onEmbeddings: true },
    positions: { limit: rows, learned: { rows } },
    attention: plainAttention(width, keys.num_attention_heads, false),
    feedForward: { width: keys.intermediate_size, activation: keys.hidden_act, hasBias: true },
    head: { reads: 'first', pooler: { activation: 'tanh', hasBias: true, origin: 'base' }, hasBias: true },
    languageHead: maskedHead(keys.hidden_act),
    dropout: {
      embeddings: rate,
      attention: keys.attention_probs_dropout_prob,
      attentionOutput: rate,
      output: rate,
      classifier: keys.classifier_dropout ?? rate,
    },
    initialSpread: keys.initializer_range,
  };
}

export const bert: Family = {
  type: 'bert',
  architecture: 'Bert',
  config: bertKeys.transform(bertSpec),
  prefix: 'bert.',
  outputLayer: {
    names: ['cls.predictions.decoder'],
    isTied: true,
    bias: 'cls.predictions.bias',
    transform: { pooler: 'cls.predictions.transform.dense', poolerNorm: 'cls.predictions.transform.LayerNorm' },
  },
  names: {},
  tokenizer: { name: 'BertTokenizer' },
};
