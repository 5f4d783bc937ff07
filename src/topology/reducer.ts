/**
 * Implicit persistent cohomology over Z/2, for any complex and dimension that can list cofacets.
 * A column is a set of simplices. Its coboundary is worked out only within a window of values, widened on demand.
 */
import { CofacetHeap } from './cofacet-heap.js';

export interface Column {
  simplex: number;
  /** None of the simplex's cofacets has a lower value. */
  earliestDeath: number;
}

export type CofacetVisitor = (value: number, key: number) => void;

export interface Coboundary {
  /** Every column has a pivot at or below this value. */
  ceiling: number;
  /** The least non-zero value of any simplex. */
  floor: number;
  /** Visits a simplex's cofacets with values from `low` to `high`, both included. */
  visitCofacets(simplex: number, low: number, high: number, visit: CofacetVisitor): void;
  /** The simplex that pairs at once with a cofacet, if any. */
  apparentFacet(cofacet: number): number | undefined;
  /**
   * For a long column with no coboundary up to `low`: adds to it all that cancels apparent cofacets up to `high`,
   * and returns a walk over the coboundary that is left up to there.
   */
  cancelApparent(column: Set<number>, low: number, high: number): (visit: CofacetVisitor) => void;
}

/** Past this many simplices, nearly all that a column pushes on the heap would cancel there. */
export const LONG_COLUMN = 1000;

const FIRST_WINDOW = 1.02;
const WINDOW_GROWTH = 1.05;

export function toggle(column: Set<number>, simplex: number): void {
  if (!column.delete(simplex)) column.add(simplex);
}

export class Reducer {
  private readonly heap = new CofacetHeap();
  private readonly push: CofacetVisitor = (value, key) => this.heap.push(value, key);
  /** The finished columns, by their pivot's key. */
  private readonly reduced = new Map<number, Float64Array>();

  constructor(
    private readonly coboundary: Coboundary,
    private readonly longColumn: number = LONG_COLUMN,
  ) {}

  /** The value at which a simplex's class dies. Columns must be given latest simplex first. */
  deathOf({ simplex, earliestDeath }: Column): number {
    const { coboundary, heap } = this;
    const column = new Set([simplex]);
    let high = Math.min(earliestDeath * FIRST_WINDOW, coboundary.ceiling);
    heap.clear();
    coboundary.visitCofacets(simplex, earliestDeath, high, this.push);
    for (;;) {
      while (!heap.settle()) high = this.widen(column, high);
      const { topValue, topKey } = heap;
      const facet = coboundary.apparentFacet(topKey);
      const owner = facet === undefined ? this.reduced.get(topKey) : [facet];
      if (!owner) {
        this.reduced.set(topKey, Float64Array.from(column));
        return topValue;
      }
      for (const member of owner) {
        toggle(column, member);
        coboundary.visitCofacets(member, topValue, high, this.push);
      }
    }
  }

  /** Fills the empty heap from the next window, and returns that window's upper end. */
  private widen(column: Set<number>, low: number): number {
    const { coboundary } = this;
    if (low >= coboundary.ceiling) throw new Error('A cohomology class outlived the filtration');
    const high = Math.min(Math.max(low * WINDOW_GROWTH, coboundary.floor), coboundary.ceiling);
    if (column.size <= this.longColumn) {
      for (const member of column) coboundary.visitCofacets(member, low, high, this.push);
      return high;
    }
    const walk = coboundary.cancelApparent(column, low, high);
    let pivotValue = Infinity;
    let pivotKey = -1;
    walk((value, key) => {
      if (value > pivotValue || (value === pivotValue && key > pivotKey)) return;
      pivotValue = value;
      pivotKey = key;
    });
    // The rest of the coboundary matters only if another column has this pivot.
    if (this.reduced.has(pivotKey)) walk(this.push);
    else if (pivotKey >= 0) this.push(pivotValue, pivotKey);
    return high;
  }
}
