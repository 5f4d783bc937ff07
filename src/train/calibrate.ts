/** Corrects the classifier's last layer on the validation texts. The result is again one linear layer. */
import { addMultiple, dot, type Matrix, rowOf } from '../core/matrix.js';
import type { FloatTensor } from '../core/tensor.js';
import type { Calibration } from '../core/training.js';
import type { Classified } from '../model/classifier.js';
import { denseRows, fitLogistic, type LinearLayer } from '../stats/logistic.js';
import { minimise } from '../stats/minimise.js';
import { logSumExp } from '../stats/softmax.js';

/** Pulls towards no change, which decides where a class has few validation texts or none. */
const PENALTY = 1;

export function lastLayerOf(weights: Record<string, FloatTensor>): LinearLayer {
  const {
    shape: [rows, columns],
    data,
  } = weights['classifier.weight'];
  return {
    weight: { rows, columns, data: new Float64Array(data) },
    bias: new Float64Array(weights['classifier.bias'].data),
  };
}

/** Platt scaling for any number of classes: one factor for all logits, and a shift for each. */
function fitScale(
  logits: Matrix,
  labels: readonly number[],
  classWeights: readonly number[],
): { factor: number; shifts: Float64Array } {
  const classCount = logits.columns;
  const fitted = minimise((point, gradient) => {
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
        gradient[label] += error;
        gradient[classCount] += error * factor * raw[label];
      }
    });
    return loss;
  }, classCount + 1);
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
  if (method === 'scale') {
    const { factor, shifts } = fitScale(logits, labels, classWeights);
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
