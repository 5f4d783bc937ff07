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

/** Returns a view, not a copy. */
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

export function requireFinite(matrix: Matrix, { mayBeInfinite = false } = {}): void {
  const index = matrix.data.findIndex((value) => !Number.isFinite(value) && !(mayBeInfinite && value === Infinity));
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

/** Changes `vector` in place. */
export function addMultiple(vector: Float64Array, factor: number, other: Float64Array): void {
  for (let index = 0; index < vector.length; index++) vector[index] += factor * other[index];
}

/** Finds the first column in which any of four rows is not zero. */
function firstUsedColumn({ rows, columns, data }: Matrix, firstRow: number): number {
  let first = columns;
  for (let row = firstRow; row < Math.min(rows, firstRow + 4); row++) {
    let column = 0;
    while (column < first && data[row * columns + column] === 0) column++;
    first = column;
  }
  return first;
}

/** Multiplies `left` by the transpose of `right`: entry (i, j) is the dot product of their rows i and j. */
export function rowProducts(left: Matrix, right: Matrix): Matrix {
  const product = zeros(left.rows, right.rows);
  const { columns } = left;
  const a = left.data;
  const b = right.data;
  const out = product.data;
  // Two rows against four at a time saves most reads. At an edge the last row stands in for those that are missing.
  // "| 0" spares V8 its checks for overflow.
  for (let j0 = 0; j0 < right.rows; j0 += 4) {
    const j1 = Math.min(j0 + 1, right.rows - 1);
    const j2 = Math.min(j0 + 2, right.rows - 1);
    const j3 = Math.min(j0 + 3, right.rows - 1);
    const bStart0 = (j0 * columns) | 0;
    const bStart1 = (j1 * columns) | 0;
    const bStart2 = (j2 * columns) | 0;
    const bStart3 = (j3 * columns) | 0;
    // That halves the work for a triangle.
    const firstColumn = firstUsedColumn(right, j0);
    for (let i0 = 0; i0 < left.rows; i0 += 2) {
      const i1 = Math.min(i0 + 1, left.rows - 1);
      const aStart0 = (i0 * columns) | 0;
      const aStart1 = (i1 * columns) | 0;
      let sum00 = 0;
      let sum01 = 0;
      let sum02 = 0;
      let sum03 = 0;
      let sum10 = 0;
      let sum11 = 0;
      let sum12 = 0;
      let sum13 = 0;
      for (let column = firstColumn; column < columns; column++) {
        const a0 = a[(aStart0 + column) | 0];
        const a1 = a[(aStart1 + column) | 0];
        const b0 = b[(bStart0 + column) | 0];
        const b1 = b[(bStart1 + column) | 0];
        const b2 = b[(bStart2 + column) | 0];
        const b3 = b[(bStart3 + column) | 0];
        sum00 += a0 * b0;
        sum01 += a0 * b1;
        sum02 += a0 * b2;
        sum03 += a0 * b3;
        sum10 += a1 * b0;
        sum11 += a1 * b1;
        sum12 += a1 * b2;
        sum13 += a1 * b3;
      }
      out[i0 * right.rows + j0] = sum00;
      out[i0 * right.rows + j1] = sum01;
      out[i0 * right.rows + j2] = sum02;
      out[i0 * right.rows + j3] = sum03;
      out[i1 * right.rows + j0] = sum10;
      out[i1 * right.rows + j1] = sum11;
      out[i1 * right.rows + j2] = sum12;
      out[i1 * right.rows + j3] = sum13;
    }
  }
  return product;
}

/**
 * Writes the squared Euclidean distances from rows `first` up to `end` to all earlier rows, on both sides of the diagonal.
 * They are sums of squared differences, since the shortcut through a matrix product cancels badly, and goes negative,
 * when points lie close together.
 */
export function fillSquaredDistances(
  { rows, columns, data }: Matrix,
  first: number,
  end: number,
  out: Float64Array,
): void {
  for (let j = 0; j < end; j++) {
    // Four independent sums keep the processor busy. At the end, the last row stands in for those that are missing.
    for (let i0 = Math.max(first, j + 1); i0 < end; i0 += 4) {
      const i1 = Math.min(i0 + 1, end - 1);
      const i2 = Math.min(i0 + 2, end - 1);
      const i3 = Math.min(i0 + 3, end - 1);
      let sum0 = 0;
      let sum1 = 0;
      let sum2 = 0;
      let sum3 = 0;
      for (let column = 0; column < columns; column++) {
        const own = data[j * columns + column];
        const gap0 = own - data[i0 * columns + column];
        const gap1 = own - data[i1 * columns + column];
        const gap2 = own - data[i2 * columns + column];
        const gap3 = own - data[i3 * columns + column];
        sum0 += gap0 * gap0;
        sum1 += gap1 * gap1;
        sum2 += gap2 * gap2;
        sum3 += gap3 * gap3;
      }
      out[i0 * rows + j] = out[j * rows + i0] = sum0;
      out[i1 * rows + j] = out[j * rows + i1] = sum1;
      out[i2 * rows + j] = out[j * rows + i2] = sum2;
      out[i3 * rows + j] = out[j * rows + i3] = sum3;
    }
  }
}

export function squaredDistances(points: Matrix): Matrix {
  const result = zeros(points.rows, points.rows);
  fillSquaredDistances(points, 0, points.rows, result.data);
  return result;
}
