/** The classifier's loss on a batch, and its gradients by TensorFlow.js's autodiff. */
import type { DeviceTensors, InputSpec, Tensors } from '../engine/computation.js';
import { crossEntropy } from '../engine/ops.js';
import { tf } from '../engine/tfjs.js';
import { batchInputs, padBatch } from '../model/batch.js';
import type { Spec } from '../model/spec.js';
import { type Dropout, Transformer } from '../model/transformer.js';
import type { Example } from './recipe.js';

export function lossInputs(spec: Spec, classCount: number): Record<string, InputSpec> {
  return {
    ...batchInputs(spec),
    targets: { dtype: 'float32', shape: ['batch', classCount] },
    shares: { dtype: 'float32', shape: ['batch'] },
  };
}

/** `shareOf` gives a text's share in the whole step's loss, by its class. */
export function lossBatch(
  spec: Spec,
  examples: readonly Example[],
  classCount: number,
  shareOf: (label: number) => number,
): DeviceTensors {
  const targets = new Float32Array(examples.length * classCount);
  for (const [row, { label }] of examples.entries()) targets[row * classCount + label] = 1;
  return {
    // Gradients need a row for every token.
    ...padBatch(spec, examples, { editedFrom: () => 0 }),
    targets: { shape: [examples.length, classCount], data: targets },
    shares: { shape: [examples.length], data: Float32Array.from(examples, ({ label }) => shareOf(label)) },
  };
}

/** No backward work is traced for weights that are not among `trained`, nor for the layers below them. */
export function lossAndGradients(
  spec: Spec,
  trained: readonly string[],
  inputs: Tensors,
  weights: Tensors,
  dropout?: Dropout,
): { loss: tf.Tensor; gradients: Tensors } {
  const textLosses = (): tf.Tensor =>
    crossEntropy(new Transformer(spec, weights, inputs, { dropout }).classify().logits, inputs.targets);
  // A sum over a free axis has no traceable gradient, so the backward pass starts from the shares, which are that gradient.
  const { value, grads } = tf.valueAndGrads(textLosses)(
    trained.map((name) => weights[name]),
    inputs.shares,
  );
  return {
    loss: tf.sum(tf.mul(value, inputs.shares)),
    gradients: Object.fromEntries(trained.map((name, index) => [name, grads[index]])),
  };
}
