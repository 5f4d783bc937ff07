/** DistilBERT (Sanh et al., 2019) is BERT without segments, under other names. */
import type { Spec } from '../spec.js';
import { bertKeys, bertSpec } from './bert.js';
import { activation, dropoutRate, type Family, size } from './family.js';

const keys = bertKeys.extend({
  // In Python, these names of BERT's overrule the family's own.
  hidden_size: size.optional(),
  num_hidden_layers: size.optional(),
  num_attention_heads: size.optional(),
  dim: size.default(768),
  n_layers: size.default(6),
  n_heads: size.default(12),
  hidden_dim: size.default(3072),
  activation: activation('gelu'),
  dropout: dropoutRate.default(0.1),
  attention_dropout: dropoutRate.default(0.1),
  seq_classif_dropout: dropoutRate.default(0.2),
});

export const distilbert: Family = {
  type: 'distilbert',
  architecture: 'DistilBert',
  config: keys.transform(
    (own): Spec => ({
      ...bertSpec({
        ...own,
        hidden_size: own.hidden_size ?? own.dim,
        num_hidden_layers: own.num_hidden_layers ?? own.n_layers,
        num_attention_heads: own.num_attention_heads ?? own.n_heads,
        intermediate_size: own.hidden_dim,
        hidden_act: own.activation,
        layer_norm_eps: 1e-12,
      }),
      segments: 0,
      head: { reads: 'first', pooler: { activation: 'relu', hasBias: true, origin: 'classifier' }, hasBias: true },
      dropout: {
        embeddings: own.dropout,
        attention: own.attention_dropout,
        output: own.dropout,
        classifier: own.seq_classif_dropout,
      },
    }),
  ),
  prefix: 'distilbert.',
  outputLayer: {
    names: ['vocab_projector'],
    isTied: true,
    transform: { pooler: 'vocab_transform', poolerNorm: 'vocab_layer_norm' },
  },
  names: {
    query: 'transformer.layer.#.attention.q_lin',
    key: 'transformer.layer.#.attention.k_lin',
    value: 'transformer.layer.#.attention.v_lin',
    attentionOutput: 'transformer.layer.#.attention.out_lin',
    attentionNorm: 'transformer.layer.#.sa_layer_norm',
    expansion: 'transformer.layer.#.ffn.lin1',
    contraction: 'transformer.layer.#.ffn.lin2',
    feedForwardNorm: 'transformer.layer.#.output_layer_norm',
    pooler: 'pre_classifier',
  },
  tokenizer: { name: 'DistilBertTokenizer' },
};
