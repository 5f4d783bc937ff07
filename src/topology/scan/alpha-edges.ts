/** Finds each edge's earliest triangle in Alpha. */

import type { Kernel } from '../../core/parallel.js';
import { reach, triangleBall } from '../balls.js';
import { NO_EDGE } from '../edges.js';
import { Filtration, type FiltrationFields } from '../filtration.js';
import { NO_COFACET, PairList, type Scanned } from '../pairs.js';
import { IN_FOREST } from './apexes.js';

/** A chunk has the edges of this many heads, whose rows of distances then stay in the cache. */
export const HEADS_PER_CHUNK = 8;
/** So many of the most central vertices are tried first. For most edges, one of them is inside the edge's own ball. */
const HUBS = 48;
/** Wider than the margin within which a triangle counts as right-angled. */
const NEARLY_RIGHT = 1 + 1e-6;

class EdgeScanner {
  readonly bars = new PairList();
  readonly columns = new PairList();
  private bestValue = 0.5;
  private bestKey = 0.5;
  private bestReach = 0.5;

  constructor(
    private readonly filtration: Filtration,
    private readonly apexes: Int16Array,
  ) {}

  scan(i: number, j: number): void {
    const { size, squared, edges } = this.filtration;
    const rank = edges.ranks[i * size + j];
    if (rank === NO_EDGE) return;
    let inside = this.firstInside(i, j, rank, 0, Math.min(HUBS, size));
    if (inside < 0) {
      const found = this.searchNeighbours(i, j, rank);
      if (found >= 0) inside = this.firstInside(i, j, rank, HUBS, found + 1);
    }
    if (inside >= 0) {
      this.apexes[rank] = inside;
    } else if (Math.floor(this.bestKey / size) === rank) {
      this.apexes[rank] = this.bestKey - rank * size;
      this.bars.addBar(squared[i * size + j], this.bestValue, rank, this.bestKey);
    } else if (this.apexes[rank] !== IN_FOREST) {
      this.columns.add(squared[i * size + j], this.bestValue, rank, NO_COFACET);
    }
  }

  /** Finds the first vertex in a range inside the edge's own ball, or −1. No triangle can come before that one's. */
  private firstInside(i: number, j: number, rank: number, from: number, to: number): number {
    const { filtration } = this;
    const { size, squared } = filtration;
    const edge = squared[i * size + j];
    const limit = edge * NEARLY_RIGHT;
    for (let k = from, fromI = i * size, fromJ = j * size; k < to; k++) {
      const ik = squared[fromI + k];
      const jk = squared[fromJ + k];
      if (ik + jk > limit) continue;
      if (ik + jk < edge) return k;
      if (
        k !== i &&
        k !== j &&
        triangleBall(edge, ik, jk) === edge &&
        filtration.triangleKey(i, j, k) === rank * size + k
      )
        return k;
    }
    return -1;
  }

  /**
   * Walks both ends' neighbours from the nearest on, until no further vertex can be within reach (Fagin's threshold
   * algorithm). Returns a vertex inside the edge's own ball if it meets one, and otherwise leaves the earliest triangle.
   */
  private searchNeighbours(i: number, j: number, rank: number): number {
    const { size, squared, edges } = this.filtration;
    const { neighbours, degrees } = edges;
    const fromI = i * size;
    const fromJ = j * size;
    this.bestValue = this.filtration.ceiling;
    this.bestKey = Infinity;
    this.bestReach = reach(squared[fromI + j], this.bestValue);
    let limit = this.bestReach;
    for (let place = 0, end = Math.min(degrees[i], degrees[j]); place < end; place++) {
      const nearI = neighbours[fromI + place];
      const nearJ = neighbours[fromJ + place];
      const toNearI = squared[fromI + nearI];
      const toNearJ = squared[fromJ + nearJ];
      if (toNearI + toNearJ > limit) break;
      if (toNearI + squared[fromJ + nearI] <= limit && nearI !== j && this.improves(i, j, nearI)) {
        if (this.isInside(i, j, nearI, rank)) return nearI;
        limit = this.bestReach;
      }
      if (toNearJ + squared[fromI + nearJ] <= limit && nearJ !== i && this.improves(i, j, nearJ)) {
        if (this.isInside(i, j, nearJ, rank)) return nearJ;
        limit = this.bestReach;
      }
    }
    return -1;
  }

  private improves(i: number, j: number, k: number): boolean {
    const { filtration } = this;
    const { size, squared, edges } = filtration;
    const ij = squared[i * size + j];
    const ik = squared[i * size + k];
    const jk = squared[j * size + k];
    const value = triangleBall(ij, ik, jk);
    if (value > this.bestValue) return false;
    // The other edges' ranks are far away in memory, and mostly not needed.
    const key = ik < ij && jk < ij ? edges.ranks[i * size + j] * size + k : filtration.triangleKey(i, j, k);
    if (value === this.bestValue && key >= this.bestKey) return false;
    this.bestValue = value;
    this.bestKey = key;
    this.bestReach = reach(ij, value);
    return true;
  }

  /** Tells whether k, which has just improved the best triangle, is inside the edge's own ball. */
  private isInside(i: number, j: number, k: number, rank: number): boolean {
    const { size, squared } = this.filtration;
    return this.bestValue === squared[i * size + j] && this.bestKey === rank * size + k;
  }
}

interface Input {
  filtration: FiltrationFields;
  apexes: Int16Array;
}

export const scanAlphaEdges: Kernel<Input, Scanned> = {
  name: 'scanAlphaEdges',
  prepare({ filtration, apexes }) {
    const scanner = new EdgeScanner(new Filtration(filtration), apexes);
    return (chunk) => {
      const first = chunk * HEADS_PER_CHUNK;
      const end = Math.min(filtration.size, first + HEADS_PER_CHUNK);
      for (let j = 0; j < end; j++) {
        for (let i = Math.max(first, j + 1); i < end; i++) scanner.scan(i, j);
      }
      return { bars: scanner.bars.take(), columns: scanner.columns.take() };
    };
  },
};
