/** The triangles on edges: what the reducer needs for H1. */
import { UNPAIRED } from './apparent-pairs.js';
import { EdgeSet, lowestVertex } from './edge-set.js';
import type { Filtration } from './filtration.js';
import { type Coboundary, type CofacetVisitor, toggle } from './reducer.js';

/** By Jung's theorem an Alpha triangle's longest edge has at least 3/4 of its value. The rest is for rounding. */
const LEAST_SHARE_OF_LONGEST_EDGE = 0.74;

export class EdgeCoboundary implements Coboundary {
  readonly ceiling: number;
  readonly floor: number;

  constructor(
    private readonly filtration: Filtration,
    private readonly apexes: Int16Array,
  ) {
    this.ceiling = filtration.ceiling;
    this.floor = filtration.edgeValue(filtration.firstEdgeFrom(Number.MIN_VALUE)) ?? 0;
  }

  visitCofacets(edge: number, low: number, high: number, visit: CofacetVisitor): void {
    const { filtration } = this;
    const { size, squared } = filtration;
    const i = filtration.head(edge);
    const j = filtration.tail(edge);
    for (let k = 0, fromI = i * size, fromJ = j * size; k < size; k++) {
      if (squared[fromI + k] > high || squared[fromJ + k] > high || k === i || k === j) continue;
      const value = filtration.triangleValue(i, j, k);
      if (value >= low && value <= high) visit(value, filtration.triangleKey(i, j, k));
    }
  }

  apparentFacet(triangle: number): number | undefined {
    const { size } = this.filtration;
    const edge = Math.floor(triangle / size);
    return this.apexes[edge] === triangle - edge * size ? edge : undefined;
  }

  cancelApparent(column: Set<number>, low: number, high: number): (visit: CofacetVisitor) => void {
    const { filtration, apexes } = this;
    const cochain = new EdgeSet(filtration.size);
    for (const edge of column) cochain.toggle(filtration.head(edge), filtration.tail(edge));
    const first = filtration.firstEdgeFrom(filtration.isAlpha ? low * LEAST_SHARE_OF_LONGEST_EDGE : low);
    // An apparent triangle's other two edges come earlier, so one pass in order settles them all.
    for (let edge = first; edge < filtration.edges.count && filtration.edgeValue(edge) <= high; edge++) {
      const i = filtration.head(edge);
      const j = filtration.tail(edge);
      const k = apexes[edge];
      if (k === UNPAIRED || (cochain.bit(i, j) ^ cochain.bit(i, k) ^ cochain.bit(j, k)) === 0) continue;
      if (filtration.triangleValue(i, j, k) > high) continue;
      cochain.toggle(i, j);
      toggle(column, edge);
    }
    return (visit) => this.visitOddTriangles(cochain, first, high, visit);
  }

  /** Visits the triangles up to `high`, with a latest edge from `first` on, that have 1 or 3 edges in the cochain. */
  private visitOddTriangles(cochain: EdgeSet, first: number, high: number, visit: CofacetVisitor): void {
    const { filtration } = this;
    const earlier = new EdgeSet(filtration.size);
    const { words } = earlier;
    for (let edge = 0; edge < filtration.edges.count && filtration.edgeValue(edge) <= high; edge++) {
      const i = filtration.head(edge);
      const j = filtration.tail(edge);
      const ownParity = -cochain.bit(i, j);
      for (let word = 0; edge >= first && word < words; word++) {
        const atI = i * words + word;
        const atJ = j * words + word;
        const parities = cochain.bits[atI] ^ cochain.bits[atJ] ^ ownParity;
        for (let odd = parities & earlier.bits[atI] & earlier.bits[atJ]; odd !== 0; odd &= odd - 1) {
          const k = lowestVertex(word, odd);
          const value = filtration.triangleValue(i, j, k);
          if (value <= high) visit(value, edge * filtration.size + k);
        }
      }
      earlier.toggle(i, j);
    }
  }
}
