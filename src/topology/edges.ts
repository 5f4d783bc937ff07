/** The edges of a filtration in order of length. An edge is known by its rank in that order. */
import { sharedArray } from '../core/parallel.js';
import type { Metric } from './metric.js';
import { sortByValue } from './sort.js';

export interface Edges {
  count: number;
  /** By rank: the edge's higher vertex in the upper 16 bits, and its lower one in the rest. */
  ends: Uint32Array;
  /** The rank of the edge at each place of the distance matrix, or `NO_EDGE`. */
  ranks: Int32Array;
  /** From `[i * size]` on, the `degrees[i]` neighbours of vertex i, in the order of their edges. */
  neighbours: Uint16Array;
  degrees: Int32Array;
}

/** This rank is later than every edge. It stands on the diagonal too. */
export const NO_EDGE = 2 ** 30 - 1;

/** Lists the places below the diagonal whose value is above `least` and at most `longest`. */
export function cellsWithin(
  { size, squared }: Pick<Metric, 'size' | 'squared'>,
  least: number,
  longest: number,
): Uint32Array {
  const cells = new Uint32Array((size * (size - 1)) / 2);
  let count = 0;
  for (let i = 0; i < size; i++) {
    for (let cell = i * size, end = cell + i; cell < end; cell++)
      if (squared[cell] <= longest && squared[cell] > least) cells[count++] = cell;
  }
  return cells.subarray(0, count);
}

/** `ends` comes in holding each edge's place in the distance matrix. */
function indexEdges(size: number, { ends, ranks, neighbours, degrees }: Edges): void {
  for (let rank = 0; rank < ends.length; rank++) {
    const i = (ends[rank] / size) | 0;
    const j = ends[rank] - i * size;
    ends[rank] = (i << 16) | j;
    ranks[i * size + j] = ranks[j * size + i] = rank;
    neighbours[i * size + degrees[i]++] = j;
    neighbours[j * size + degrees[j]++] = i;
  }
}

/** Sorts the edges whose squared length is at most `longest`. Ties are broken by vertex numbers. */
export function sortEdges(metric: Metric, longest: number): Edges {
  const { size, squared } = metric;
  const unsorted = cellsWithin(metric, -1, longest);
  const edges = {
    count: unsorted.length,
    ends: sortByValue(unsorted, squared, sharedArray(Uint32Array, unsorted.length)),
    ranks: sharedArray(Int32Array, size * size).fill(NO_EDGE),
    neighbours: sharedArray(Uint16Array, size * size),
    degrees: sharedArray(Int32Array, size),
  };
  indexEdges(size, edges);
  return edges;
}
