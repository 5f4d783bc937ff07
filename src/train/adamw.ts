/** AdamW (Loshchilov and Hutter, 2019) with clipping by the whole gradient's norm, as PyTorch computes them. */

import { sum } from '../core/arrays.js';
import type { FloatTensor } from '../core/tensor.js';
import type { DeviceTensors, InputSpec, Tensors } from '../engine/computation.js';
import { sumOfSquares } from '../engine/ops.js';
import { tf } from '../engine/tfjs.js';
import type { Weight } from '../model/parts.js';
import type { Recipe } from './recipe.js';

const MEAN_DECAY = 0.9;
const SQUARE_DECAY = 0.999;
const EPSILON = 1e-8;
const MOST_COLUMNS = 4096;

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

/** Weights that are updated as one tensor, since a GPU's time goes on starting operations. Its moments are named for the first. */
export type Bundle = Pick<Weight, 'name' | 'part' | 'kind'>[];

const MOMENTS = ['mean', 'square'];
const decays = ({ kind }: Bundle[number]): boolean => kind === 'matrix' || kind === 'table';

/** A GPU spends longer on starting an operation than on doing it, so weights that follow one rule are joined, up to `most` numbers. */
export function bundlesOf(roles: readonly Weight[], weights: Record<string, FloatTensor>, most: number): Bundle[] {
  const bundles: Bundle[] = [];
  const fits = (bundle: Bundle): boolean => sum(bundle.map(({ name }) => weights[name].data.length)) <= most;
  for (const role of roles) {
    const isAlike = ([first]: Bundle): boolean =>
      decays(first) === decays(role) && (first.part === 'lstm') === (role.part === 'lstm');
    const open = bundles.find((bundle) => isAlike(bundle) && fits([...bundle, role]));
    if (open) open.push(role);
    else bundles.push([role]);
  }
  return bundles;
}

/** The running means of the gradient and of its square. Those `byWeight` are views of the bundles' own. */
export function initialMoments(
  bundles: readonly Bundle[],
  weights: Record<string, FloatTensor>,
): Record<'byBundle' | 'byWeight', Record<string, FloatTensor>> {
  const [byBundle, byWeight]: Record<string, FloatTensor>[] = [{}, {}];
  for (const bundle of bundles)
    for (const moment of MOMENTS) {
      const data = new Float32Array(sum(bundle.map(({ name }) => weights[name].data.length)));
      const [{ name: first }] = bundle;
      byBundle[`${moment}/${first}`] = { shape: bundle.length > 1 ? [data.length] : weights[first].shape, data };
      let start = 0;
      for (const { name } of bundle) {
        const { shape, data: own } = weights[name];
        byWeight[`${moment}/${name}`] = { shape, data: data.subarray(start, start + own.length) };
        start += own.length;
      }
    }
  return { byBundle, byWeight };
}

function joined(bundle: Bundle, tensors: Tensors): tf.Tensor {
  return bundle.length > 1
    ? tf.concat(bundle.map(({ name }) => tf.reshape(tensors[name], [-1])))
    : tensors[bundle[0].name];
}

/** A GPU sums a matrix's columns side by side, and a vector on one core. */
function inRows(gradient: tf.Tensor): tf.Tensor {
  let columns = 1;
  while (columns < MOST_COLUMNS && gradient.size % (2 * columns) === 0) columns *= 2;
  return gradient.rank > 1 ? gradient : tf.reshape(gradient, [-1, columns]);
}

/** An LSTM starts from nothing, and would hardly move at a rate that suits a pretrained encoder. */
const LSTM_RATE_FACTOR = 20;

/** The new weights and moments, and `gradientNorm` before clipping. */
export function adamWUpdate(
  bundles: readonly Bundle[],
  byWeight: Tensors,
  variables: Tensors,
  { stepSize, epsilon, shrinkage }: Tensors,
  { clip }: Recipe,
): Tensors {
  const gradients = bundles.map((bundle) => joined(bundle, byWeight));
  const gradientNorm = tf.sqrt(tf.addN(gradients.map((gradient) => sumOfSquares(inRows(gradient)))));
  // Even unclipped, every update depends on the norm, and so waits until no gradient needs the old weights.
  const clipping = tf.minimum(tf.div(clip || Infinity, tf.add(gradientNorm, 1e-6)), 1);
  const meanShare = tf.mul(clipping, 1 - MEAN_DECAY);
  const squareShare = tf.mul(tf.square(clipping), 1 - SQUARE_DECAY);
  const outputs: Tensors = { gradientNorm };
  for (const [place, bundle] of bundles.entries()) {
    const [[{ name, part }], gradient, weight] = [bundle, gradients[place], joined(bundle, variables)];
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
    const updated = tf.sub(decays(bundle[0]) ? tf.mul(weight, shrinkage) : weight, change);
    const parts =
      bundle.length > 1
        ? tf.split(
            updated,
            bundle.map((own) => variables[own.name].size),
          )
        : [updated];
    for (const [at, own] of bundle.entries()) outputs[own.name] = tf.reshape(parts[at], variables[own.name].shape);
  }
  return outputs;
}
