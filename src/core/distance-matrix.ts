/** Recognises distance matrices, and builds full ones from triangles. */
import { UserError } from './errors.js';
import { type Matrix, zeros } from './matrix.js';

/**
 * How far entries may be off, as shares of the largest. Float32 distances that come from a matrix product, as
 * `torch.cdist`'s do, are far less exact on the diagonal: its error grows with the points' distance from the origin, which
 * for a layer's states is many times their distance from each other.
 */
const ROUNDING = { symmetry: 1e-5, diagonal: 0.05 };
/** These can be generous, since points are hardly ever this close to a distance matrix by chance. */
const RESEMBLANCE = { symmetry: 0.05, diagonal: 0.05 };

/** Says why a matrix is not one of distances, or nothing if it is. */
export function distanceMatrixFault({ rows, columns, data }: Matrix, slack = ROUNDING): string | undefined {
  if (rows !== columns) return `it has ${rows} rows and ${columns} columns`;
  const largest = data.reduce((most, value) => (value > most && value < Infinity ? value : most), 0);
  for (let i = 0; i < rows; i++) {
    if (Math.abs(data[i * rows + i]) > slack.diagonal * largest) return `row ${i + 1} is not at distance 0 from itself`;
    for (let j = 0; j < i; j++) {
      const [lower, upper] = [data[i * rows + j], data[j * rows + i]];
      if (lower < 0 || upper < 0) return `the distance between points ${j + 1} and ${i + 1} is negative`;
      if (Math.abs(lower - upper) > slack.symmetry * largest)
        return `points ${j + 1} and ${i + 1} are both ${upper} and ${lower} apart`;
    }
  }
  return undefined;
}

export function resemblesDistances(matrix: Matrix): boolean {
  return matrix.rows > 1 && !distanceMatrixFault(mirrored(matrix), RESEMBLANCE);
}

/** Correlations, cosines and covariances are symmetric, and none exceeds the geometric mean of its two diagonal entries. */
export function resemblesSimilarities({ rows, columns, data }: Matrix): boolean {
  const diagonal = (point: number): number => data[point * rows + point];
  const fits = (value: number, index: number): boolean => {
    const [i, j] = [Math.floor(index / rows), index % rows];
    const bound = Math.sqrt(diagonal(i) * diagonal(j));
    const slack = RESEMBLANCE.symmetry * bound;
    return diagonal(i) > 0 && Math.abs(value) <= bound + slack && Math.abs(value - data[j * rows + i]) <= slack;
  };
  return rows > 1 && rows === columns && data.every(fits);
}

export type Triangle = 'lower' | 'upper';

/** Rows of 1, 2, 3, ... values are a lower triangle, and the reverse an upper one. */
export function triangleOf(rows: readonly ArrayLike<number>[]): Triangle | undefined {
  if (rows.every(({ length }, row) => length === row + 1)) return 'lower';
  return rows.every(({ length }, row) => length === rows.length - row) ? 'upper' : undefined;
}

/** The rows may come with or without the diagonal. */
export function fromTriangle(rows: readonly ArrayLike<number>[], triangle: Triangle): Matrix {
  const hasDiagonal = rows.every((row) => row[triangle === 'lower' ? row.length - 1 : 0] === 0);
  const offset = hasDiagonal ? 0 : 1;
  const size = rows.length + offset;
  const matrix = zeros(size, size);
  for (const [row, values] of rows.entries())
    matrix.data.set(values, triangle === 'lower' ? (row + offset) * size : row * size + row + offset);
  return mirrored(matrix);
}

/** `values` lists the triangle row after row, without the diagonal. */
export function fromFlatTriangle(source: string, values: ArrayLike<number>, triangle: Triangle): Matrix {
  const size = (1 + Math.sqrt(1 + 8 * values.length)) / 2;
  if (!Number.isInteger(size) || size < 2)
    throw new UserError(
      `${source} has ${values.length} distances, which make no triangle. Check that it is whole, and --format.`,
    );
  const matrix = zeros(size, size);
  for (let i = 0, next = 0; i < size; i++) {
    const [from, to] = triangle === 'lower' ? [0, i] : [i + 1, size];
    for (let j = from; j < to; j++) matrix.data[i * size + j] = matrix.data[j * size + i] = values[next++];
  }
  return matrix;
}

/** Fills a triangle of zeros from the other triangle. Any other matrix comes back as it is. */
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
