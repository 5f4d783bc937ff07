/**
 * BERT (Devlin et al., 2019) in TensorFlow.js, with Hugging Face's weight names.
 * Axes: batch (texts), length (tokens in a padded text), tokens (batch × length), width, heads, headWidth.
 */
import type { Tensors } from '../engine/computation.js';
import { gelu, geluTanh, layerNorm, linear } from '../engine/ops.js';
import { tf } from '../engine/tfjs.js';
import type { BertConfig } from './config.js';

const ACTIVATIONS: Record<BertConfig['hidden_act'], (x: tf.Tensor) => tf.Tensor> = {
  gelu,
  gelu_new: geluTanh,
  gelu_pytorch_tanh: geluTanh,
  relu: tf.relu,
};

export type DropoutKind = 'hidden' | 'attention' | 'classifier';
export type Dropout = (x: tf.Tensor, kind: DropoutKind) => tf.Tensor;

/** How many times one pass through the classifier calls its dropout. */
export function dropoutSites(config: BertConfig): number {
  return 3 * config.num_hidden_layers + 2;
}

export class Bert {
  constructor(
    private readonly config: BertConfig,
    private readonly weights: Tensors,
    private readonly dropout: Dropout = (x) => x,
  ) {}

  /** From `ids` [batch, length] and `positions` [length] to [tokens, width]. Every token is in segment 0. */
  embed(ids: tf.Tensor, positions: tf.Tensor): tf.Tensor {
    const lookUp = (table: string, rows: tf.Tensor): tf.Tensor =>
      tf.gather(this.weights[`embeddings.${table}_embeddings.weight`], rows);
    const typed = tf.add(lookUp('word', ids), lookUp('token_type', tf.tensor1d([0], 'int32'))); // [batch, length, width]
    const placed = tf.add(typed, lookUp('position', positions));
    return this.dropout(
      this.normalise('embeddings.LayerNorm', tf.reshape(placed, [-1, this.config.hidden_size])),
      'hidden',
    );
  }

  /**
   * One block's new values for `queries`: all of `states` [tokens, width], or an equal number of rows from each text.
   * `padding` [batch, length] is 0 at a token and very negative beyond the text's end.
   */
  block(index: number, states: tf.Tensor, padding: tf.Tensor, queries: tf.Tensor = states): tf.Tensor {
    const name = `encoder.layer.${index}`;
    // An eager backend would otherwise hold every block's intermediate values to the end.
    return tf.tidy(() => {
      const context = this.attend(`${name}.attention.self`, queries, states, padding);
      const attended = this.addAndNormalise(`${name}.attention.output`, context, queries);
      const expanded = ACTIVATIONS[this.config.hidden_act](this.dense(`${name}.intermediate.dense`, attended));
      return this.addAndNormalise(`${name}.output`, expanded, attended);
    });
  }

  /** The pooler: from the last [CLS] state to the vector that a classifier reads, both [batch, width]. */
  head(cls: tf.Tensor): tf.Tensor {
    return tf.tanh(this.dense('pooler.dense', cls));
  }

  /** [batch, classes] */
  logits(head: tf.Tensor): tf.Tensor {
    return this.dense('classifier', this.dropout(head, 'classifier'));
  }

  /** Runs the blocks from `first` on, and gives [CLS], [batch, width]. The last block computes nothing else. */
  lastCls(first: number, input: tf.Tensor, padding: tf.Tensor, clsRows: tf.Tensor): tf.Tensor {
    const last = this.config.num_hidden_layers - 1;
    let states = input;
    for (let index = first; index < last; index++) states = this.block(index, states, padding);
    return this.block(last, states, padding, tf.gather(states, clsRows));
  }

  /** The whole network on a batch from `padBatch`. */
  classify({ ids, positions, padding, clsRows }: Tensors): { head: tf.Tensor; logits: tf.Tensor } {
    const head = this.head(this.lastCls(0, this.embed(ids, positions), padding, clsRows));
    return { head, logits: this.logits(head) };
  }

  private attend(name: string, queries: tf.Tensor, states: tf.Tensor, padding: tf.Tensor): tf.Tensor {
    const { hidden_size: width, num_attention_heads: heads } = this.config;
    const [batch, length] = padding.shape;
    const headWidth = width / heads;
    const perHead = (part: string, x: tf.Tensor): tf.Tensor => {
      const split = tf.reshape(this.dense(`${name}.${part}`, x), [batch, -1, heads, headWidth]);
      return tf.transpose(split, [0, 2, 1, 3]); // [batch, heads, length or queries, headWidth]
    };
    const products = tf.matMul(perHead('query', queries), perHead('key', states), false, true);
    const scores = tf.mul(products, headWidth ** -0.5); // [batch, heads, queries, length]
    const attention = tf.softmax(tf.add(scores, tf.reshape(padding, [batch, 1, 1, length])));
    const context = tf.matMul(this.dropout(attention, 'attention'), perHead('value', states)); // [batch, heads, queries, headWidth]
    return tf.reshape(tf.transpose(context, [0, 2, 1, 3]), [-1, width]);
  }

  private addAndNormalise(name: string, x: tf.Tensor, residual: tf.Tensor): tf.Tensor {
    return this.normalise(
      `${name}.LayerNorm`,
      tf.add(this.dropout(this.dense(`${name}.dense`, x), 'hidden'), residual),
    );
  }

  private dense(name: string, x: tf.Tensor): tf.Tensor {
    return linear(x, this.weights[`${name}.weight`], this.weights[`${name}.bias`]);
  }

  private normalise(name: string, x: tf.Tensor): tf.Tensor {
    return layerNorm(x, this.weights[`${name}.weight`], this.weights[`${name}.bias`], this.config.layer_norm_eps);
  }
}
