/** Orthonormal directions to project centred points on. A cloud that spans too few directions gives fewer. */
import { orthonormalise } from '../core/factors.js';
import { addMultiple, type Matrix, rowOf, rowProducts, selectRows, transpose } from '../core/matrix.js';
import { type Random, seededRandom } from '../core/random.js';
import type { Arithmetic } from './arithmetic.js';
import { eigenpairsWithin, gaussianMatrix, leadingEigenpairs } from './linear-algebra.js';

/** Spare directions in the sketch make its last wanted ones converge much faster. */
const OVERSAMPLING = 10;
/** A direction with less than this share of the largest variance is rounding noise. */
const NEGLIGIBLE_VARIANCE = 1e-14;

/** Drops directions without variance, and turns each so that its largest entry is positive. */
function canonicalBasis(directions: Matrix, variances: number[]): Matrix {
  const kept = variances.flatMap((variance, row) => (variance > NEGLIGIBLE_VARIANCE * variances[0] ? [row] : []));
  const basis = orthonormalise(selectRows(directions, kept));
  for (let row = 0; row < basis.rows; row++) {
    const direction = rowOf(basis, row);
    let largest = 0;
    for (let at = 0; at < direction.length; at++)
      if (Math.abs(direction[at]) > Math.abs(largest)) largest = direction[at];
    if (largest < 0) addMultiple(direction, -2, direction);
  }
  return basis;
}

/** Uniformly random directions, chosen without looking at the points. */
export function randomBasis(width: number, dims: number, random: Random): Matrix {
  return orthonormalise(gaussianMatrix(dims, width, random));
}

let lastSketch: { seed: number; sketch: Matrix } | undefined;

/** A null's draws all start from one sketch, which takes as long to draw as a product does. */
function sketchOf(rows: number, columns: number, seed: number): Matrix {
  if (lastSketch?.seed !== seed || lastSketch.sketch.rows !== rows || lastSketch.sketch.columns !== columns)
    lastSketch = { seed, sketch: gaussianMatrix(rows, columns, seededRandom(seed, 'sketch')) };
  return lastSketch.sketch;
}

/** Randomised subspace iteration (Halko, Martinsson and Tropp), with directions in order of variance. */
export async function subspaceBasis(
  offsets: Matrix,
  { dims, iterations, seed }: ReducerSettings,
  arithmetic: Arithmetic,
): Promise<Matrix> {
  const coordinates = transpose(offsets);
  let basis = sketchOf(Math.min(dims + OVERSAMPLING, offsets.columns), offsets.columns, seed);
  for (let step = 0; step < iterations; step++) {
    basis = orthonormalise(await arithmetic.rowProducts(await arithmetic.rowProducts(basis, offsets), coordinates));
  }
  const projected = await arithmetic.rowProducts(basis, offsets);
  const { values, vectors } = eigenpairsWithin(basis, rowProducts(projected, projected), dims);
  return canonicalBasis(vectors, values);
}

/** Exact principal directions, from the smaller of the Gram and scatter matrices. */
export async function principalBasis(offsets: Matrix, dims: number, arithmetic: Arithmetic): Promise<Matrix> {
  // The start of the iteration does not affect where it ends.
  const random = seededRandom(0, 'eigenvectors');
  const coordinates = transpose(offsets);
  const isWide = offsets.rows < offsets.columns;
  const factor = isWide ? offsets : coordinates;
  const { values, vectors } = leadingEigenpairs(
    symmetrised(await arithmetic.rowProducts(factor, factor)),
    dims,
    random,
  );
  return canonicalBasis(isWide ? await arithmetic.rowProducts(vectors, coordinates) : vectors, values);
}

/** A device may round the two triangles differently. */
function symmetrised(square: Matrix): Matrix {
  const turned = transpose(square).data;
  return { ...square, data: square.data.map((value, index) => (value + turned[index]) / 2) };
}

/** Each point's coordinates in the basis, padded with zeros to `dims`. */
export function project(offsets: Matrix, basis: Matrix, dims: number, arithmetic: Arithmetic): Promise<Matrix> {
  const padded = { rows: dims, columns: basis.columns, data: new Float64Array(dims * basis.columns) };
  padded.data.set(basis.data);
  return arithmetic.rowProducts(offsets, padded);
}

export interface ReducerSettings {
  dims: number;
  iterations: number;
  seed: number;
}
