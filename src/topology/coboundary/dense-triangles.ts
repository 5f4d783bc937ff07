/** A long column of triangles as bits, so that 32 tetrahedra are checked at a time. */
import { bitCount } from '../../core/arrays.js';
import { bitsBelow, EarlierEdges, lowestVertex } from '../edge-set.js';
import type { Filtration } from '../filtration.js';
import type { CofacetVisitor, DenseCochain } from '../reducer.js';
import { Tetrahedron } from './tetrahedron.js';

/** The bits of n points take n³ / 16 bytes. */
export const MOST_DENSE_POINTS = 2500;
/** By Jung's theorem an Alpha tetrahedron's longest edge has at least 2/3 of its value. The rest is for rounding. */
const LEAST_SHARE_OF_LONGEST_EDGE = 0.66;

export abstract class DenseTriangles implements DenseCochain {
  protected readonly earlier: EarlierEdges;
  protected readonly tetrahedron: Tetrahedron;
  /** For each pair of vertices, a row with a bit for each third vertex. */
  protected readonly bits: Int32Array;
  protected readonly words: number;

  constructor(protected readonly filtration: Filtration) {
    this.earlier = new EarlierEdges(filtration);
    this.tetrahedron = new Tetrahedron(filtration);
    this.words = this.earlier.words;
    this.bits = new Int32Array(((filtration.size * (filtration.size + 1)) / 2) * this.words);
  }

  abstract cancelApparent(low: number, high: number): void;

  toggle(triangle: number): void {
    const { filtration } = this;
    const edge = Math.floor(triangle / filtration.size);
    this.flip(filtration.head(edge), filtration.tail(edge), triangle - edge * filtration.size);
  }

  members(): Float64Array {
    const { filtration, bits, words } = this;
    const members = new Float64Array(bits.reduce((count, word) => count + bitCount(word), 0) / 3);
    for (let i = 0, count = 0; i < filtration.size; i++) {
      for (let j = 0; j < i; j++) {
        for (let word = 0; word <= j >> 5 && word < words; word++) {
          for (let rest = bits[this.row(i, j) + word] & bitsBelow(j, word); rest !== 0; rest &= rest - 1)
            members[count++] = filtration.triangleKey(i, j, lowestVertex(word, rest));
        }
      }
    }
    return members;
  }

  visitCoboundary(low: number, high: number, visit: CofacetVisitor): void {
    const { filtration, earlier, words } = this;
    const lune = new Int32Array(words);
    for (let edge = this.firstEdge(low), end = filtration.edgesUpTo(high); edge < end; edge++) {
      const i = filtration.head(edge);
      const j = filtration.tail(edge);
      earlier.moveTo(edge);
      for (let word = 0; word < words; word++) {
        lune[word] = earlier.bits[i * words + word] & earlier.bits[j * words + word];
        for (let rest = lune[word]; rest !== 0; rest &= rest - 1) {
          const k = lowestVertex(word, rest);
          const value = filtration.triangleValue(i, j, k);
          // No tetrahedron at a triangle past the window is in it.
          if (value > high) lune[word] ^= rest & -rest;
          else this.visitOdd(i, j, k, edge, lune, value, high, visit);
        }
      }
    }
  }

  /** Visits the tetrahedra of triangle ijk with a vertex of the lune below k, that have 1 or 3 facets in the cochain. */
  private visitOdd(
    i: number,
    j: number,
    k: number,
    edge: number,
    lune: Int32Array,
    value: number,
    high: number,
    visit: CofacetVisitor,
  ): void {
    const { bits, words, tetrahedron } = this;
    const joined = this.earlier.bits;
    const ij = this.row(i, j);
    const ik = this.row(i, k);
    const jk = this.row(j, k);
    const ownParity = -this.bit(ij, k);
    for (let word = 0; word <= k >> 5; word++) {
      const parities = bits[ij + word] ^ bits[ik + word] ^ bits[jk + word] ^ ownParity;
      for (let odd = parities & lune[word] & joined[k * words + word] & bitsBelow(k, word); odd !== 0; odd &= odd - 1) {
        if (tetrahedron.measure(i, j, k, lowestVertex(word, odd), value, edge * this.filtration.size + k, high))
          visit(tetrahedron.value, tetrahedron.key);
      }
    }
  }

  /** Finds the first edge that can be the latest edge of a tetrahedron of at least this value. */
  protected firstEdge(value: number): number {
    return this.filtration.firstEdgeFrom(this.filtration.isAlpha ? value * LEAST_SHARE_OF_LONGEST_EDGE : value);
  }

  protected isOdd(i: number, j: number, k: number, l: number): boolean {
    const ij = this.row(i, j);
    const kl = this.row(k, l);
    return (this.bit(ij, k) ^ this.bit(ij, l) ^ this.bit(kl, i) ^ this.bit(kl, j)) === 1;
  }

  protected flip(i: number, j: number, k: number): void {
    this.bits[this.row(i, j) + (k >> 5)] ^= 1 << (k & 31);
    this.bits[this.row(i, k) + (j >> 5)] ^= 1 << (j & 31);
    this.bits[this.row(j, k) + (i >> 5)] ^= 1 << (i & 31);
  }

  private row(a: number, b: number): number {
    return (a > b ? ((a * (a + 1)) >> 1) + b : ((b * (b + 1)) >> 1) + a) * this.words;
  }

  private bit(row: number, vertex: number): number {
    return (this.bits[row + (vertex >> 5)] >> (vertex & 31)) & 1;
  }
}
