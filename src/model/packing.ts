/**
 * Moves rows between a padded batch, [batch × length, width], and its real tokens alone, [real, width]. Each way is one
 * lookup, and so is its gradient, where a lookup's own would be a slow scatter.
 */
import type { Tensors } from '../engine/computation.js';
import { tf } from '../engine/tfjs.js';

function lookedUp(x: tf.Tensor, rows: tf.Tensor, gradient: (dy: tf.Tensor) => tf.Tensor): tf.Tensor {
  return tf.customGrad((input) => ({ value: tf.gather(input as tf.Tensor, rows), gradFunc: gradient }))(x);
}

export function withoutPadding(x: tf.Tensor, { realRows, realPlaces, padding }: Tensors): tf.Tensor {
  return lookedUp(x, realRows, (dy) =>
    tf.mul(tf.gather(dy, tf.reshape(realPlaces, [-1])), tf.reshape(tf.exp(padding), [-1, 1])),
  );
}

/** No result depends on the padding's rows, so their gradient is zero and can be left out. */
export function withPadding(x: tf.Tensor, { realRows, realPlaces }: Tensors): tf.Tensor {
  return lookedUp(x, tf.reshape(realPlaces, [-1]), (dy) => tf.gather(dy, realRows));
}
