import { Cholesky } from './cholesky.js';
import { dot, type Matrix, rowOf, rowProducts } from './matrix.js';

/** Of the mean squared norm. It lets a Gram matrix with duplicates be factored, and moves no distance that matters. */
const RIDGE = 1e-10;

export interface Subspace {
  /** The spanning points themselves, as a lower triangle. */
  coordinates: Matrix;
  /** The part of other points that lies in the span. */
  project(points: Matrix): Matrix;
}

/** Orthonormal coordinates, as many as there are points. Nothing, unless that is fewer than they have. */
export function subspaceOf(spanning: Matrix): Subspace | undefined {
  if (spanning.rows >= spanning.columns) return undefined;
  const gram = rowProducts(spanning, spanning);
  const factor = Cholesky.of(gram, (RIDGE * dot(spanning.data, spanning.data)) / spanning.rows);
  if (!factor) return undefined;
  const coordinates = factor.whitenRows(gram);
  for (let row = 0; row < coordinates.rows; row++) rowOf(coordinates, row).fill(0, row + 1);
  return { coordinates, project: (points) => factor.whitenRows(rowProducts(points, spanning)) };
}
