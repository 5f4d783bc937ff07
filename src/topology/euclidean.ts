/** Schoenberg's test: distances are Euclidean when their doubly centred squares are positive semidefinite. */
import { maximum, range, sum } from '../core/arrays.js';
import { Cholesky } from '../core/cholesky.js';
import { UserError } from '../core/errors.js';
import { type Matrix, zeros } from '../core/matrix.js';
import type { Metric } from './metric.js';

/** How far a squared distance may be off, as a share of the largest: enough for six significant digits. */
const ROUNDING = 2e-5;

function gramMatrix({ size, squared }: Metric): Matrix {
  const means = range(size).map((i) => sum(squared.subarray(i * size, (i + 1) * size)) / size);
  const overall = sum(means) / size;
  const gram = zeros(size, size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) gram.data[i * size + j] = (means[i] + means[j] - overall - squared[i * size + j]) / 2;
  }
  return gram;
}

function isEuclidean(metric: Metric): boolean {
  // Independent errors in the entries move an eigenvalue by about √size times their own size.
  const slack = ROUNDING * maximum(metric.squared) * Math.sqrt(metric.size);
  // Cholesky's factorisation succeeds exactly when no eigenvalue is below -slack.
  return slack === 0 || (slack < Infinity && Cholesky.of(gramMatrix(metric), slack) !== undefined);
}

export function requireEuclidean(metric: Metric): void {
  if (!isEuclidean(metric))
    throw new UserError('These distances are not Euclidean, and Alpha is defined only for those that are. Use Rips.');
}
