/** Orthonormal bases and leading eigenvectors. A basis has one vector per row. */
import { EigenvalueDecomposition } from 'ml-matrix';
import { range } from '../core/arrays.js';
import {
  addMultiple,
  dot,
  identity,
  type Matrix,
  matrixFromRows,
  rowOf,
  rowProducts,
  transpose,
  zeros,
} from '../core/matrix.js';
import { gaussian, type Random } from '../core/random.js';

export interface Eigenpairs {
  /** The largest eigenvalue comes first. */
  values: number[];
  vectors: Matrix;
}

/** A vector that keeps less of its length than this lies in the span of the earlier ones. */
const DEPENDENT = 1e-12;
/** A vector that keeps less than this has lost digits, and needs a second pass. */
const CANCELLED = 0.1;
/** An eigenvector has converged when its residual is below this share of the largest eigenvalue. */
const CONVERGED = 1e-12;
const STEPS_PER_CHECK = 6;
const CHECKS_PER_BLOCK = 6;

export function nestedRows(matrix: Matrix): number[][] {
  return range(matrix.rows).map((row) => Array.from(rowOf(matrix, row)));
}

export function gaussianMatrix(rows: number, columns: number, random: Random): Matrix {
  return { rows, columns, data: new Float64Array(rows * columns).map(() => gaussian(random)) };
}

/** An orthonormal basis of the rows' span, by Gram-Schmidt. Dependent rows are dropped. */
export function orthonormalise(vectors: Matrix): Matrix {
  const basis: Float64Array[] = [];
  const lengthAfterPass = (vector: Float64Array): number => {
    for (const earlier of basis) addMultiple(vector, -dot(vector, earlier), earlier);
    return Math.sqrt(dot(vector, vector));
  };
  for (let row = 0; row < vectors.rows; row++) {
    const vector = rowOf(vectors, row).slice();
    const before = Math.sqrt(dot(vector, vector));
    const once = lengthAfterPass(vector);
    const after = once < CANCELLED * before ? lengthAfterPass(vector) : once;
    if (after > DEPENDENT * before) basis.push(vector.map((value) => value / after));
  }
  return { ...matrixFromRows(basis), columns: vectors.columns };
}

/** The best eigenpairs within a basis (Rayleigh-Ritz), given the operator's matrix in that basis. */
export function eigenpairsWithin(basis: Matrix, operator: Matrix, count: number): Eigenpairs {
  if (basis.rows === 0) return { values: [], vectors: basis };
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(nestedRows(operator), {
    assumeSymmetric: true,
  });
  const order = range(operator.rows)
    .sort((a, b) => realEigenvalues[b] - realEigenvalues[a])
    .slice(0, count);
  const mixes = zeros(order.length, basis.rows);
  for (const [row, column] of order.entries()) rowOf(mixes, row).set(eigenvectorMatrix.getColumn(column));
  return { values: order.map((column) => realEigenvalues[column]), vectors: rowProducts(mixes, transpose(basis)) };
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
 * The leading eigenpairs of a positive semidefinite matrix, to rounding. Block iteration is far cheaper than a full
 * decomposition. Where it stalls the block doubles, and a block that spans the whole space is exact.
 */
export function leadingEigenpairs(symmetric: Matrix, count: number, random: Random): Eigenpairs {
  const size = symmetric.rows;
  for (let block = 2 * count + 8; 3 * block < size; block *= 2) {
    let basis = gaussianMatrix(block, size, random);
    for (let check = 0; check < CHECKS_PER_BLOCK; check++) {
      for (let step = 0; step < STEPS_PER_CHECK; step++) basis = orthonormalise(rowProducts(basis, symmetric));
      const pairs = eigenpairsWithin(basis, rowProducts(rowProducts(basis, symmetric), basis), count);
      if (haveConverged(pairs, symmetric)) return pairs;
    }
  }
  return eigenpairsWithin(identity(size), symmetric, count);
}
