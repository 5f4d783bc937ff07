/** Random matrices and leading eigenvectors. A basis has one vector per row. */

import { type Eigenpairs, eigenpairsOf, orthonormalise } from '../core/factors.js';
import { addMultiple, dot, type Matrix, rowOf, rowProducts, transpose, zeros } from '../core/matrix.js';
import { gaussian, type Random } from '../core/random.js';

/** An eigenvector has converged when its residual is below this share of the largest eigenvalue. */
const CONVERGED = 1e-12;
const STEPS_PER_CHECK = 6;
const CHECKS_PER_BLOCK = 6;

export function gaussianMatrix(rows: number, columns: number, random: Random): Matrix {
  const matrix = zeros(rows, columns);
  for (let at = 0; at < matrix.data.length; at++) matrix.data[at] = gaussian(random);
  return matrix;
}

/** The best eigenpairs within a basis (Rayleigh-Ritz), given the operator's matrix in that basis. */
export function eigenpairsWithin(basis: Matrix, operator: Matrix, count: number): Eigenpairs {
  if (basis.rows === 0) return { values: [], vectors: basis };
  const { values, vectors: mixes } = eigenpairsOf(operator, Math.min(count, operator.rows));
  return { values: values.slice(0, count), vectors: rowProducts(mixes, transpose(basis)) };
}

function haveConverged({ values, vectors }: Eigenpairs, symmetric: Matrix): boolean {
  const images = rowProducts(vectors, symmetric);
  return values.every((value, row) => {
    const residual = rowOf(images, row);
    addMultiple(residual, -value, rowOf(vectors, row));
    return Math.sqrt(dot(residual, residual)) <= CONVERGED * values[0];
  });
}

/**
 * The leading eigenpairs of a positive semidefinite matrix, to rounding. For a few of them, block iteration is far
 * cheaper than a full decomposition. Where it stalls the block doubles, until it is so no more.
 */
export function leadingEigenpairs(symmetric: Matrix, count: number, random: Random): Eigenpairs {
  const size = symmetric.rows;
  for (let block = 2 * count + 8; 10 * block < size; block *= 2) {
    let basis = gaussianMatrix(block, size, random);
    for (let check = 0; check < CHECKS_PER_BLOCK; check++) {
      for (let step = 0; step < STEPS_PER_CHECK; step++) basis = orthonormalise(rowProducts(basis, symmetric));
      const pairs = eigenpairsWithin(basis, rowProducts(rowProducts(basis, symmetric), basis), count);
      if (haveConverged(pairs, symmetric)) return pairs;
    }
  }
  const { values, vectors } = eigenpairsOf(symmetric, Math.min(count, size));
  return { values: values.slice(0, count), vectors };
}
