/**
 * A Rips or Alpha filtration, with every value a squared diameter.
 *
 * Alpha has the same persistence diagram as Čech, since both are nerves of one union of balls, and a Čech value needs
 * pairwise distances alone. So the two complexes here have the same edges, and differ in the value of larger simplices.
 *
 * Those are never stored. An edge's key is its rank, and a larger simplex's is `key of its latest facet × size + opposite
 * vertex`. Within a dimension, simplices are ordered by value, then key.
 */

import { firstAtLeast } from '../core/arrays.js';
import { tetrahedronBall, triangleBall } from './balls.js';
import type { Complex } from './diagram.js';
import { type Edges, sortEdges } from './edges.js';
import { type Metric, squaredEnclosingRadius } from './metric.js';
import type { EdgeVisitor, Skeleton } from './skeleton.js';

/** Another thread can rebuild a filtration from these fields. */
export type FiltrationFields = Pick<Filtration, 'size' | 'squared' | 'edges' | 'isAlpha' | 'ceiling'>;

export class Filtration implements Skeleton {
  readonly size: number;
  readonly squared: Float64Array;
  readonly edges: Edges;
  readonly isAlpha: boolean;
  /** Simplices past this value are left out: it is the threshold, or no hole outlives it. */
  readonly ceiling: number;

  constructor(fields: FiltrationFields) {
    this.size = fields.size;
    this.squared = fields.squared;
    this.edges = fields.edges;
    this.isAlpha = fields.isAlpha;
    this.ceiling = fields.ceiling;
  }

  static of(metric: Metric, complex: Complex, threshold: number): Filtration {
    const { size, squared } = metric;
    const isAlpha = complex === 'alpha';
    const edges = sortEdges(
      metric,
      Math.min(threshold, isAlpha ? Infinity : squaredEnclosingRadius(metric), Number.MAX_VALUE),
    );
    const last = edges.ends[edges.count - 1];
    const longest = edges.count > 0 ? squared[(last >>> 16) * size + (last & 0xffff)] : 0;
    // By Jung's theorem, no ball has twice the value of its longest edge.
    return new Filtration({
      size,
      squared,
      edges,
      isAlpha,
      ceiling: isAlpha ? Math.min(threshold, 2 * longest) : longest,
    });
  }

  get floor(): number {
    const zeroEdges = this.edgesUpTo(0);
    return zeroEdges < this.edges.count ? this.edgeValue(zeroEdges) : this.ceiling;
  }

  edgeBetween(first: number, second: number): number {
    return this.edges.ranks[first * this.size + second];
  }

  joiningEdges(): Iterable<number> {
    return this.edges.ends.keys();
  }

  visitEdges(vertex: number, before: number, visit: EdgeVisitor): void {
    const { ranks, neighbours, degrees } = this.edges;
    const row = vertex * this.size;
    for (let at = row; at < row + degrees[vertex] && ranks[row + neighbours[at]] < before; at++)
      visit(neighbours[at], ranks[row + neighbours[at]], this.squared[row + neighbours[at]]);
  }

  edgeValue(rank: number): number {
    return this.squared[this.head(rank) * this.size + this.tail(rank)];
  }

  head(rank: number): number {
    return this.edges.ends[rank] >>> 16;
  }

  tail(rank: number): number {
    return this.edges.ends[rank] & 0xffff;
  }

  triangleValue(i: number, j: number, k: number): number {
    const { size, squared } = this;
    const ij = squared[i * size + j];
    const ik = squared[i * size + k];
    const jk = squared[j * size + k];
    return this.isAlpha ? triangleBall(ij, ik, jk) : Math.max(ij, ik, jk);
  }

  triangleKey(i: number, j: number, k: number): number {
    const { size } = this;
    const { ranks } = this.edges;
    const ij = ranks[i * size + j];
    const ik = ranks[i * size + k];
    const jk = ranks[j * size + k];
    if (ij > ik && ij > jk) return ij * size + k;
    return ik > jk ? ik * size + j : jk * size + i;
  }

  /** The four vertices rise. */
  ballOf(a: number, b: number, c: number, d: number): number {
    return tetrahedronBall(this.squared, this.size, a, b, c, d);
  }

  withVertex(triangle: number, vertex: number): number {
    return triangle * this.size + vertex;
  }

  /** Also returns the simplex's latest edge. */
  unpack(key: number, vertices: Int32Array): number {
    let facet = key;
    for (let place = vertices.length - 1; place > 1; place--) {
      const inner = Math.floor(facet / this.size);
      vertices[place] = facet - inner * this.size;
      facet = inner;
    }
    vertices[0] = this.head(facet);
    vertices[1] = this.tail(facet);
    return facet;
  }

  /** Finds the first vertex below `end` that edges before `edge` join to all of `vertices`, or `end`. */
  firstInLune(vertices: Int32Array, edge: number, end: number): number {
    const { size, edges } = this;
    for (let other = 0; other < end; other++) {
      let joined = 0;
      while (joined < vertices.length && edges.ranks[vertices[joined] * size + other] < edge) joined++;
      if (joined === vertices.length) return other;
    }
    return end;
  }

  firstEdgeFrom(value: number): number {
    return firstAtLeast(this.edges.count, (rank) => this.edgeValue(rank), value);
  }

  edgesUpTo(value: number): number {
    return firstAtLeast(this.edges.count, (rank) => Number(this.edgeValue(rank) > value), 1);
  }

  /** Counts a vertex's edges before a rank. They lead to its first neighbours. */
  degreeBefore(vertex: number, rank: number): number {
    const { ranks, neighbours, degrees } = this.edges;
    const row = vertex * this.size;
    return firstAtLeast(degrees[vertex], (place) => ranks[row + neighbours[row + place]], rank);
  }
}
