/** Orthonormal bases and eigenpairs, which take `ml-matrix` several times as long. A basis has one vector per row. */
import { largestMagnitude, range } from './arrays.js';
import { type Matrix, scaled, transpose } from './matrix.js';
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

/** An eigenvalue takes two or three sweeps over half the rows. There is room to record eight, at three numbers a row. */
const RECORD_PER_CELL = 12;
/** WebAssembly's memory ends at 4 GB. Pages that are never written cost nothing. */
const MOST_NUMBERS = 2 ** 29 - 2 ** 20;

/** Gives all the eigenvalues, and the vectors of the `count` largest. */
export function eigenpairsOf(symmetric: Matrix, count = symmetric.rows): Eigenpairs {
  const { rows: size } = symmetric;
  if (size === 0) return { values: [], vectors: symmetric };
  const [columnsAt, valuesAt] = [size * size, size * (size + count)];
  const recordAt = valuesAt + 3 * size;
  const limit = Math.min(MOST_NUMBERS, recordAt + RECORD_PER_CELL * (size + 10) ** 2);
  const { kernels, numbers } = withRoomFor(limit);
  // A power of two scales exactly.
  const unit = 2 ** Math.max(-1022, Math.min(1023, Math.ceil(Math.log2(largestMagnitude(symmetric.data)))));
  numbers.set(scaled(symmetric, 1 / unit).data);
  const end = kernels.diagonalise(0, size, 8 * valuesAt, 8 * recordAt, 8 * limit);
  if (end === 0) throw new Error('The eigenvalues did not converge');
  const order = range(size).sort((a, b) => numbers[valuesAt + b] - numbers[valuesAt + a]);
  const data = numbers.subarray(columnsAt, valuesAt).fill(0);
  for (const column of range(count)) data[order[column] * count + column] = 1;
  kernels.undoSteps(0, size, 8 * recordAt, end, 8 * columnsAt, count, 8 * (valuesAt + size));
  return {
    values: order.map((at) => unit * numbers[valuesAt + at]),
    vectors: transpose({ rows: size, columns: count, data }),
  };
}
