/** Rotates a cloud at random in sample space, which keeps its mean and covariance and nothing else. */

import { range, sum } from '../core/arrays.js';
import { orthonormalise } from '../core/factors.js';
import {
  addMultiple,
  columnMeans,
  dot,
  type Matrix,
  rowOf,
  rowProducts,
  selectRows,
  transpose,
  zeros,
} from '../core/matrix.js';
import { sharedArray } from '../core/parallel.js';
import { seededRandom, shuffled } from '../core/random.js';
import { gaussianMatrix } from '../reduce/linear-algebra.js';

export interface Rotatable {
  /** [coordinates, texts − 1]: each coordinate's centred values, in an orthonormal basis of the centred vectors. */
  contrasts: Matrix;
  mean: Float64Array;
}

/** One draw's randomness, which all layers share. */
export interface Rotation {
  /** [texts, texts − 1]: a uniformly random orthonormal basis of the centred vectors, in its columns. */
  frame: Matrix;
  /** Row i gets the norm of text `order[i]`. */
  order: number[];
}

/** Helmert's basis: each row against the mean of those before it. */
function contrastsOf(points: Matrix): Matrix {
  const contrasts = zeros(points.rows - 1, points.columns);
  const total = new Float64Array(points.columns);
  for (let count = 1; count < points.rows; count++) {
    addMultiple(total, 1, rowOf(points, count - 1));
    const weight = 1 / Math.sqrt(count * (count + 1));
    addMultiple(rowOf(contrasts, count - 1), weight, total);
    addMultiple(rowOf(contrasts, count - 1), -count * weight, rowOf(points, count));
  }
  return transpose(contrasts);
}

/** The contrasts are put in shared memory, so that threads need no copies. */
export function rotatable(points: Matrix): Rotatable {
  const contrasts = contrastsOf(points);
  const data = sharedArray(Float64Array, contrasts.data.length);
  data.set(contrasts.data);
  return { contrasts: { ...contrasts, data }, mean: columnMeans(points) };
}

export function rotationOf(texts: number, seed: number, draw: number): Rotation {
  const random = seededRandom(seed, `null ${draw}`);
  const vectors = gaussianMatrix(texts - 1, texts, random);
  for (let row = 0; row < vectors.rows; row++) {
    const vector = rowOf(vectors, row);
    const centre = sum(vector) / texts;
    vector.set(vector.map((value) => value - centre));
  }
  return { frame: transpose(orthonormalise(vectors)), order: shuffled(range(texts), random) };
}

/** With `norms`, the rows are stretched to those, in the rotation's order. With `copies`, each row is that of the text there. */
export function rotated(
  { contrasts, mean }: Rotatable,
  { frame, order }: Rotation,
  norms?: number[],
  copies?: number[],
): Matrix {
  const points = rowProducts(frame, contrasts);
  for (let row = 0; row < points.rows; row++) {
    const point = rowOf(points, row);
    const stretch = norms ? norms[order[row]] / Math.sqrt(dot(point, point)) : 1;
    for (let column = 0; column < point.length; column++) point[column] = mean[column] + stretch * point[column];
  }
  if (!copies) return points;
  // A text's point is the one with its norm, so that a lone outlier is not repeated into a cluster.
  const rowWith = new Map(order.map((text, row) => [text, row]));
  return selectRows(
    points,
    copies.map((text) => rowWith.get(text) as number),
  );
}
