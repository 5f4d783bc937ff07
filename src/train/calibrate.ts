/** Corrects the classifier's last layer on the validation texts. The result is again one linear layer. */

import { sum } from '../core/arrays.js';
import { addMultiple, dot, type Matrix, rowOf } from '../core/matrix.js';
import type { FloatTensor } from '../core/tensor.js';
import type { Classified } from '../model/classifier.js';
import { weightName } from '../model/parts.js';
import { denseRows, fitLogistic, type LinearLayer } from '../stats/logistic.js';
import { minimise } from '../stats/minimise.js';
import { logSumExp } from '../stats/softmax.js';
import type { Calibration } from './recipe.js';

/** Pulls towards no change, so that a few texts, all classed right, cannot make the model certain. */
const PENALTY = 1;

export function lastLayerOf(weights: Record<string, FloatTensor>): LinearLayer {
  const {
    shape: [rows, columns],
    data,
  } = weights[weightName('classifier', 'weight')];
  return {
    weight: { rows, columns, data: new Float64Array(data) },
    bias: new Float64Array(weights[weightName('classifier', 'bias')].data),
  };
}

/** Weights that give the validation texts the class balance of training, so that their own does not move the threshold. */
export function calibrationWeights(
  trainCounts: number[],
  validationCounts: number[],
  classWeights: readonly number[],
): number[] {
  const sizeRatio = sum(validationCounts) / sum(trainCounts);
  return classWeights.map(
    (weight, label) => (weight * trainCounts[label] * sizeRatio) / Math.max(1, validationCounts[label]),
  );
}

/** Platt scaling for any number of classes: one factor for all logits and, if asked, a shift for each. */
function fitScale(
  logits: Matrix,
  labels: readonly number[],
  classWeights: readonly number[],
  mayShift: boolean,
): { factor: number; shifts: Float64Array } {
  const classCount = logits.columns;
  const fitted = minimise(
    (point, gradient) => {
      // Fitting the factor's logarithm keeps it positive.
      const factor = Math.exp(point[classCount]);
      let loss = (PENALTY / 2) * dot(point, point);
      addMultiple(gradient, PENALTY, point);
      labels.forEach((actual, row) => {
        const raw = rowOf(logits, row);
        const scaled = raw.map((logit, label) => factor * logit + point[label]);
        const normaliser = logSumExp(scaled);
        loss += classWeights[actual] * (normaliser - scaled[actual]);
        for (let label = 0; label < classCount; label++) {
          const error = classWeights[actual] * (Math.exp(scaled[label] - normaliser) - Number(label === actual));
          if (mayShift) gradient[label] += error;
          gradient[classCount] += error * factor * raw[label];
        }
      });
      return loss;
    },
    new Float64Array(classCount + 1),
  );
  return { factor: Math.exp(fitted[classCount]), shifts: fitted.subarray(0, classCount) };
}

export function calibrate(
  method: Calibration,
  { weight, bias }: LinearLayer,
  { head, logits }: Classified,
  labels: readonly number[],
  classWeights: readonly number[],
): LinearLayer {
  if (method === 'none') return { weight, bias };
  // A class without validation texts would be shifted out of reach.
  const hasEveryClass = new Set(labels).size === bias.length;
  if (method === 'scale' || !hasEveryClass) {
    const { factor, shifts } = fitScale(logits, labels, classWeights, hasEveryClass);
    return {
      weight: { ...weight, data: weight.data.map((value) => factor * value) },
      bias: bias.map((value, label) => factor * value + shifts[label]),
    };
  }
  const change = fitLogistic({
    rows: denseRows(head),
    width: head.columns,
    labels,
    classWeights,
    penalty: PENALTY,
    offsets: logits,
  });
  addMultiple(change.weight.data, 1, weight.data);
  addMultiple(change.bias, 1, bias);
  return change;
}
