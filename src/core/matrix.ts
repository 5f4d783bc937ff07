import { UserError } from './errors.js';

/** A dense matrix: entry (i, j) is `data[i * columns + j]`. A cloud has one point per row. */
export interface Matrix {
  rows: number;
  columns: number;
  data: Float64Array;
}

export function zeros(rows: number, columns: number): Matrix {
  return { rows, columns, data: new Float64Array(rows * columns) };
}

export function identity(size: number): Matrix {
  const matrix = zeros(size, size);
  for (let row = 0; row < size; row++) matrix.data[row * size + row] = 1;
  return matrix;
}

/** A view of one row. */
export function rowOf(matrix: Matrix, row: number): Float64Array {
  return matrix.data.subarray(row * matrix.columns, (row + 1) * matrix.columns);
}

export function matrixFromRows(rows: readonly ArrayLike<number>[]): Matrix {
  const matrix = zeros(rows.length, rows[0]?.length ?? 0);
  rows.forEach((values, row) => {
    if (values.length !== matrix.columns) {
      throw new UserError(
        `Row ${row + 1} has ${values.length} values, but row 1 has ${matrix.columns}. Make them equal.`,
      );
    }
    rowOf(matrix, row).set(values);
  });
  return matrix;
}

export function requireFinite(matrix: Matrix): void {
  const index = matrix.data.findIndex((value) => !Number.isFinite(value));
  if (index < 0) return;
  const place = `Row ${Math.floor(index / matrix.columns) + 1}, column ${(index % matrix.columns) + 1}`;
  throw new UserError(`${place} is ${matrix.data[index]}. Every value must be a finite number.`);
}

export function selectRows(matrix: Matrix, rows: readonly number[]): Matrix {
  const selected = zeros(rows.length, matrix.columns);
  for (const [position, row] of rows.entries()) rowOf(selected, position).set(rowOf(matrix, row));
  return selected;
}

export function transpose({ rows, columns, data }: Matrix): Matrix {
  const result = zeros(columns, rows);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) result.data[column * rows + row] = data[row * columns + column];
  }
  return result;
}

export function columnMeans({ rows, columns, data }: Matrix): Float64Array {
  const sums = new Float64Array(columns);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) sums[column] += data[row * columns + column];
  }
  return sums.map((total) => total / rows);
}

/** The cloud moved so that its mean is the origin. */
export function centred(points: Matrix): Matrix {
  const means = columnMeans(points);
  const result = zeros(points.rows, points.columns);
  for (let index = 0; index < points.data.length; index++) {
    result.data[index] = points.data[index] - means[index % points.columns];
  }
  return result;
}

export function dot(left: Float64Array, right: Float64Array): number {
  let total = 0;
  for (let index = 0; index < left.length; index++) total += left[index] * right[index];
  return total;
}

/** Adds `factor` times `other` to `vector`, in place. */
export function addMultiple(vector: Float64Array, factor: number, other: Float64Array): void {
  for (let index = 0; index < vector.length; index++) vector[index] += factor * other[index];
}

/** `left` times the transpose of `right`: entry (i, j) is the dot product of their rows i and j. */
export function rowProducts(left: Matrix, right: Matrix): Matrix {
  const product = zeros(left.rows, right.rows);
  const { columns } = left;
  const [a, b, out] = [left.data, right.data, product.data];
  // Two rows against two at a time halves the reads. At an odd edge the last row stands in twice.
  for (let i0 = 0; i0 < left.rows; i0 += 2) {
    const i1 = Math.min(i0 + 1, left.rows - 1);
    for (let j0 = 0; j0 < right.rows; j0 += 2) {
      const j1 = Math.min(j0 + 1, right.rows - 1);
      let sum00 = 0;
      let sum01 = 0;
      let sum10 = 0;
      let sum11 = 0;
      for (let column = 0; column < columns; column++) {
        const a0 = a[i0 * columns + column];
        const a1 = a[i1 * columns + column];
        const b0 = b[j0 * columns + column];
        const b1 = b[j1 * columns + column];
        sum00 += a0 * b0;
        sum01 += a0 * b1;
        sum10 += a1 * b0;
        sum11 += a1 * b1;
      }
      out[i0 * right.rows + j0] = sum00;
      out[i0 * right.rows + j1] = sum01;
      out[i1 * right.rows + j0] = sum10;
      out[i1 * right.rows + j1] = sum11;
    }
  }
  return product;
}

/**
 * Squared Euclidean distances between all rows. They are sums of squared differences, since the shortcut through a
 * matrix product cancels badly, and goes negative, when points lie close together.
 */
export function squaredDistances({ rows, columns, data }: Matrix): Matrix {
  const result = zeros(rows, rows);
  const out = result.data;
  for (let i = 0; i < rows; i++) {
    // Two independent sums keep the processor busy. The second may be the diagonal's, which is zero.
    for (let j = 0; j < i; j += 2) {
      let first = 0;
      let second = 0;
      for (let column = 0; column < columns; column++) {
        const own = data[i * columns + column];
        const toFirst = own - data[j * columns + column];
        const toSecond = own - data[(j + 1) * columns + column];
        first += toFirst * toFirst;
        second += toSecond * toSecond;
      }
      out[i * rows + j] = out[j * rows + i] = first;
      out[i * rows + j + 1] = out[(j + 1) * rows + i] = second;
    }
  }
  return result;
}
