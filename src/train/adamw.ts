/** AdamW (Loshchilov and Hutter, 2019) with clipping by the whole gradient's norm, as PyTorch computes them. */

import { type FloatTensor, zerosLike } from '../core/tensor.js';
import type { DeviceTensors, InputSpec, Tensors } from '../engine/computation.js';
import { sumOfSquares } from '../engine/ops.js';
import { tf } from '../engine/tfjs.js';
import type { Weight } from '../model/parts.js';
import type { Recipe } from './recipe.js';

const MEAN_DECAY = 0.9;
const SQUARE_DECAY = 0.999;
const EPSILON = 1e-8;

const SCALAR: InputSpec = { dtype: 'float32', shape: [] };

/** What changes from step to step must be an input, or the trace would freeze it. */
export const ADAMW_INPUTS: Record<string, InputSpec> = { stepSize: SCALAR, epsilon: SCALAR, shrinkage: SCALAR };

/** Steps count from 0. Both bias corrections are folded into the step size and epsilon. */
export function adamWInputs(step: number, learningRate: number, { weightDecay }: Recipe): DeviceTensors {
  const scalar = (value: number): FloatTensor => ({ shape: [], data: Float32Array.of(value) });
  const squareCorrection = Math.sqrt(1 - SQUARE_DECAY ** (step + 1));
  return {
    stepSize: scalar((learningRate * squareCorrection) / (1 - MEAN_DECAY ** (step + 1))),
    epsilon: scalar(EPSILON * squareCorrection),
    shrinkage: scalar(1 - learningRate * weightDecay),
  };
}

/** The running means of each trained weight's gradient and of its square. */
export function initialMoments(trained: Record<string, FloatTensor>): Record<string, FloatTensor> {
  return Object.fromEntries(
    Object.entries(trained).flatMap(([name, weight]) => [
      [`mean/${name}`, zerosLike(weight)],
      [`square/${name}`, zerosLike(weight)],
    ]),
  );
}

/** An LSTM starts from nothing, and would hardly move at a rate that suits a pretrained encoder. */
const LSTM_RATE_FACTOR = 20;

/** The new weights and moments, and `gradientNorm` before clipping. */
export function adamWUpdate(
  trained: readonly Weight[],
  gradients: Tensors,
  variables: Tensors,
  { stepSize, epsilon, shrinkage }: Tensors,
  { clip }: Recipe,
): Tensors {
  const gradientNorm = tf.sqrt(tf.addN(Object.values(gradients).map(sumOfSquares)));
  // Even unclipped, every update depends on the norm, and so waits until no gradient needs the old weights.
  const clipping = tf.minimum(tf.div(clip || Infinity, tf.add(gradientNorm, 1e-6)), 1);
  const meanShare = tf.mul(clipping, 1 - MEAN_DECAY);
  const squareShare = tf.mul(tf.square(clipping), 1 - SQUARE_DECAY);
  const outputs: Tensors = { gradientNorm };
  for (const { name, part, kind } of trained) {
    const gradient = gradients[name];
    const mean = tf.add(tf.mul(variables[`mean/${name}`], MEAN_DECAY), tf.mul(gradient, meanShare));
    const square = tf.add(
      tf.mul(variables[`square/${name}`], SQUARE_DECAY),
      tf.mul(tf.mul(gradient, squareShare), gradient),
    );
    const change = tf.mul(
      tf.div(mean, tf.add(tf.sqrt(square), epsilon)),
      part === 'lstm' ? tf.mul(stepSize, LSTM_RATE_FACTOR) : stepSize,
    );
    outputs[`mean/${name}`] = mean;
    outputs[`square/${name}`] = square;
    const decays = kind === 'matrix' || kind === 'table';
    outputs[name] = tf.sub(decays ? tf.mul(variables[name], shrinkage) : variables[name], change);
  }
  return outputs;
}
