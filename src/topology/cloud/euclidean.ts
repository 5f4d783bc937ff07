/** Schoenberg's test: distances are Euclidean when their doubly centred squares are positive semidefinite. */
import { maximum, range, sum } from '../../core/arrays.js';
import { Cholesky } from '../../core/cholesky.js';
import { UserError } from '../../core/errors.js';
import { type Matrix, zeros } from '../../core/matrix.js';
import type { Metric } from '../metric.js';

/** A squared distance may be off by this share of its distance times the largest, which allows for six digits. */
const ROUNDING = 2e-5;
/** The most central points are also tested alone wherever the next makes their squared extent this many times larger. */
const JUMP = 16;

/** Builds the Gram matrix of the first `count` vertices. */
function gramMatrix({ size, squared }: Metric, count: number): Matrix {
  const means = range(count).map((i) => sum(squared.subarray(i * size, i * size + count)) / count);
  const overall = sum(means) / count;
  const gram = zeros(count, count);
  for (let i = 0; i < count; i++) {
    for (let j = 0; j <= i; j++) gram.data[i * count + j] = (means[i] + means[j] - overall - squared[i * size + j]) / 2;
  }
  return gram;
}

function isEuclidean(metric: Metric): boolean {
  const { size, squared } = metric;
  const largest = maximum(squared);
  if (largest === Infinity) return false;
  for (let count = 1, extent = 0; count <= size; count++) {
    const next =
      count < size ? Math.max(extent, maximum(squared.subarray(count * size, count * size + count))) : Infinity;
    // Independent errors in the entries move an eigenvalue by about √count times their own size.
    const slack = ROUNDING * Math.sqrt(extent * largest * count);
    // Cholesky's factorisation succeeds exactly when no eigenvalue is below -slack.
    if (slack > 0 && next > JUMP * extent && !Cholesky.of(gramMatrix(metric, count), slack)) return false;
    extent = next;
  }
  return true;
}

export function requireEuclidean(metric: Metric): void {
  if (!isEuclidean(metric))
    throw new UserError('These distances are not Euclidean, and Alpha is defined only for those that are. Use Rips.');
}
