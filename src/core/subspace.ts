import { Cholesky } from './cholesky.js';
import { dot, type Matrix, rowOf, rowProducts } from './matrix.js';

/** This share of the mean squared norm lets a Gram matrix with duplicates be factored, and barely moves distances. */
const RIDGE = 1e-10;

/** Finds orthonormal coordinates for the points' span, or nothing if that would save no dimensions. */
export function subspaceOf(spanning: Matrix): { coordinates: Matrix } | undefined {
  if (spanning.rows >= spanning.columns) return undefined;
  const gram = rowProducts(spanning, spanning);
  const factor = Cholesky.of(gram, (RIDGE * dot(spanning.data, spanning.data)) / spanning.rows);
  if (!factor) return undefined;
  const coordinates = factor.whitenRows(gram);
  for (let row = 0; row < coordinates.rows; row++) rowOf(coordinates, row).fill(0, row + 1);
  return { coordinates };
}
