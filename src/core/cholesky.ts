/** Cholesky factorisation: a symmetric positive definite matrix as L Lᵀ, with L lower triangular. */
import { type Matrix, rowOf, zeros } from './matrix.js';
import { withRoomFor } from './simd.js';

export class Cholesky {
  private constructor(private readonly lower: Matrix) {}

  /** Factors the matrix with `ridge` added to its diagonal, or gives nothing if that is singular. */
  static of({ rows: size, data }: Matrix, ridge = 0): Cholesky | undefined {
    const { kernels, numbers } = withRoomFor(data.length);
    numbers.set(data);
    if (!kernels.cholesky(0, size, ridge)) return undefined;
    return new Cholesky({ rows: size, columns: size, data: numbers.slice(0, data.length) });
  }

  get logDeterminant(): number {
    const { rows: size, data } = this.lower;
    let total = 0;
    for (let row = 0; row < size; row++) total += 2 * Math.log(data[row * size + row]);
    return total;
  }

  /** Multiplies by L⁻¹. The dot product of two whitened vectors is their product through the inverse matrix. */
  whiten(vector: Float64Array): Float64Array {
    return this.whitenRows({ rows: 1, columns: vector.length, data: vector }).data;
  }

  whitenRows(vectors: Matrix): Matrix {
    const { rows: size, data: lower } = this.lower;
    const { kernels, numbers } = withRoomFor(lower.length + size);
    const [result, vector] = [zeros(vectors.rows, size), numbers.subarray(lower.length, lower.length + size)];
    numbers.set(lower);
    for (let row = 0; row < vectors.rows; row++) {
      vector.set(rowOf(vectors, row));
      kernels.substitute(0, size, vector.byteOffset, size);
      result.data.set(vector, row * size);
    }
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
}
