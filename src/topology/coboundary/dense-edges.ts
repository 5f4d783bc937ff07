/** A long column of edges as bits, so that 32 triangles are checked at a time. */
import { type EarlierEdges, EdgeSet, lowestVertex } from '../edge-set.js';
import type { CofacetVisitor, DenseCochain } from '../reducer.js';
import type { Skeleton } from '../skeleton.js';

/** The edges in order. Each is known here by its rank, and elsewhere by `keyAt` that. */
export interface RankedEdges {
  size: number;
  isAlpha: boolean;
  apexes: Int16Array;
  head(rank: number): number;
  tail(rank: number): number;
  keyAt(rank: number): number;
  /** The edge from i to j is the triangle's latest. */
  triangleValue(i: number, j: number, k: number): number;
  firstEdgeFrom(value: number): number;
  edgesUpTo(value: number): number;
}

/** By Jung's theorem an Alpha triangle's longest edge has at least 3/4 of its value. The rest is for rounding. */
const LEAST_SHARE_OF_LONGEST_EDGE = 0.74;

export class DenseEdges implements DenseCochain {
  private readonly cochain: EdgeSet;
  /** Marks the vertices that the column has ever touched. An edge between two others is in none of its triangles. */
  private readonly touched: Uint8Array;

  constructor(
    private readonly skeleton: Skeleton,
    private readonly ranked: RankedEdges,
    private readonly earlier: EarlierEdges,
  ) {
    this.cochain = new EdgeSet(skeleton.size);
    this.touched = new Uint8Array(skeleton.size);
  }

  toggle(edge: number): void {
    this.flip(this.skeleton.head(edge), this.skeleton.tail(edge));
  }

  members(): Float64Array {
    const { bits, words } = this.cochain;
    const members: number[] = [];
    for (let i = 0; i < this.skeleton.size; i++) {
      for (let word = 0; word <= i >> 5; word++) {
        for (let rest = bits[i * words + word]; rest !== 0; rest &= rest - 1) {
          const j = lowestVertex(word, rest);
          if (j < i) members.push(this.skeleton.edgeBetween(i, j));
        }
      }
    }
    return new Float64Array(members);
  }

  /** An apparent triangle's other two edges come earlier, so one pass in order settles them all. */
  cancelApparent(low: number, high: number): void {
    const { ranked, cochain, touched } = this;
    const end = ranked.edgesUpTo(high);
    const { apexes } = ranked;
    for (let edge = this.firstEdge(low); edge < end; edge++) {
      const i = ranked.head(edge);
      const j = ranked.tail(edge);
      const k = apexes[edge];
      if (k < 0 || (touched[i] | touched[j]) === 0) continue;
      if ((cochain.bit(i, j) ^ cochain.bit(i, k) ^ cochain.bit(j, k)) === 0) continue;
      if (ranked.triangleValue(i, j, k) <= high) this.flip(i, j);
    }
  }

  visitCoboundary(low: number, high: number, visit: CofacetVisitor): void {
    const { ranked, cochain, earlier, touched } = this;
    const { words, bits: joined } = earlier;
    const { bits } = cochain;
    for (let edge = this.firstEdge(low), end = ranked.edgesUpTo(high); edge < end; edge++) {
      const i = ranked.head(edge);
      const j = ranked.tail(edge);
      if ((touched[i] | touched[j]) === 0) continue;
      const ownParity = -cochain.bit(i, j);
      earlier.moveTo(edge);
      for (let word = 0, atI = i * words, atJ = j * words; word < words; word++, atI++, atJ++) {
        for (let odd = (bits[atI] ^ bits[atJ] ^ ownParity) & joined[atI] & joined[atJ]; odd !== 0; odd &= odd - 1) {
          const k = lowestVertex(word, odd);
          const value = ranked.triangleValue(i, j, k);
          if (value <= high) visit(value, ranked.keyAt(edge) * ranked.size + k);
        }
      }
    }
  }

  private flip(i: number, j: number): void {
    this.cochain.toggle(i, j);
    this.touched[i] = this.touched[j] = 1;
  }

  /** Finds the first edge that can be the latest edge of a triangle of at least this value. */
  private firstEdge(value: number): number {
    return this.ranked.firstEdgeFrom(this.ranked.isAlpha ? value * LEAST_SHARE_OF_LONGEST_EDGE : value);
  }
}
