/** Finds each triangle's earliest tetrahedron in Alpha. */
import { reach, TriangleCentre, triangleBall } from '../balls.js';
import { Filtration, type FiltrationFields } from '../filtration.js';
import { NO_COFACET, PairList, type Scanned } from '../pairs.js';
import { Tetrahedron } from '../tetrahedron.js';
import type { TriangleApexes } from './apexes.js';

/** A chunk has the triangles of this many latest edges. */
export const EDGES_PER_CHUNK = 128;

interface Input extends TriangleApexes {
  filtration: FiltrationFields;
  edgeApexes: Int16Array;
}

class TriangleScanner {
  readonly bars = new PairList();
  readonly columns = new PairList();
  private readonly centre = new TriangleCentre();
  private readonly tetrahedron: Tetrahedron;

  constructor(
    private readonly filtration: Filtration,
    private readonly input: Input,
  ) {
    this.tetrahedron = new Tetrahedron(filtration);
  }

  scanEdge(edge: number): void {
    const { filtration } = this;
    const { size, edges } = filtration;
    const { starts, apexes, edgeApexes } = this.input;
    const i = filtration.head(edge);
    const j = filtration.tail(edge);
    for (let place = 0; place < starts[edge + 1] - starts[edge]; place++) {
      const k = edges.neighbours[i * size + place];
      // The triangle at the edge's apex ends a loop, and so starts no void.
      if (edges.ranks[j * size + k] >= edge || k === edgeApexes[edge]) continue;
      const apex = this.scanTriangle(i, j, k, edge * size + k);
      if (apex >= 0) apexes[starts[edge] + place] = apex;
    }
  }

  /** Returns the triangle's apex, or −1. */
  private scanTriangle(i: number, j: number, k: number, key: number): number {
    const { centre, tetrahedron } = this;
    const { size, squared, ceiling } = this.filtration;
    const fromI = i * size;
    const fromJ = j * size;
    const fromK = k * size;
    const value = triangleBall(squared[fromI + j], squared[fromI + k], squared[fromJ + k]);
    if (value > ceiling) return -1;
    centre.locate(squared[fromI + j], squared[fromI + k], squared[fromJ + k]);
    const { atI, atJ, atK } = centre;
    let bestValue = ceiling;
    let bestKey = Infinity;
    // The vertex nearest to the centre most often gives the earliest tetrahedron, and then rules out nearly all others.
    let nearest = -1;
    let least = Infinity;
    let secondLeast = Infinity;
    const inside = reach(centre.value, value);
    for (let l = 0; l < size; l++) {
      const distance = atI * squared[fromI + l] + atJ * squared[fromJ + l] + atK * squared[fromK + l];
      if ((distance >= secondLeast && distance > inside) || l === i || l === j || l === k) continue;
      if (
        distance <= inside &&
        tetrahedron.measure(i, j, k, l, value, key, value) &&
        tetrahedron.key === key * size + l
      )
        return l;
      secondLeast = Math.min(secondLeast, Math.max(least, distance));
      if (distance < least) {
        nearest = l;
        least = distance;
      }
    }
    if (nearest >= 0 && tetrahedron.measure(i, j, k, nearest, value, key, ceiling)) {
      bestValue = tetrahedron.value;
      bestKey = tetrahedron.key;
    }
    let limit = reach(centre.value, bestValue);
    for (let l = 0; l < size && secondLeast <= limit; l++) {
      if (atI * squared[fromI + l] + atJ * squared[fromJ + l] + atK * squared[fromK + l] > limit) continue;
      if (l === i || l === j || l === k || l === nearest || !tetrahedron.measure(i, j, k, l, value, key, bestValue))
        continue;
      if (tetrahedron.value === bestValue && tetrahedron.key > bestKey) continue;
      bestValue = tetrahedron.value;
      bestKey = tetrahedron.key;
      limit = reach(centre.value, bestValue);
    }
    if (Math.floor(bestKey / size) !== key) {
      this.columns.add(value, bestValue, key, NO_COFACET);
      return -1;
    }
    this.bars.addBar(value, bestValue, key, bestKey);
    return bestKey - key * size;
  }
}

export function scanAlphaTriangles(input: Input): (chunk: number) => Scanned {
  const scanner = new TriangleScanner(new Filtration(input.filtration), input);
  return (chunk) => {
    const end = Math.min(input.filtration.edges.count, (chunk + 1) * EDGES_PER_CHUNK);
    for (let edge = chunk * EDGES_PER_CHUNK; edge < end; edge++) scanner.scanEdge(edge);
    return { bars: scanner.bars.take(), columns: scanner.columns.take() };
  };
}
