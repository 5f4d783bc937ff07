/** Building blocks of networks. Each is defined in plain TensorFlow.js, and traced as one ONNX node where it can be. */
import { tf } from './tfjs.js';

function fused(
  kernel: string,
  inputs: tf.NamedTensorMap,
  attributes: tf.NamedAttrMap,
  plain: () => tf.Tensor,
): tf.Tensor {
  // Gradients follow the plain definition.
  const canFuse = tf.getKernel(kernel, tf.getBackend()) && !tf.engine().isTapeOn();
  return canFuse ? (tf.engine().runKernel(kernel, inputs, attributes) as tf.Tensor) : plain();
}

/** [rows, in] to [rows, out], with `weight` in PyTorch's layout, [out, in]. */
export function linear(x: tf.Tensor, weight: tf.Tensor, bias: tf.Tensor): tf.Tensor {
  return fused('Linear', { x, weight, bias }, {}, () => tf.add(tf.matMul(x, weight, false, true), bias));
}

/** Normalises the last axis. */
export function layerNorm(x: tf.Tensor, weight: tf.Tensor, bias: tf.Tensor, epsilon: number): tf.Tensor {
  return fused('LayerNorm', { x, weight, bias }, { epsilon }, () => {
    const centred = tf.sub(x, tf.mean(x, -1, true));
    const deviation = tf.sqrt(tf.add(tf.mean(tf.square(centred), -1, true), epsilon));
    return tf.add(tf.mul(tf.div(centred, deviation), weight), bias);
  });
}

export function gelu(x: tf.Tensor): tf.Tensor {
  return fused('Gelu', { x }, {}, () => tf.mul(tf.mul(x, 0.5), tf.add(tf.erf(tf.mul(x, Math.SQRT1_2)), 1)));
}

/** GELU's approximation by tanh, which some checkpoints were trained with. */
export function geluTanh(x: tf.Tensor): tf.Tensor {
  const cubic = tf.add(x, tf.mul(tf.mul(tf.square(x), x), 0.044715));
  return tf.mul(tf.mul(x, 0.5), tf.add(tf.tanh(tf.mul(cubic, Math.sqrt(2 / Math.PI))), 1));
}
