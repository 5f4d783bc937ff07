/** Schoenberg's test: distances are Euclidean when their doubly centred squares are positive semidefinite. */
import { maximum, range, sum } from '../core/arrays.js';
import { dot, type Matrix, rowOf, zeros } from '../core/matrix.js';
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

export function isEuclidean(metric: Metric): boolean {
  const { size, squared } = metric;
  // Independent errors in the entries move an eigenvalue by about √size times their own size.
  const slack = ROUNDING * maximum(squared) * Math.sqrt(size);
  if (slack === 0) return true;
  // Cholesky's factorisation, in place, succeeds exactly when no eigenvalue is below -slack.
  const factor = gramMatrix(metric);
  for (let i = 0; i < size; i++) {
    const row = rowOf(factor, i);
    for (let j = 0; j < i; j++) {
      const earlier = rowOf(factor, j);
      row[j] = (row[j] - dot(earlier.subarray(0, j), row)) / earlier[j];
    }
    const pivot = row[i] + slack - dot(row.subarray(0, i), row);
    if (!(pivot > 0)) return false;
    row[i] = Math.sqrt(pivot);
  }
  return true;
}
