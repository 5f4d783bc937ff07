/**
 * A stack of bidirectional LSTMs over token states, with PyTorch's weights. A graph has no loops, so it is unrolled for a
 * fixed number of steps. Each direction reads a text from its own first token on, and padding comes after, where it affects nothing.
 * Axes: batch, length (tokens in a padded text), steps, and 2 for the directions.
 */
import { range } from '../core/arrays.js';
import type { Tensors } from '../engine/computation.js';
import { linear, withDeclaredShape } from '../engine/ops.js';
import { tf } from '../engine/tfjs.js';
import { weightName } from './parts.js';
import type { BiLstmSpec } from './spec.js';

const DIRECTIONS = ['', '_reverse'];

/** Gives 1 where whole numbers are zero, and 0 elsewhere. */
function isZero(values: tf.Tensor): tf.Tensor {
  return tf.relu(tf.sub(1, tf.square(values)));
}

/** Takes each step's share of the gates, [steps, 2, batch, 4 × width], to its states, [steps, 2, batch, width]. */
function recur(inputs: tf.Tensor, recurrent: tf.Tensor): tf.Tensor {
  const states: tf.Tensor[] = [];
  let memory: tf.Tensor | undefined;
  for (const input of tf.unstack(withDeclaredShape(inputs))) {
    const last = states.at(-1);
    const [inputGate, forgetGate, candidate, outputGate] = tf.split(
      last ? tf.add(input, tf.matMul(last, recurrent)) : input,
      4,
      2,
    );
    // The first step uses its forget gate too: the gradient of an unused one would be zeros of a fixed batch size.
    const kept = tf.mul(tf.sigmoid(forgetGate), memory ?? 0);
    memory = tf.add(kept, tf.mul(tf.sigmoid(inputGate), tf.tanh(candidate)));
    states.push(tf.mul(tf.sigmoid(outputGate), tf.tanh(memory)));
  }
  return withDeclaredShape(tf.stack(states));
}

/** Returns the two directions' final states, joined: [batch, 2 × width]. `tokens` is [batch × length, its own width]. */
export function finalStates(
  { layers, width, steps }: BiLstmSpec,
  weights: Tensors,
  tokens: tf.Tensor,
  { positions, padding }: Tensors,
): tf.Tensor {
  const [batch, length] = padding.shape;
  const stepNumbers = tf.tensor1d(range(steps));
  const stepColumn = tf.reshape(stepNumbers, [steps, 1]);
  const isToken = tf.reshape(tf.exp(padding), [batch, 1, length]);
  const lastSteps = tf.sub(tf.sum(isToken, 2, true), 1);
  // Products with these matrices of ones and zeros pad a text to all steps, turn it round, and take its last step.
  const pad = tf.mul(isZero(tf.sub(stepColumn, tf.cast(positions, 'float32'))), isToken);
  const mirror = isZero(tf.sub(tf.add(stepColumn, stepNumbers), lastSteps));
  const pickLast = isZero(tf.sub(stepNumbers, lastSteps));

  const runLayer = (inOrder: tf.Tensor, layer: number): tf.Tensor[] => {
    const held = (name: string, direction: string): tf.Tensor =>
      weights[weightName('lstm', `${name}_l${layer}${direction}`)];
    const rows = tf.reshape(inOrder, [batch * steps, -1]);
    const [forward, backward] = DIRECTIONS.map((direction) => {
      const bias = tf.add(held('bias_ih', direction), held('bias_hh', direction));
      return tf.reshape(linear(rows, held('weight_ih', direction), bias), [batch, steps, 4 * width]);
    });
    const inputs = tf.transpose(tf.stack([forward, tf.matMul(mirror, backward)]), [2, 0, 1, 3]);
    const recurrent = tf.stack(DIRECTIONS.map((direction) => tf.transpose(held('weight_hh', direction))));
    return tf.unstack(tf.transpose(recur(inputs, recurrent), [1, 2, 0, 3]));
  };

  let directions = runLayer(tf.matMul(pad, tf.reshape(tokens, [batch, length, -1])), 0);
  for (let layer = 1; layer < layers; layer++)
    directions = runLayer(tf.concat([directions[0], tf.matMul(mirror, directions[1])], 2), layer);
  return tf.reshape(tf.matMul(pickLast, tf.concat(directions, 2)), [batch, 2 * width]);
}
