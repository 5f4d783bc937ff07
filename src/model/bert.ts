/**
 * BERT (Devlin et al., 2019) in TensorFlow.js, with Hugging Face's weight names. RoBERTa and DistilBERT differ from it
 * only in their embeddings, their heads and where they drop out.
 * Axes: batch (texts), length (tokens in a padded text), tokens (batch × length), width, heads, headWidth.
 */
import type { Tensors } from '../engine/computation.js';
import { gelu, geluTanh, layerNorm, linear } from '../engine/ops.js';
import { tf } from '../engine/tfjs.js';
import { attend, comesLater } from './attention.js';
import { finalStates } from './bilstm.js';
import type { ModelConfig } from './config.js';

export const ACTIVATIONS: Record<ModelConfig['hidden_act'], (x: tf.Tensor) => tf.Tensor> = {
  gelu,
  gelu_new: geluTanh,
  gelu_pytorch_tanh: geluTanh,
  relu: tf.relu,
};

export type DropoutKind = 'hidden' | 'attention' | 'classifier';
export type Dropout = (x: tf.Tensor, kind: DropoutKind) => tf.Tensor;

/** Bounds how often one pass through the classifier calls its dropout. */
export function dropoutSites(config: ModelConfig): number {
  return 3 * config.num_hidden_layers + 3;
}

export class Bert {
  constructor(
    private readonly config: ModelConfig,
    private readonly weights: Tensors,
    private readonly dropout: Dropout = (x) => x,
  ) {}

  /** Takes `ids` [batch, length] and `positions` [length] to [tokens, width]. Every token is in segment 0. */
  embed(ids: tf.Tensor, positions: tf.Tensor): tf.Tensor {
    const lookUp = (table: string, rows: tf.Tensor): tf.Tensor =>
      tf.gather(this.weights[`embeddings.${table}_embeddings.weight`], rows);
    const { model_type } = this.config;
    const words = lookUp('word', ids); // [batch, length, width]
    const typed = model_type === 'distilbert' ? words : tf.add(words, lookUp('token_type', tf.tensor1d([0], 'int32')));
    const places = model_type === 'roberta' ? this.robertaPositions(ids, positions) : positions;
    const placed = tf.add(typed, lookUp('position', places));
    return this.dropout(
      this.normalise('embeddings.LayerNorm', tf.reshape(placed, [-1, this.config.hidden_size])),
      'hidden',
    );
  }

  /**
   * Computes one block's new values for `queries`: all of `states` [tokens, width], or an equal number of rows from
   * each text. `padding` [batch, length] is 0 at a token and very negative beyond the text's end.
   */
  block(index: number, states: tf.Tensor, padding: tf.Tensor, queries: tf.Tensor = states): tf.Tensor {
    const name = `encoder.layer.${index}`;
    // An eager backend would otherwise hold every block's intermediate values to the end.
    return tf.tidy(() => {
      const context = this.attend(`${name}.attention.self`, queries, states, padding);
      const projected = this.dense(`${name}.attention.output.dense`, context);
      const kept = this.config.model_type === 'distilbert' ? projected : this.dropout(projected, 'hidden');
      const attended = this.normalise(`${name}.attention.output.LayerNorm`, tf.add(kept, queries));
      const expanded = ACTIVATIONS[this.config.hidden_act](this.dense(`${name}.intermediate.dense`, attended));
      const narrowed = this.dropout(this.dense(`${name}.output.dense`, expanded), 'hidden');
      return this.normalise(`${name}.output.LayerNorm`, tf.add(narrowed, attended));
    });
  }

  /** The pooler takes the last [CLS] state to the vector that a classifier reads, both [batch, width]. */
  head(cls: tf.Tensor): tf.Tensor {
    const { model_type } = this.config;
    const projected = this.dense('pooler.dense', model_type === 'roberta' ? this.dropout(cls, 'classifier') : cls);
    return model_type === 'distilbert' ? tf.relu(projected) : tf.tanh(projected);
  }

  /** [batch, classes] */
  logits(head: tf.Tensor): tf.Tensor {
    return this.dense('classifier', this.dropout(head, 'classifier'));
  }

  /** Computes the vector that the classifier reads, from all the last block's states, [tokens, width]. */
  headOfTokens(states: tf.Tensor, batch: Tensors): tf.Tensor {
    const { bilstm } = this.config;
    return bilstm
      ? tf.relu(finalStates(bilstm, this.weights, states, batch))
      : this.head(tf.gather(states, batch.clsRows));
  }

  blocks(first: number, end: number, input: tf.Tensor, padding: tf.Tensor): tf.Tensor {
    let states = input;
    for (let index = first; index < end; index++) states = this.block(index, states, padding);
    return states;
  }

  /** Runs the blocks from `first` on, and gives [CLS], [batch, width]. The last block computes nothing else. */
  lastCls(first: number, input: tf.Tensor, { padding, clsRows }: Tensors): tf.Tensor {
    const last = this.config.num_hidden_layers - 1;
    const states = this.blocks(first, last, input, padding);
    return this.block(last, states, padding, tf.gather(states, clsRows));
  }

  /** Runs the blocks from `first` on, and then the head. */
  headFrom(first: number, input: tf.Tensor, batch: Tensors): tf.Tensor {
    const { bilstm, num_hidden_layers } = this.config;
    if (!bilstm) return this.head(this.lastCls(first, input, batch));
    return this.headOfTokens(this.blocks(first, num_hidden_layers, input, batch.padding), batch);
  }

  /** Runs the whole network on a batch from `padBatch`. */
  classify(batch: Tensors): { head: tf.Tensor; logits: tf.Tensor } {
    const head = this.headFrom(0, this.embed(batch.ids, batch.positions), batch);
    return { head, logits: this.logits(head) };
  }

  /** [batch, length]. RoBERTa counts on from its padding token's id, and passes over a literal "<pad>" in a text. */
  private robertaPositions(ids: tf.Tensor, positions: tf.Tensor): tf.Tensor {
    const padId = Number(this.config.pad_token_id);
    const isCounted = tf.minimum(tf.square(tf.sub(tf.cast(ids, 'float32'), padId)), 1);
    const countedBefore = tf.matMul(isCounted, comesLater(positions));
    return tf.cast(tf.add(tf.mul(tf.add(countedBefore, 1), isCounted), padId), 'int32');
  }

  private attend(name: string, queries: tf.Tensor, states: tf.Tensor, padding: tf.Tensor): tf.Tensor {
    const [batch, length] = padding.shape;
    const inputs = {
      queries: this.dense(`${name}.query`, queries),
      keys: this.dense(`${name}.key`, states),
      values: this.dense(`${name}.value`, states),
      mask: tf.reshape(padding, [batch, 1, 1, length]),
    };
    return attend(inputs, batch, this.config.num_attention_heads, (shares) => this.dropout(shares, 'attention'));
  }

  private dense(name: string, x: tf.Tensor): tf.Tensor {
    return linear(x, this.weights[`${name}.weight`], this.weights[`${name}.bias`]);
  }

  private normalise(name: string, x: tf.Tensor): tf.Tensor {
    return layerNorm(x, this.weights[`${name}.weight`], this.weights[`${name}.bias`], this.config.layer_norm_eps);
  }
}
