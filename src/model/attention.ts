/** Multi-head attention, which encoders and decoders share. */
import { tf } from '../engine/tfjs.js';

export interface AttentionInputs {
  /** [rows, width], with an equal number of rows from each text. */
  queries: tf.Tensor;
  /** [tokens, width] */
  keys: tf.Tensor;
  /** [tokens, width] */
  values: tf.Tensor;
  /** Added to the scores, [batch, heads, queries, length]: very negative where a query may not look. */
  mask: tf.Tensor;
}

/** Gives [rows, width]. */
export function attend(
  { queries, keys, values, mask }: AttentionInputs,
  batch: number,
  heads: number,
  dropout: (attention: tf.Tensor) => tf.Tensor = (attention) => attention,
): tf.Tensor {
  const width = keys.shape[1] as number;
  const headWidth = width / heads;
  // To [batch, heads, length or queries, headWidth].
  const perHead = (x: tf.Tensor): tf.Tensor => tf.transpose(tf.reshape(x, [batch, -1, heads, headWidth]), [0, 2, 1, 3]);
  const scores = tf.mul(tf.matMul(perHead(queries), perHead(keys), false, true), headWidth ** -0.5);
  const context = tf.matMul(dropout(tf.softmax(tf.add(scores, mask))), perHead(values));
  return tf.reshape(tf.transpose(context, [0, 2, 1, 3]), [-1, width]);
}

/** Takes `positions` [length] to [length, length]: 1 where the column comes after the row, and otherwise 0. */
export function comesLater(positions: tf.Tensor): tf.Tensor {
  const places = tf.cast(positions, 'float32');
  return tf.minimum(tf.relu(tf.sub(tf.reshape(places, [1, -1]), tf.reshape(places, [-1, 1]))), 1);
}
