/**
 * Building blocks of networks. Each is defined in plain TensorFlow.js. Where the backend has it as one kernel, that
 * is used instead, with the derivative that stands beside it.
 */
import { tf } from './tfjs.js';

function fused(
  kernel: string,
  inputs: tf.NamedTensorMap,
  attributes: tf.NamedAttrMap,
  plain: () => tf.Tensor,
): tf.Tensor {
  return tf.getKernel(kernel, tf.getBackend())
    ? (tf.engine().runKernel(kernel, inputs, attributes) as tf.Tensor)
    : plain();
}

/** Takes [rows, in] to [rows, out], with `weight` in PyTorch's layout, [out, in]. */
export function linear(x: tf.Tensor, weight: tf.Tensor, bias?: tf.Tensor): tf.Tensor {
  if (!bias) return tf.matMul(x, weight, false, true);
  return fused('Linear', { x, weight, bias }, {}, () => tf.add(tf.matMul(x, weight, false, true), bias));
}

tf.registerGradient({
  kernelName: 'Linear',
  inputsToSave: ['x', 'weight'],
  gradFunc: (dy, [x, weight]) => ({
    x: () => tf.matMul(dy as tf.Tensor, weight),
    weight: () => tf.matMul(dy as tf.Tensor, x, true, false),
    bias: () => tf.sum(dy as tf.Tensor, 0),
  }),
});

function rowMean(x: tf.Tensor): tf.Tensor {
  return tf.mean(x, -1, true);
}

function standardise(x: tf.Tensor, epsilon: number): { standard: tf.Tensor; deviation: tf.Tensor } {
  const centred = tf.sub(x, rowMean(x));
  const deviation = tf.sqrt(tf.add(rowMean(tf.square(centred)), epsilon));
  return { standard: tf.div(centred, deviation), deviation };
}

/** Normalises each row of [rows, width]. */
export function layerNorm(x: tf.Tensor, weight: tf.Tensor, shift: tf.Tensor | undefined, epsilon: number): tf.Tensor {
  const bias = shift ?? tf.zeros(weight.shape);
  return fused('LayerNorm', { x, weight, bias }, { epsilon }, () =>
    tf.add(tf.mul(standardise(x, epsilon).standard, weight), bias),
  );
}

tf.registerGradient({
  kernelName: 'LayerNorm',
  inputsToSave: ['x', 'weight'],
  gradFunc: (dy, [x, weight], { epsilon }) => {
    const { standard, deviation } = standardise(x, epsilon as number);
    const scaled = tf.mul(dy as tf.Tensor, weight);
    const alongStandard = tf.mul(standard, rowMean(tf.mul(scaled, standard)));
    return {
      x: () => tf.div(tf.sub(tf.sub(scaled, rowMean(scaled)), alongStandard), deviation),
      weight: () => tf.sum(tf.mul(dy as tf.Tensor, standard), 0),
      bias: () => tf.sum(dy as tf.Tensor, 0),
    };
  },
});

/** Scales each row of [rows, width] by its root mean square (Zhang and Sennrich, 2019). */
export function rmsNorm(x: tf.Tensor, weight: tf.Tensor, epsilon: number): tf.Tensor {
  return tf.mul(tf.div(x, tf.sqrt(tf.add(rowMean(tf.square(x)), epsilon))), weight);
}

export function silu(x: tf.Tensor): tf.Tensor {
  return tf.mul(x, tf.sigmoid(x));
}

function normalDistribution(x: tf.Tensor): tf.Tensor {
  return tf.mul(tf.add(tf.erf(tf.mul(x, Math.SQRT1_2)), 1), 0.5);
}

export function gelu(x: tf.Tensor): tf.Tensor {
  return fused('Gelu', { x }, {}, () => tf.mul(x, normalDistribution(x)));
}

tf.registerGradient({
  kernelName: 'Gelu',
  inputsToSave: ['x'],
  gradFunc: (dy, [x]) => {
    const density = tf.mul(tf.exp(tf.mul(tf.square(x), -0.5)), 1 / Math.sqrt(2 * Math.PI));
    return { x: () => tf.mul(dy as tf.Tensor, tf.add(normalDistribution(x), tf.mul(x, density))) };
  },
});

/** GELU's approximation by tanh, which some checkpoints were trained with. */
export function geluTanh(x: tf.Tensor): tf.Tensor {
  const cubic = tf.add(x, tf.mul(tf.mul(tf.square(x), x), 0.044715));
  return tf.mul(tf.mul(x, 0.5), tf.add(tf.tanh(tf.mul(cubic, Math.sqrt(2 / Math.PI))), 1));
}

/** Squashes values to lie within `cap` of zero, if there is one. */
export function softCap(x: tf.Tensor, cap: number | undefined): tf.Tensor {
  return cap ? tf.mul(tf.tanh(tf.div(x, cap)), cap) : x;
}

/** Takes [rows, columns] to [rows, 1]. */
export function logSumExpOfRows(x: tf.Tensor): tf.Tensor {
  const largest = tf.max(x, -1, true);
  return tf.add(tf.log(tf.sum(tf.exp(tf.sub(x, largest)), -1, true)), largest);
}

/** Returns each row's loss, [rows], for `targets` [rows, classes] whose rows sum to 1. */
export function crossEntropy(logits: tf.Tensor, targets: tf.Tensor): tf.Tensor {
  return tf.customGrad((input, save) => {
    const shifted = tf.sub(input as tf.Tensor, tf.max(input as tf.Tensor, -1, true));
    (save as tf.GradSaveFunc)([shifted]);
    return {
      value: tf.sub(tf.log(tf.sum(tf.exp(shifted), -1)), tf.sum(tf.mul(shifted, targets), -1)),
      gradFunc: (dy: tf.Tensor, [saved]: tf.Tensor[]) =>
        tf.mul(tf.reshape(dy, [-1, 1]), tf.sub(tf.softmax(saved), targets)),
    };
  })(logits);
}

/**
 * Tells the runtime a shape that it cannot infer. Without it, ONNX Runtime takes all values in an unrolled loop to differ
 * in size, and planning their memory takes minutes.
 */
export function withDeclaredShape(x: tf.Tensor): tf.Tensor {
  return fused('DeclareShape', { x }, {}, () => x);
}

tf.registerGradient({
  kernelName: 'DeclareShape',
  gradFunc: (dy) => ({ x: () => withDeclaredShape(dy as tf.Tensor) }),
});

export function sumOfSquares(x: tf.Tensor): tf.Tensor {
  return fused('SumOfSquares', { x }, {}, () => tf.sum(tf.square(x)));
}

/** Takes a run of `values`, from the position in the tensor `start`, in the given shape. It has no gradient. */
export function windowOf(values: tf.Tensor, start: tf.Tensor, shape: number[]): tf.Tensor {
  return fused('Window', { values, start }, { shape }, () =>
    tf.reshape(tf.slice(values, start.dataSync()[0], tf.util.sizeFromShape(shape)), shape),
  );
}
