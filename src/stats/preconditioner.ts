/** A cheap inverse Hessian for logistic regression on features that are mostly zero, and so cannot be centred. */
import type { LogisticProblem } from './logistic-problem.js';
import type { Preconditioner } from './minimise.js';

/**
 * Steps are taken as if each feature were centred and scaled by its curvature at the start. Otherwise the biases and the
 * commonest words, which pull the same way, cost most of the iterations. A vector has the biases, then each class's weights.
 */
export function centringPreconditioner(
  { rows, width, labels, classWeights }: LogisticProblem,
  strength: number,
): Preconditioner {
  const classCount = classWeights.length;
  const [sums, squares] = [new Float64Array(width), new Float64Array(width)];
  let total = 0;
  for (const [row, { columns, values }] of rows.entries()) {
    const weight = classWeights[labels[row]];
    total += weight;
    for (let entry = 0; entry < values.length; entry++) {
      sums[columns[entry]] += weight * values[entry];
      squares[columns[entry]] += weight * values[entry] ** 2;
    }
  }
  const means = sums.map((own) => own / total);
  const scales = squares.map((own, column) => 1 / (strength + (own - sums[column] * means[column]) / classCount));
  return (vector) => {
    const result = new Float64Array(vector.length);
    for (let label = 0; label < classCount; label++) {
      const start = classCount + label * width;
      const slope = vector[label];
      let bias = (slope * classCount) / total;
      for (let column = 0; column < width; column++) {
        const step = scales[column] * (vector[start + column] - means[column] * slope);
        result[start + column] = step;
        bias -= means[column] * step;
      }
      result[label] = bias;
    }
    return result;
  };
}
