/** Cholesky factorisation: a symmetric positive definite matrix as L Lᵀ, with L lower triangular. */
import { type Matrix, rowOf } from './matrix.js';

/** A pivot below this share of its diagonal entry is rounding noise: the matrix is singular. */
const SINGULAR = 1e-13;

export class Cholesky {
  private constructor(private readonly lower: Matrix) {}

  /** Factors the matrix with `ridge` added to its diagonal, or gives nothing if that is singular. */
  static of({ rows: size, data }: Matrix, ridge = 0): Cholesky | undefined {
    const factor = new Cholesky({ rows: size, columns: size, data: data.slice() });
    for (let row = 0; row < size; row++) {
      const entries = rowOf(factor.lower, row);
      factor.substitute(entries, row);
      const diagonal = entries[row] + ridge;
      let pivot = diagonal;
      for (let column = 0; column < row; column++) pivot -= entries[column] * entries[column];
      if (!(pivot > SINGULAR * diagonal)) return undefined;
      entries[row] = Math.sqrt(pivot);
    }
    return factor;
  }

  get logDeterminant(): number {
    const { rows: size, data } = this.lower;
    let total = 0;
    for (let row = 0; row < size; row++) total += 2 * Math.log(data[row * size + row]);
    return total;
  }

  /** Multiplies by L⁻¹. The dot product of two whitened vectors is their product through the inverse matrix. */
  whiten(vector: Float64Array): Float64Array {
    const result = vector.slice();
    this.substitute(result, result.length);
    return result;
  }

  whitenRows(vectors: Matrix): Matrix {
    const result = { ...vectors, data: vectors.data.slice() };
    for (let row = 0; row < result.rows; row++) this.substitute(rowOf(result, row), result.columns);
    return result;
  }

  solve(vector: Float64Array): Float64Array {
    const { rows: size, data } = this.lower;
    const result = this.whiten(vector);
    for (let row = size - 1; row >= 0; row--) {
      result[row] /= data[row * size + row];
      for (let column = 0; column < row; column++) result[column] -= result[row] * data[row * size + column];
    }
    return result;
  }

  /** Does forward substitution, in place, on the first `length` entries. */
  private substitute(vector: Float64Array, length: number): void {
    const { rows: size, data } = this.lower;
    let first = 0;
    while (first < length && vector[first] === 0) first++;
    // Two rows at a time halves the reads of the vector. At an odd end the last row stands in twice.
    for (let row = first; row < length; row += 2) {
      const next = Math.min(row + 1, length - 1);
      let own = vector[row];
      let following = vector[next];
      for (let column = first; column < row; column++) {
        const known = vector[column];
        own -= data[row * size + column] * known;
        following -= data[next * size + column] * known;
      }
      vector[row] = own / data[row * size + row];
      if (next > row) vector[next] = (following - data[next * size + row] * vector[row]) / data[next * size + next];
    }
  }
}
