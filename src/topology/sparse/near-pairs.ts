/** Lists the pairs of points within a threshold, by a k-d tree, or those of a distance matrix. */

import { sum } from '../../core/arrays.js';
import { type Matrix, rowOf } from '../../core/matrix.js';
import { type Kernel, type RunChunks, sharedArray } from '../../core/parallel.js';
import { doubled } from '../pairs.js';
import { partition } from '../sort.js';

/** Three numbers for each pair: the higher vertex, the lower one, and their squared distance. */
export type NearPairs = Float64Array;

const LEAF_POINTS = 12;
const HEADS_PER_TREE_CHUNK = 256;

/**
 * The points are in the tree's order. Node n has the children 2n and 2n + 1, which hold the two halves of its points. Its
 * box is from `lows[n * columns]` and `highs[n * columns]` on.
 */
interface Tree {
  points: Matrix;
  lows: Float64Array;
  highs: Float64Array;
}

/** Splits each box across its longest side. `rows` gives the input's row for each vertex. */
function buildTree(given: Matrix): Tree & { rows: Int32Array } {
  const { rows: size, columns, data } = given;
  const rows = new Int32Array(size).map((_, row) => row);
  const nodes = 2 ** (Math.ceil(Math.log2(Math.max(1, size / LEAF_POINTS))) + 1);
  const lows = sharedArray(Float64Array, nodes * columns).fill(Infinity);
  const highs = sharedArray(Float64Array, nodes * columns).fill(-Infinity);
  const build = (node: number, start: number, end: number): void => {
    const box = node * columns;
    for (let at = start; at < end; at++) {
      for (let axis = 0; axis < columns; axis++) {
        const value = data[rows[at] * columns + axis];
        if (value < lows[box + axis]) lows[box + axis] = value;
        if (value > highs[box + axis]) highs[box + axis] = value;
      }
    }
    if (end - start <= LEAF_POINTS) return;
    let longest = 0;
    for (let axis = 1; axis < columns; axis++)
      if (highs[box + axis] - lows[box + axis] > highs[box + longest] - lows[box + longest]) longest = axis;
    const middle = (start + end) >> 1;
    partition(rows, start, end, middle, data, columns, longest);
    build(2 * node, start, middle);
    build(2 * node + 1, middle, end);
  };
  build(1, 0, size);
  const points = { ...given, data: sharedArray(Float64Array, data.length) };
  for (let vertex = 0; vertex < size; vertex++) points.data.set(rowOf(given, rows[vertex]), vertex * columns);
  return { points, lows, highs, rows };
}

class NearPairList {
  private data = new Float64Array(3 * 1024);
  length = 0;

  add(head: number, tail: number, value: number): void {
    if (this.length === this.data.length) this.data = doubled(this.data);
    this.data[this.length++] = head;
    this.data[this.length++] = tail;
    this.data[this.length++] = value;
  }

  take(): NearPairs {
    const pairs = this.data.slice(0, this.length);
    this.length = 0;
    return pairs;
  }
}

export function squaredBetween({ columns, data }: Matrix, first: number, second: number): number {
  let total = 0;
  for (let axis = 0; axis < columns; axis++) {
    const gap = data[first * columns + axis] - data[second * columns + axis];
    total += gap * gap;
  }
  return total;
}

/** Rounding never makes a box's distance exceed a point's in it, since each term and each sum rounds monotonically. */
function search(
  tree: Tree,
  longest: number,
  head: number,
  node: number,
  start: number,
  end: number,
  found: NearPairList,
): void {
  const { lows, highs } = tree;
  const { columns, data } = tree.points;
  const own = head * columns;
  let toBox = 0;
  for (let axis = 0; axis < columns; axis++) {
    const below = lows[node * columns + axis] - data[own + axis];
    const above = data[own + axis] - highs[node * columns + axis];
    if (below > 0) toBox += below * below;
    else if (above > 0) toBox += above * above;
  }
  if (toBox > longest) return;
  if (end - start > LEAF_POINTS) {
    const middle = (start + end) >> 1;
    search(tree, longest, head, 2 * node, start, middle, found);
    if (middle < head) search(tree, longest, head, 2 * node + 1, middle, end, found);
    return;
  }
  for (let tail = start; tail < end && tail < head; tail++) {
    const value = squaredBetween(tree.points, head, tail);
    if (value <= longest) found.add(head, tail, value);
  }
}

/** `room` counts down the pairs that may still be found. A chunk may be done twice, so it starts at twice their limit. */
export const searchTree: Kernel<{ tree: Tree; longest: number; room: Int32Array }, NearPairs> = {
  name: 'searchTree',
  prepare({ tree, longest, room }) {
    const found = new NearPairList();
    return (chunk) => {
      const end = Math.min(tree.points.rows, (chunk + 1) * HEADS_PER_TREE_CHUNK);
      for (let head = chunk * HEADS_PER_TREE_CHUNK; head < end && Atomics.load(room, 0) >= 0; head++) {
        const before = found.length;
        search(tree, longest, head, 1, 0, tree.points.rows, found);
        Atomics.sub(room, 0, (found.length - before) / 3);
      }
      return found.take();
    };
  },
};

export interface FoundPairs {
  /** The input's row for each vertex. */
  rows: number[];
  chunks: NearPairs[];
}

export function pairCount({ chunks }: FoundPairs): number {
  return sum(chunks.map(({ length }) => length)) / 3;
}

/** The search gives up at some point past `most` pairs. */
export function pairsOfPoints(points: Matrix, longest: number, most: number, run: RunChunks): FoundPairs {
  const { rows, ...tree } = buildTree(points);
  const room = sharedArray(Int32Array, 1).fill(2 * most + 2);
  return {
    rows: Array.from(rows),
    chunks: run(searchTree, { tree, longest, room }, Math.ceil(points.rows / HEADS_PER_TREE_CHUNK)),
  };
}

export function pairsOfDistances({ rows: size, data }: Matrix, unit: number, longest: number): FoundPairs {
  const found = new NearPairList();
  for (let head = 0; head < size; head++) {
    for (let tail = 0; tail < head; tail++) {
      const distance = data[head * size + tail] / unit;
      if (distance * distance <= longest) found.add(head, tail, distance * distance);
    }
  }
  return { rows: Array.from({ length: size }, (_, row) => row), chunks: [found.take()] };
}
