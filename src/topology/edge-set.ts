import type { Filtration } from './filtration.js';

/** A set of edges as one row of bits per vertex, so that 32 neighbours are compared at a time. */
export class EdgeSet {
  /** A row has this many 32-bit words. */
  readonly words: number;
  /** Bit `k % 32` of `bits[i * words + (k >> 5)]` tells whether the set has the edge from i to k. */
  readonly bits: Int32Array;

  constructor(size: number) {
    this.words = (size + 31) >> 5;
    this.bits = new Int32Array(size * this.words);
  }

  bit(i: number, j: number): number {
    return (this.bits[i * this.words + (j >> 5)] >> (j & 31)) & 1;
  }

  /** Gives the lowest vertex that the set joins to both, or -1. */
  firstCommon(i: number, j: number): number {
    const { bits, words } = this;
    for (let word = 0; word < words; word++) {
      const common = bits[i * words + word] & bits[j * words + word];
      if (common !== 0) return lowestVertex(word, common);
    }
    return -1;
  }

  toggle(i: number, j: number): void {
    this.bits[i * this.words + (j >> 5)] ^= 1 << (j & 31);
    this.bits[j * this.words + (i >> 5)] ^= 1 << (i & 31);
  }
}

/** The edges of a filtration before some rank. The vertices that they join to both ends of that edge are its lune. */
export class EarlierEdges extends EdgeSet {
  private rank = 0;

  constructor(private readonly filtration: Pick<Filtration, 'size' | 'head' | 'tail'>) {
    super(filtration.size);
  }

  moveTo(rank: number): void {
    const { filtration } = this;
    const end = Math.max(rank, this.rank);
    for (let edge = Math.min(rank, this.rank); edge < end; edge++)
      this.toggle(filtration.head(edge), filtration.tail(edge));
    this.rank = rank;
  }
}

/** Returns the vertex of the lowest set bit in a row's word. */
export function lowestVertex(word: number, bits: number): number {
  return 32 * word + 31 - Math.clz32(bits & -bits);
}

/** Masks the bits of a row's word that stand for vertices below `vertex`. The word must not be past that vertex's. */
export function bitsBelow(vertex: number, word: number): number {
  return word < vertex >> 5 ? -1 : ~(-1 << (vertex & 31));
}
