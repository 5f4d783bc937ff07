import { SNAP } from '../balls.js';
import type { Filtration } from '../filtration.js';

export type Triangles = Pick<Filtration, 'isAlpha' | 'triangleValue' | 'triangleKey' | 'ballOf' | 'withVertex'>;

/** The value and key of a tetrahedron. One instance is filled again and again, so that scans allocate nothing. */
export class Tetrahedron {
  value = 0.5;
  key = 0.5;
  private facet = 0.5;
  private opposite = 0;

  constructor(private readonly filtration: Triangles) {}

  /** Adds vertex l to the triangle ijk, whose value and key are known. Gives up, and returns false, past `limit`. */
  measure(
    i: number,
    j: number,
    k: number,
    l: number,
    triangleValue: number,
    triangleKey: number,
    limit: number,
  ): boolean {
    const { filtration } = this;
    this.value = triangleValue;
    this.facet = triangleKey;
    this.opposite = l;
    if (
      !this.admitFacet(i, j, l, k, limit) ||
      !this.admitFacet(i, k, l, j, limit) ||
      !this.admitFacet(j, k, l, i, limit)
    )
      return false;
    if (filtration.isAlpha) {
      const ball = this.ballInOrder(i, j, k, l);
      if (ball > this.value * (1 + SNAP)) this.value = ball;
    }
    this.key = filtration.withVertex(this.facet, this.opposite);
    return this.value <= limit;
  }

  /** Keeps the latest facet so far. */
  private admitFacet(a: number, b: number, c: number, opposite: number, limit: number): boolean {
    const value = this.filtration.triangleValue(a, b, c);
    if (value > limit) return false;
    if (value < this.value) return true;
    const key = this.filtration.triangleKey(a, b, c);
    if (value > this.value || key > this.facet) {
      this.value = value;
      this.facet = key;
      this.opposite = opposite;
    }
    return true;
  }

  /** With sorted vertices, rounding gives the same value from whichever facet the tetrahedron is reached. */
  private ballInOrder(i: number, j: number, k: number, l: number): number {
    const first = Math.min(Math.min(i, j), Math.min(k, l));
    const last = Math.max(Math.max(i, j), Math.max(k, l));
    const inner = Math.max(Math.min(i, j), Math.min(k, l));
    const other = Math.min(Math.max(i, j), Math.max(k, l));
    return this.filtration.ballOf(first, Math.min(inner, other), Math.max(inner, other), last);
  }
}
