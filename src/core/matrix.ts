import { UserError } from './errors.js';
import { blocksOf, type Combination, combineBlock } from './simd.js';

/** A dense matrix: entry (i, j) is `data[i * columns + j]`. A cloud has one point per row. */ import type { HostTensor } from './tensor.js';

export interface Matrix {
  rows: number;
  columns: number;
  data: Float64Array;
}

export function zeros(rows: number, columns: number): Matrix {
  return { rows, columns, data: new Float64Array(rows * columns) };
}

export function asMatrix({ shape: [rows, columns], data }: HostTensor): Matrix {
  return { rows, columns, data: new Float64Array(data) };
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
  const { data } = matrix;
  let index = 0;
  while (index < data.length && (Number.isFinite(data[index]) || (mayBeInfinite && data[index] === Infinity))) index++;
  if (index === data.length) return;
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

/** With a `power` of 2, these are the means of the squares. */
export function columnMeans({ rows, columns, data }: Matrix, power: 1 | 2 = 1): Float64Array {
  const sums = new Float64Array(columns);
  for (let row = 0, at = 0; row < rows; row++) {
    if (power === 1) for (let column = 0; column < columns; column++) sums[column] += data[at++];
    else for (let column = 0; column < columns; column++) sums[column] += data[at] * data[at++];
  }
  for (let column = 0; column < columns; column++) sums[column] /= rows;
  return sums;
}

export function centred(points: Matrix): Matrix {
  const { rows, columns } = points;
  const means = columnMeans(points);
  const [given, data] = [points.data, new Float64Array(points.data.length)];
  for (let row = 0, at = 0; row < rows; row++)
    for (let column = 0; column < columns; column++, at++) data[at] = given[at] - means[column];
  return { rows, columns, data };
}

/** Gives the root mean square length of the rows. */
export function radiusOf({ rows, data }: Matrix): number {
  return Math.sqrt(dot(data, data) / rows);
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

/** Sums a square matrix over these rows and the same columns. */
export function blockSum({ columns, data }: Matrix, rows: readonly number[]): number {
  let total = 0;
  for (const row of rows) for (let at = 0; at < rows.length; at++) total += data[row * columns + rows[at]];
  return total;
}

export function scaled(matrix: Matrix, factor: number): Matrix {
  const data = new Float64Array(matrix.data.length);
  for (let index = 0; index < data.length; index++) data[index] = factor * matrix.data[index];
  return { ...matrix, data };
}

function combined(how: Combination, left: Matrix, right: Matrix): Matrix {
  const result = zeros(left.rows, right.rows);
  for (const [first, firstOther] of blocksOf(left, right)) combineBlock(how, left, right, first, firstOther, result);
  return result;
}

/** Multiplies `left` by the transpose of `right`: entry (i, j) is the dot product of their rows i and j. */
export function rowProducts(left: Matrix, right: Matrix): Matrix {
  return combined('product', left, right);
}

/** These are sums of squared differences. The shortcut through a product cancels badly when points lie close together. */
export function squaredDistances(points: Matrix, others = points): Matrix {
  return combined('squared distance', points, others);
}
