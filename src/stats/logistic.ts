/** Multinomial logistic regression with an L2 penalty on all but the biases. */
import { addMultiple, dot, type Matrix, rowOf, zeros } from '../core/matrix.js';
import { minimise } from './minimise.js';
import { logSumExp } from './softmax.js';

/** The features of one case that are not zero. */
export interface SparseRow {
  columns: ArrayLike<number>;
  values: ArrayLike<number>;
}

export interface LinearLayer {
  /** [classes, width] */
  weight: Matrix;
  bias: Float64Array;
}

export interface LogisticProblem {
  rows: readonly SparseRow[];
  width: number;
  labels: readonly number[];
  /** One for each class. */
  classWeights: readonly number[];
  /** scikit-learn's 1/C. */
  penalty: number;
  /** Logits [rows, classes] that the fitted ones are added to. */
  offsets?: Matrix;
  /** Of the summed loss's gradient. */
  tolerance?: number;
}

export function denseRows(matrix: Matrix): SparseRow[] {
  const columns = new Int32Array(matrix.columns).map((_, column) => column);
  return Array.from({ length: matrix.rows }, (_, row) => ({ columns, values: rowOf(matrix, row) }));
}

export function logitsOf({ weight, bias }: LinearLayer, rows: readonly SparseRow[]): Matrix {
  const logits = zeros(rows.length, bias.length);
  rows.forEach(({ columns, values }, row) => {
    for (let label = 0; label < bias.length; label++) {
      let logit = bias[label];
      for (let entry = 0; entry < values.length; entry++)
        logit += values[entry] * weight.data[label * weight.columns + columns[entry]];
      logits.data[row * bias.length + label] = logit;
    }
  });
  return logits;
}

export function fitLogistic({
  rows,
  width,
  labels,
  classWeights,
  penalty,
  offsets,
  tolerance,
}: LogisticProblem): LinearLayer {
  const classCount = classWeights.length;
  // For two classes scikit-learn penalises one vector, of which each of ours is half.
  const strength = classCount === 2 ? 2 * penalty : penalty;
  const layerOf = (flat: Float64Array): LinearLayer => ({
    weight: { rows: classCount, columns: width, data: flat.subarray(classCount) },
    bias: flat.subarray(0, classCount),
  });
  const objective = (point: Float64Array, flatGradient: Float64Array): number => {
    const [layer, gradient] = [layerOf(point), layerOf(flatGradient)];
    const logits = logitsOf(layer, rows);
    if (offsets) addMultiple(logits.data, 1, offsets.data);
    let loss = (strength / 2) * dot(layer.weight.data, layer.weight.data);
    addMultiple(gradient.weight.data, strength, layer.weight.data);
    rows.forEach(({ columns, values }, row) => {
      const own = rowOf(logits, row);
      const normaliser = logSumExp(own);
      const weight = classWeights[labels[row]];
      loss += weight * (normaliser - own[labels[row]]);
      for (let label = 0; label < classCount; label++) {
        const error = weight * (Math.exp(own[label] - normaliser) - Number(label === labels[row]));
        gradient.bias[label] += error;
        for (let entry = 0; entry < values.length; entry++)
          gradient.weight.data[label * width + columns[entry]] += error * values[entry];
      }
    });
    return loss;
  };
  return layerOf(minimise(objective, classCount * (width + 1), tolerance));
}
