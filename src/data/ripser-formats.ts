/** Reads Ripser's binary, DIPHA and sparse input formats. */
import { maximum } from '../core/arrays.js';
import { fromFlatTriangle } from '../core/distance-matrix.js';
import { UserError } from '../core/errors.js';
import { type Matrix, zeros } from '../core/matrix.js';
import { counted } from '../core/words.js';
import { readBytes } from '../io/text.js';
import { MAX_POINTS } from '../topology/cost.js';
import type { NumberTable } from './number-table.js';

const DIPHA = { magic: 8067171840n, distanceMatrix: 7n, headerBytes: 24 };

/** The file holds the lower triangle as float32, with no header. */
export async function readBinaryTriangle(path: string): Promise<Matrix> {
  const { buffer } = new Uint8Array(await readBytes(path));
  if (buffer.byteLength % 4 !== 0)
    throw new UserError(`${path} is not a whole number of float32 values. Check --format.`);
  return fromFlatTriangle(path, new Float32Array(buffer), 'lower');
}

export async function readDipha(path: string): Promise<Matrix> {
  const { buffer } = new Uint8Array(await readBytes(path));
  const [magic, type, size] = buffer.byteLength < DIPHA.headerBytes ? [] : new BigInt64Array(buffer, 0, 3);
  if (magic !== DIPHA.magic || type !== DIPHA.distanceMatrix)
    throw new UserError(`${path} is not a DIPHA distance matrix. Check --format.`);
  const rows = Number(size);
  if (buffer.byteLength !== DIPHA.headerBytes + 8 * rows * rows)
    throw new UserError(
      `${path} does not hold the distances of the ${counted(rows, 'point')} that it names. Copy it again.`,
    );
  return { rows, columns: rows, data: new Float64Array(buffer, DIPHA.headerBytes) };
}

/** Each line has two points, numbered from 0, and their distance. Points that no line joins are infinitely far apart. */
export function fromTriplets(path: string, { rows, lineNumbers }: NumberTable): Matrix {
  const refuse = (row: number, fault: string): never => {
    throw new UserError(`${path}, line ${lineNumbers[row]}, ${fault}. Mend it, or check --format.`);
  };
  const isPoint = (value: number): boolean => Number.isInteger(value) && value >= 0;
  const odd = rows.findIndex((row) => row.length !== 3 || !isPoint(row[0]) || !isPoint(row[1]));
  if (odd >= 0) refuse(odd, 'is not two numbers of points and a distance');
  const size = 1 + maximum(rows.map(([i, j]) => Math.max(i, j)));
  if (size > MAX_POINTS) throw new UserError(`${path} has ${counted(size, 'point')}. Give at most ${MAX_POINTS}.`);
  const matrix = zeros(size, size);
  const { data } = matrix;
  data.fill(Infinity);
  for (let point = 0; point < size; point++) data[point * size + point] = 0;
  for (const [row, [i, j, distance]] of rows.entries()) {
    const known = data[i * size + j];
    if (known < Infinity && known !== distance) refuse(row, `puts ${distance} between points that are ${known} apart`);
    data[i * size + j] = data[j * size + i] = distance;
  }
  return matrix;
}
