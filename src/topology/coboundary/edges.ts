/** Lists the triangles on each edge, which the reducer needs for H1. */
import { EarlierEdges, EdgeSet, lowestVertex } from '../edge-set.js';
import type { Filtration } from '../filtration.js';
import type { Coboundary, CofacetVisitor, DenseCochain } from '../reducer.js';

/** By Jung's theorem an Alpha triangle's longest edge has at least 3/4 of its value. The rest is for rounding. */
const LEAST_SHARE_OF_LONGEST_EDGE = 0.74;

class DenseEdges implements DenseCochain {
  private readonly cochain: EdgeSet;

  constructor(
    private readonly filtration: Filtration,
    private readonly apexes: Int16Array,
    private readonly earlier: EarlierEdges,
  ) {
    this.cochain = new EdgeSet(filtration.size);
  }

  toggle(edge: number): void {
    this.cochain.toggle(this.filtration.head(edge), this.filtration.tail(edge));
  }

  members(): Float64Array {
    const { size, edges } = this.filtration;
    const { bits, words } = this.cochain;
    const members: number[] = [];
    for (let i = 0; i < size; i++) {
      for (let word = 0; word <= i >> 5; word++) {
        for (let rest = bits[i * words + word]; rest !== 0; rest &= rest - 1) {
          const j = lowestVertex(word, rest);
          if (j < i) members.push(edges.ranks[i * size + j]);
        }
      }
    }
    return Float64Array.from(members);
  }

  /** An apparent triangle's other two edges come earlier, so one pass in order settles them all. */
  cancelApparent(low: number, high: number): void {
    const { filtration, apexes, cochain } = this;
    for (let edge = this.firstEdge(low), end = filtration.edgesUpTo(high); edge < end; edge++) {
      const i = filtration.head(edge);
      const j = filtration.tail(edge);
      const k = apexes[edge];
      if (k < 0 || (cochain.bit(i, j) ^ cochain.bit(i, k) ^ cochain.bit(j, k)) === 0) continue;
      if (filtration.triangleValue(i, j, k) <= high) cochain.toggle(i, j);
    }
  }

  visitCoboundary(low: number, high: number, visit: CofacetVisitor): void {
    const { filtration, cochain, earlier } = this;
    const { words, bits: joined } = earlier;
    const { bits } = cochain;
    for (let edge = this.firstEdge(low), end = filtration.edgesUpTo(high); edge < end; edge++) {
      const i = filtration.head(edge);
      const j = filtration.tail(edge);
      const ownParity = -cochain.bit(i, j);
      earlier.moveTo(edge);
      for (let word = 0, atI = i * words, atJ = j * words; word < words; word++, atI++, atJ++) {
        for (let odd = (bits[atI] ^ bits[atJ] ^ ownParity) & joined[atI] & joined[atJ]; odd !== 0; odd &= odd - 1) {
          const k = lowestVertex(word, odd);
          const value = filtration.triangleValue(i, j, k);
          if (value <= high) visit(value, edge * filtration.size + k);
        }
      }
    }
  }

  /** Finds the first edge that can be the latest edge of a triangle of at least this value. */
  private firstEdge(value: number): number {
    return this.filtration.firstEdgeFrom(this.filtration.isAlpha ? value * LEAST_SHARE_OF_LONGEST_EDGE : value);
  }
}

export class EdgeCoboundary implements Coboundary {
  private readonly earlier: EarlierEdges;

  constructor(
    private readonly filtration: Filtration,
    private readonly apexes: Int16Array,
  ) {
    this.earlier = new EarlierEdges(filtration);
  }

  visitCofacets(edge: number, low: number, high: number, visit: CofacetVisitor): void {
    const { filtration } = this;
    const { size, squared, edges } = filtration;
    const { neighbours, degrees } = edges;
    // The head is the less central end, so it has fewer near neighbours.
    const i = filtration.head(edge);
    const j = filtration.tail(edge);
    for (let at = i * size, end = at + degrees[i]; at < end; at++) {
      const k = neighbours[at];
      if (squared[i * size + k] > high) break;
      if (squared[j * size + k] > high || k === j) continue;
      const value = filtration.triangleValue(i, j, k);
      if (value >= low && value <= high) visit(value, filtration.triangleKey(i, j, k));
    }
  }

  apparentFacet(triangle: number): number | undefined {
    const { size } = this.filtration;
    const edge = Math.floor(triangle / size);
    return this.apexes[edge] === triangle - edge * size ? edge : undefined;
  }

  denseCochain(): DenseCochain {
    return new DenseEdges(this.filtration, this.apexes, this.earlier);
  }
}
