/** The edges of a filtration in order of length. An edge is known by its rank in that order. */
import type { Metric } from './metric.js';

export interface Edges {
  count: number;
  /** The edge of rank r joins i > j, where `cells[r]` is `i * size + j`: its place in the distance matrix. */
  cells: Uint32Array;
  /** The rank of the edge at each place of the distance matrix. Undefined for edges that were left out. */
  ranks: Int32Array;
}

const RADIX_BITS = 11;
const RADIX_MASK = (1 << RADIX_BITS) - 1;
const LONGEST_INSERTION_SORT = 32;

/** Cells with a sort key each. */
interface Keyed {
  cells: Uint32Array;
  keys: Uint32Array;
}

function radixPass(from: Keyed, to: Keyed, shift: number): void {
  const { cells, keys } = from;
  const starts = new Uint32Array(RADIX_MASK + 2);
  for (let index = 0; index < keys.length; index++) starts[((keys[index] >>> shift) & RADIX_MASK) + 1]++;
  for (let digit = 0; digit <= RADIX_MASK; digit++) starts[digit + 1] += starts[digit];
  for (let index = 0; index < keys.length; index++) {
    const place = starts[(keys[index] >>> shift) & RADIX_MASK]++;
    to.cells[place] = cells[index];
    to.keys[place] = keys[index];
  }
}

function sortRun(cells: Uint32Array, start: number, end: number, squared: Float64Array): void {
  if (end - start > LONGEST_INSERTION_SORT) {
    cells.subarray(start, end).sort((a, b) => squared[a] - squared[b] || a - b);
    return;
  }
  for (let next = start + 1; next < end; next++) {
    const cell = cells[next];
    let place = next;
    for (; place > start && squared[cells[place - 1]] > squared[cell]; place--) cells[place] = cells[place - 1];
    cells[place] = cell;
  }
}

/** A radix sort on the upper half of each double's bits nearly sorts them. Runs of equal halves are then short. */
function sortedCells({ size, squared }: Metric, longest: number): Uint32Array {
  const halves = new Uint32Array(squared.buffer, squared.byteOffset, 2 * squared.length);
  const allCells = new Uint32Array((size * (size - 1)) / 2);
  let count = 0;
  for (let i = 0; i < size; i++) {
    for (let cell = i * size; cell < i * size + i; cell++) if (squared[cell] <= longest) allCells[count++] = cell;
  }
  const cells = allCells.subarray(0, count);
  const unsorted = { cells, keys: cells.map((cell) => halves[2 * cell + 1]) };
  const sorted = { cells: new Uint32Array(count), keys: new Uint32Array(count) };
  radixPass(unsorted, sorted, 0);
  radixPass(sorted, unsorted, RADIX_BITS);
  radixPass(unsorted, sorted, 2 * RADIX_BITS);
  for (let start = 0, end = 1; start < count; start = end++) {
    while (end < count && sorted.keys[end] === sorted.keys[start]) end++;
    if (end - start > 1) sortRun(sorted.cells, start, end, squared);
  }
  return sorted.cells;
}

/** The edges whose squared length is at most `longest`. Ties are broken by vertex numbers. */
export function sortEdges(metric: Metric, longest: number): Edges {
  const { size } = metric;
  const cells = sortedCells(metric, longest);
  const ranks = new Int32Array(size * size);
  for (let rank = 0; rank < cells.length; rank++) {
    const cell = cells[rank];
    ranks[cell] = ranks[(cell % size) * size + ((cell / size) | 0)] = rank;
  }
  return { count: cells.length, cells, ranks };
}
