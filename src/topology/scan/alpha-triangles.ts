/** Finds each triangle's earliest tetrahedron in Alpha. */

import type { Kernel } from '../../core/parallel.js';
import { reach, TriangleCentre, triangleBall } from '../balls.js';
import { Tetrahedron } from '../coboundary/tetrahedron.js';
import { Filtration, type FiltrationFields } from '../filtration.js';
import { NO_COFACET, PairList, type Scanned } from '../pairs.js';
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
  /** The triangle at work, and what its search has found. */
  private i = 0;
  private j = 0;
  private k = 0;
  private key = 0.5;
  private value = 0.5;
  private nearest = 0;
  private secondLeast = 0.5;
  private bestValue = 0.5;
  private bestKey = 0.5;
  private bestReach = 0.5;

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
    const { size, squared, ceiling } = this.filtration;
    this.i = i;
    this.j = j;
    this.k = k;
    this.key = key;
    this.value = triangleBall(squared[i * size + j], squared[i * size + k], squared[j * size + k]);
    if (this.value > ceiling) return -1;
    this.centre.locate(squared[i * size + j], squared[i * size + k], squared[j * size + k]);
    const inside = this.firstInside();
    if (inside >= 0) return inside;

    this.bestValue = ceiling;
    this.bestKey = Infinity;
    this.bestReach = reach(this.centre.value, ceiling);
    if (!this.searchNearest()) this.search(0, size);
    if (Math.floor(this.bestKey / size) !== key) {
      this.columns.add(this.value, this.bestValue, key, NO_COFACET);
      return -1;
    }
    this.bars.addBar(this.value, this.bestValue, key, this.bestKey);
    return this.bestKey - key * size;
  }

  /** Finds the first vertex inside the triangle's own ball, or −1. It also notes the two nearest. */
  private firstInside(): number {
    const { i, j, k, key, value, tetrahedron } = this;
    const { size, squared } = this.filtration;
    const { atI, atJ, atK } = this.centre;
    const inside = reach(this.centre.value, value);
    let least = Infinity;
    let secondLeast = Infinity;
    this.nearest = -1;
    for (let l = 0, fromI = i * size, fromJ = j * size, fromK = k * size; l < size; l++) {
      const distance = atI * squared[fromI + l] + atJ * squared[fromJ + l] + atK * squared[fromK + l];
      if ((distance >= secondLeast && distance > inside) || l === i || l === j || l === k) continue;
      if (
        distance <= inside &&
        tetrahedron.measure(i, j, k, l, value, key, value) &&
        tetrahedron.key === key * size + l
      )
        return l;
      secondLeast = Math.min(secondLeast, Math.max(least, distance));
      if (distance >= least) continue;
      this.nearest = l;
      least = distance;
    }
    this.secondLeast = secondLeast;
    return -1;
  }

  /** The nearest vertex most often gives the earliest tetrahedron. Returns whether no other can come before it. */
  private searchNearest(): boolean {
    if (this.nearest >= 0) this.search(this.nearest, this.nearest + 1);
    return this.secondLeast > this.bestReach;
  }

  /** Keeps the earliest tetrahedron so far, over a range of vertices. */
  private search(from: number, to: number): void {
    const { i, j, k, tetrahedron } = this;
    const { size, squared } = this.filtration;
    const { atI, atJ, atK } = this.centre;
    for (let l = from, fromI = i * size, fromJ = j * size, fromK = k * size; l < to; l++) {
      if (atI * squared[fromI + l] + atJ * squared[fromJ + l] + atK * squared[fromK + l] > this.bestReach) continue;
      if (l === i || l === j || l === k || this.bestKey === this.key * size + l) continue;
      if (!tetrahedron.measure(i, j, k, l, this.value, this.key, this.bestValue)) continue;
      if (tetrahedron.value === this.bestValue && tetrahedron.key > this.bestKey) continue;
      this.bestValue = tetrahedron.value;
      this.bestKey = tetrahedron.key;
      this.bestReach = reach(this.centre.value, this.bestValue);
    }
  }
}

export const scanAlphaTriangles: Kernel<Input, Scanned> = {
  name: 'scanAlphaTriangles',
  prepare(input) {
    const scanner = new TriangleScanner(new Filtration(input.filtration), input);
    return (chunk) => {
      const first = chunk * EDGES_PER_CHUNK;
      const end = Math.min(input.filtration.edges.count, first + EDGES_PER_CHUNK);
      for (let edge = first; edge < end; edge++) scanner.scanEdge(edge);
      return { bars: scanner.bars.take(), columns: scanner.columns.take() };
    };
  },
};
