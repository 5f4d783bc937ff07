/** Distance matrices in the shapes that people keep them in. */
import { maximum } from './arrays.js';
import { type Matrix, zeros } from './matrix.js';

/** Two entries of a matrix may differ by this share of its largest and still be one rounded distance. */
const SYMMETRY_TOLERANCE = 1e-6;

/** Says why a matrix is not one of distances, or nothing if it is. */
export function distanceMatrixFault({ rows, columns, data }: Matrix): string | undefined {
  if (rows !== columns) return `it has ${rows} rows and ${columns} columns`;
  const tolerance = SYMMETRY_TOLERANCE * maximum(data);
  for (let i = 0; i < rows; i++) {
    if (Math.abs(data[i * rows + i]) > tolerance) return `row ${i + 1} is not at distance 0 from itself`;
    for (let j = 0; j < i; j++) {
      const [lower, upper] = [data[i * rows + j], data[j * rows + i]];
      if (lower < 0 || upper < 0) return `the distance between points ${j + 1} and ${i + 1} is negative`;
      if (Math.abs(lower - upper) > tolerance)
        return `points ${j + 1} and ${i + 1} are both ${upper} and ${lower} apart`;
    }
  }
  return undefined;
}

/** The full matrix for rows of 1, 2, 3, ... distances, with or without the diagonal. */
export function fromLowerTriangle(rows: Float64Array[]): Matrix {
  const hasDiagonal = rows.every((row) => row.at(-1) === 0);
  const offset = hasDiagonal ? 0 : 1;
  const matrix = zeros(rows.length + offset, rows.length + offset);
  for (const [row, values] of rows.entries()) matrix.data.set(values, (row + offset) * matrix.columns);
  return mirrored(matrix);
}

/** A square matrix with one triangle left at zero, filled in from the other. Any other matrix comes back as it is. */
export function mirrored(matrix: Matrix): Matrix {
  const { rows: size, data } = matrix;
  if (size !== matrix.columns) return matrix;
  const isUpper = (index: number): boolean => index % size > index / size;
  const isEmpty = (upper: boolean): boolean => data.every((value, index) => value === 0 || isUpper(index) !== upper);
  if (!isEmpty(true) && !isEmpty(false)) return matrix;
  return {
    ...matrix,
    data: data.map((value, index) => value + data[(index % size) * size + Math.floor(index / size)]),
  };
}
