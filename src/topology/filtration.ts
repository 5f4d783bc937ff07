/**
 * The edges and triangles of a Rips or Alpha filtration, with every value a squared diameter.
 *
 * Alpha has the same persistence diagram as Čech, since both are nerves of one union of balls, and a Čech value needs
 * pairwise distances alone. So the two complexes here differ only in the value that they give a triangle.
 *
 * Triangles are never stored. One is known by its key, `rank of its latest edge × size + opposite vertex`, and they are
 * ordered by value, then key.
 */
import { firstAtLeast } from '../core/arrays.js';
import type { Complex } from './diagram.js';
import { type Edges, sortEdges } from './edges.js';
import { type Metric, squaredEnclosingRadius } from './metric.js';

/** A triangle this close to right-angled takes its longest edge's value, so that rounding invents no bar. */
const RIGHT_ANGLE_COSINE_SQUARED = 1e-14;

/** The squared diameter of the smallest ball around a triangle with these squared sides. */
export function enclosingBall(first: number, second: number, third: number): number {
  const longer = Math.max(first, second);
  const shorter = Math.min(first, second);
  const longest = Math.max(longer, third);
  const other = Math.min(longer, third);
  const middle = Math.max(shorter, other);
  const shortest = Math.min(shorter, other);
  // This order of subtraction is exact when it matters.
  const acuteness = shortest - (longest - middle);
  if (acuteness <= 0) return longest;
  const cosineSquared = (acuteness * acuteness) / (4 * middle * shortest);
  return cosineSquared <= RIGHT_ANGLE_COSINE_SQUARED ? longest : longest / (1 - cosineSquared);
}

export class Filtration {
  readonly size: number;
  readonly squared: Float64Array;
  readonly edges: Edges;
  readonly isAlpha: boolean;
  /** No loop lives past this value. */
  readonly ceiling: number;

  constructor(metric: Metric, complex: Complex) {
    this.size = metric.size;
    this.squared = metric.squared;
    this.isAlpha = complex === 'alpha';
    const longestEdge = this.isAlpha ? Infinity : squaredEnclosingRadius(metric);
    this.edges = sortEdges(metric, longestEdge);
    this.ceiling = this.isAlpha ? 2 * this.edgeValue(this.edges.count - 1) : longestEdge;
  }

  edgeValue(rank: number): number {
    return this.squared[this.edges.cells[rank]];
  }

  /** An edge's higher-numbered vertex. */
  head(rank: number): number {
    return (this.edges.cells[rank] / this.size) | 0;
  }

  /** An edge's lower-numbered vertex. */
  tail(rank: number): number {
    return this.edges.cells[rank] % this.size;
  }

  triangleValue(i: number, j: number, k: number): number {
    const { size, squared } = this;
    const ij = squared[i * size + j];
    const ik = squared[i * size + k];
    const jk = squared[j * size + k];
    return this.isAlpha ? enclosingBall(ij, ik, jk) : Math.max(ij, ik, jk);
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

  /** The rank of the first edge whose value is at least `value`. */
  firstEdgeFrom(value: number): number {
    return firstAtLeast(this.edges.count, (rank) => this.edgeValue(rank), value);
  }
}
