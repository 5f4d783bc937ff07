/**
 * The edges below a threshold, as lists of neighbours, so that memory follows the edges. An edge's key is its rank. A larger
 * simplex's is `key of a facet × radix + place of the further vertex among the neighbours of its latest edge's head`.
 */
import { firstAtLeast, maximum } from '../../core/arrays.js';
import { sharedArray } from '../../core/parallel.js';
import type { EdgeVisitor, Skeleton } from '../skeleton.js';
import { risingOrder } from '../sort.js';
import { type FoundPairs, pairCount } from './near-pairs.js';

/** Another thread can rebuild a graph from these fields. */
export interface GraphFields {
  size: number;
  ceiling: number;
  /** This is the largest degree. */
  radix: number;
  /** These three are by rank. */
  heads: Int32Array;
  tails: Int32Array;
  values: Float64Array;
  /** The entries of vertex i in `neighbours` and `ranks` are from `starts[i]` to `starts[i + 1]`, in the order of their edges. */
  starts: Int32Array;
  neighbours: Int32Array;
  ranks: Int32Array;
  /** Each vertex has a hash table from `slotStarts[i]` on. A slot holds one of its entries, or -1. */
  slotStarts: Int32Array;
  slots: Int32Array;
}

function hashOf(vertex: number): number {
  return Math.imul(vertex, 0x9e3779b1) >>> 12;
}

function rankedEdges(found: FoundPairs): Pick<GraphFields, 'heads' | 'tails' | 'values'> {
  const count = pairCount(found);
  const [ends, unsorted] = [new Int32Array(2 * count), new Float64Array(count)];
  let edge = 0;
  for (const pairs of found.chunks) {
    for (let at = 0; at < pairs.length; at += 3, edge++) {
      ends[2 * edge] = pairs[at];
      ends[2 * edge + 1] = pairs[at + 1];
      unsorted[edge] = pairs[at + 2];
    }
  }
  const order = risingOrder(unsorted);
  const [heads, tails, values] = [
    sharedArray(Int32Array, count),
    sharedArray(Int32Array, count),
    sharedArray(Float64Array, count),
  ];
  for (let rank = 0; rank < count; rank++) {
    heads[rank] = ends[2 * order[rank]];
    tails[rank] = ends[2 * order[rank] + 1];
    values[rank] = unsorted[order[rank]];
  }
  return { heads, tails, values };
}

export function degreesOf({ rows, chunks }: FoundPairs): Int32Array {
  const degrees = new Int32Array(rows.length);
  for (const pairs of chunks) {
    for (let at = 0; at < pairs.length; at += 3) {
      degrees[pairs[at]]++;
      degrees[pairs[at + 1]]++;
    }
  }
  return degrees;
}

function offsetsOf(lengths: Int32Array): Int32Array {
  const starts = sharedArray(Int32Array, lengths.length + 1);
  for (let at = 0; at < lengths.length; at++) starts[at + 1] = starts[at] + lengths[at];
  return starts;
}

function hashTables(
  starts: Int32Array,
  neighbours: Int32Array,
  degrees: Int32Array,
): Pick<GraphFields, 'slotStarts' | 'slots'> {
  // Each is a power of two, and under half full.
  const slotStarts = offsetsOf(degrees.map((degree) => 1 << (32 - Math.clz32(2 * degree))));
  const slots = sharedArray(Int32Array, slotStarts[degrees.length]).fill(-1);
  for (let vertex = 0; vertex < degrees.length; vertex++) {
    const first = slotStarts[vertex];
    const mask = slotStarts[vertex + 1] - first - 1;
    for (let entry = starts[vertex]; entry < starts[vertex + 1]; entry++) {
      let slot = hashOf(neighbours[entry]) & mask;
      while (slots[first + slot] >= 0) slot = (slot + 1) & mask;
      slots[first + slot] = entry;
    }
  }
  return { slotStarts, slots };
}

export function graphFields(found: FoundPairs, degrees: Int32Array, threshold: number, isAlpha: boolean): GraphFields {
  const edges = rankedEdges(found);
  const { heads, tails, values } = edges;
  const starts = offsetsOf(degrees);
  const [neighbours, ranks] = [sharedArray(Int32Array, 2 * heads.length), sharedArray(Int32Array, 2 * heads.length)];
  const ends = starts.slice();
  for (let rank = 0; rank < heads.length; rank++) {
    const ofHead = ends[heads[rank]]++;
    const ofTail = ends[tails[rank]]++;
    neighbours[ofHead] = tails[rank];
    neighbours[ofTail] = heads[rank];
    ranks[ofHead] = ranks[ofTail] = rank;
  }
  const longest = values.at(-1) ?? 0;
  return {
    size: degrees.length,
    // By Jung's theorem, no ball has twice the value of its longest edge.
    ceiling: isAlpha ? Math.min(threshold, 2 * longest) : longest,
    radix: Math.max(1, maximum(degrees)),
    ...{ ...edges, starts, neighbours, ranks, ...hashTables(starts, neighbours, degrees) },
  };
}

export class SparseGraph implements Skeleton {
  readonly size: number;
  readonly ceiling: number;
  private last = { value: -1, count: 0 };

  constructor(readonly fields: GraphFields) {
    this.size = fields.size;
    this.ceiling = fields.ceiling;
  }

  get floor(): number {
    return this.fields.values[this.edgesUpTo(0)] ?? this.ceiling;
  }

  head(edge: number): number {
    return this.fields.heads[edge];
  }

  tail(edge: number): number {
    return this.fields.tails[edge];
  }

  edgeValue(edge: number): number {
    return this.fields.values[edge];
  }

  /** Gives the entry of `to` among the neighbours of `from`, or -1. */
  entryOf(from: number, to: number): number {
    const { slotStarts, slots, neighbours } = this.fields;
    const first = slotStarts[from];
    const mask = slotStarts[from + 1] - first - 1;
    for (let slot = hashOf(to) & mask; ; slot = (slot + 1) & mask) {
      const entry = slots[first + slot];
      if (entry < 0 || neighbours[entry] === to) return entry;
    }
  }

  /** The two must be joined. */
  edgeBetween(first: number, second: number): number {
    return this.fields.ranks[this.entryOf(first, second)];
  }

  placeOf(head: number, vertex: number): number {
    return this.entryOf(head, vertex) - this.fields.starts[head];
  }

  edgesUpTo(value: number): number {
    const { values } = this.fields;
    // A column asks for one value again and again.
    if (value !== this.last.value)
      this.last = { value, count: firstAtLeast(values.length, (rank) => Number(values[rank] > value), 1) };
    return this.last.count;
  }

  joiningEdges(): Iterable<number> {
    return this.fields.values.keys();
  }

  visitEdges(vertex: number, before: number, visit: EdgeVisitor): void {
    const { starts, neighbours, ranks, values } = this.fields;
    for (let entry = starts[vertex]; entry < starts[vertex + 1] && ranks[entry] < before; entry++)
      visit(neighbours[entry], ranks[entry], values[ranks[entry]]);
  }

  /** Also returns the edge that the key is built on. */
  unpack(key: number, vertices: Int32Array): number {
    const { radix, heads, tails, starts, neighbours } = this.fields;
    let facet = key;
    for (let at = vertices.length - 1; at > 1; at--) {
      const inner = Math.floor(facet / radix);
      vertices[at] = facet - inner * radix;
      facet = inner;
    }
    const edge = facet | 0;
    vertices[0] = heads[edge];
    vertices[1] = tails[edge];
    for (let at = 2; at < vertices.length; at++) vertices[at] = neighbours[starts[heads[edge]] + vertices[at]];
    return edge;
  }
}
