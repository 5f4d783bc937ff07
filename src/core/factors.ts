/** Orthonormal bases and eigenpairs. A basis has one vector per row. */
import { largestMagnitude, range } from './arrays.js';
import { identity, type Matrix, scaled, selectRows } from './matrix.js';
import { withRoomFor } from './simd.js';

export interface Eigenpairs {
  /** The largest eigenvalue comes first. */
  values: number[];
  vectors: Matrix;
}

/** An orthonormal basis of the rows' span, by Gram-Schmidt. Dependent rows are dropped. */
export function orthonormalise({ rows, columns, data }: Matrix): Matrix {
  const { kernels, numbers } = withRoomFor(data.length);
  numbers.set(data);
  const kept = kernels.orthonormalise(0, rows, columns);
  return { rows: kept, columns, data: numbers.slice(0, kept * columns) };
}

/** Without `withVectors`, which take most of the time, the vectors have no columns. */
export function eigenpairsOf(symmetric: Matrix, withVectors = true): Eigenpairs {
  const { rows: size } = symmetric;
  const width = withVectors ? size : 0;
  const [vectorsAt, valuesAt] = [size * size, size * (size + width)];
  const { kernels, numbers } = withRoomFor(valuesAt + 3 * size);
  // A power of two scales exactly.
  const unit = 2 ** Math.ceil(Math.log2(largestMagnitude(symmetric.data) || 1));
  numbers.set(scaled(symmetric, 1 / unit).data);
  numbers.set(identity(width).data, vectorsAt);
  kernels.diagonalise(0, size, 8 * valuesAt, 8 * vectorsAt, width);
  const order = range(size).sort((a, b) => numbers[valuesAt + b] - numbers[valuesAt + a]);
  return {
    values: order.map((at) => unit * numbers[valuesAt + at]),
    vectors: selectRows({ rows: size, columns: width, data: numbers.subarray(vectorsAt, valuesAt) }, order),
  };
}
