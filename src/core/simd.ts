/**
 * Loads the kernels of `simd/`. Products go a block of rows against a block of rows, so that their memory stays small.
 * ONNX Runtime's are asynchronous and split sums by the threads, while nulls and diagrams need exact ties.
 */
import { readFileSync } from 'node:fs';
import { packageFile } from './package.js';

/** These are the fields of a `Matrix`. */
interface Rows {
  rows: number;
  columns: number;
  data: Float64Array;
}

type KernelName =
  | 'pack'
  | 'combine'
  | 'transpose'
  | 'sumRoots'
  | 'orthonormalise'
  | 'cholesky'
  | 'substitute'
  | 'diagonalise'
  | 'undoSteps';

/** The kernels take addresses in bytes, counts and flags. `numbers` is their whole memory. */
interface Room {
  kernels: Record<KernelName, (...values: number[]) => number> & { memory: WebAssembly.Memory };
  numbers: Float64Array;
}

export type Combination = 'product' | 'squared distance';

/** A block of the output then stays in the processor's cache. */
const MOST_ROWS = 304;
const MOST_NUMBERS = 2 ** 18;
const PAGE_BYTES = 2 ** 16;

/** WebAssembly's memory never shrinks, so larger work gets an instance that is dropped afterwards. */
const MOST_KEPT_NUMBERS = 2 ** 22;

let compiled: WebAssembly.Module | undefined;
let kept: Room | undefined;

/** The memory holds whatever the last caller left there, and is good until the next call. */
export function withRoomFor(count: number): Room {
  if (kept && count <= kept.numbers.length) return kept;
  compiled ??= new WebAssembly.Module(readFileSync(packageFile('dist/core/simd.wasm')));
  const isKept = count <= MOST_KEPT_NUMBERS;
  const kernels = (isKept && kept?.kernels) || (new WebAssembly.Instance(compiled).exports as Room['kernels']);
  kernels.memory.grow(Math.max(0, Math.ceil((8 * count - kernels.memory.buffer.byteLength) / PAGE_BYTES)));
  const room = { kernels, numbers: new Float64Array(kernels.memory.buffer) };
  if (isKept) kept = room;
  return room;
}

function padded(rows: number): number {
  return (rows + 3) & ~3;
}

function rowsPerBlock(columns: number): number {
  return Math.min(MOST_ROWS, padded(Math.ceil(MOST_NUMBERS / (columns || 1))));
}

/** Copies a block's rows in, with rows of zeros up to a multiple of four. */
function copyIn(numbers: Float64Array, { columns, data }: Rows, first: number, count: number, to: number): void {
  numbers.set(data.subarray(first * columns, (first + count) * columns), to);
  numbers.fill(0, to + count * columns, to + padded(count) * columns);
}

function copyOut(numbers: Float64Array, from: number, rows: number, columns: number, out: Rows, corner: number): void {
  const stride = padded(columns);
  if (stride === out.columns && stride === columns) out.data.set(numbers.subarray(from, from + rows * stride), corner);
  else
    for (let row = 0; row < rows; row++)
      out.data.set(numbers.subarray(from + row * stride, from + row * stride + columns), corner + row * out.columns);
}

/** Combines the blocks that start at these rows. Where both sides are one matrix, the mirror image is filled in too.
 * For distances, it returns the sum of their roots, each pair once. Without `out`, it does nothing else. */
export function combineBlock(
  how: Combination,
  left: Rows,
  right: Rows,
  first: number,
  firstOther: number,
  out?: Rows,
): number {
  const { columns } = left;
  const size = rowsPerBlock(columns);
  const [count, others] = [Math.min(size, left.rows - first), Math.min(size, right.rows - firstOther)];
  const [rows, otherRows] = [padded(count), padded(others)];
  const panels = Math.max(rows, otherRows) * columns;
  const result = panels + otherRows * columns;
  const mirror = result + rows * otherRows;
  const { kernels, numbers } = withRoomFor(mirror + rows * otherRows);
  const { pack, combine, transpose, sumRoots } = kernels;
  const isDiagonal = left === right && first === firstOther;

  copyIn(numbers, right, firstOther, others, 0);
  pack(0, otherRows, columns, 8 * panels);
  if (!isDiagonal) copyIn(numbers, left, first, count, 0);
  combine(0, rows, 8 * panels, otherRows, columns, 8 * result, Number(how !== 'product'), Number(isDiagonal));
  const total = how === 'product' ? 0 : sumRoots(8 * result, count, others, otherRows, Number(isDiagonal));
  if (!out) return total;
  if (left === right) transpose(8 * result, rows, otherRows, 8 * (isDiagonal ? result : mirror), Number(isDiagonal));
  copyOut(numbers, result, count, others, out, first * out.columns + firstOther);
  if (left === right && !isDiagonal) copyOut(numbers, mirror, others, count, out, firstOther * out.columns + first);
  return total;
}

/** Lists the first rows of each pair of blocks that a whole result needs. */
export function blocksOf(left: Rows, right: Rows): [first: number, firstOther: number][] {
  const [blocks, size]: [[number, number][], number] = [[], rowsPerBlock(left.columns)];
  for (let first = 0; first < left.rows; first += size)
    for (let other = 0; other < (left === right ? first + 1 : right.rows); other += size) blocks.push([first, other]);
  return blocks;
}
