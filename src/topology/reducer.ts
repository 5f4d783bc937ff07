/**
 * Implicit persistent cohomology over Z/2, for any complex and dimension that can list cofacets.
 * A column is a set of simplices. Its coboundary is worked out only within a window of values, widened on demand.
 */
import { CofacetHeap } from './cofacet-heap.js';
import { NO_COFACET } from './pairs.js';

export type CofacetVisitor = (value: number, key: number) => void;

export interface Cochain {
  toggle(simplex: number): void;
  members(): Float64Array;
}

/** A long column as bits. Its coboundary must be empty below the `low` that it is given. */
export interface DenseCochain extends Cochain {
  /** Adds all the simplices that cancel its apparent cofacets up to `high`. */
  cancelApparent(low: number, high: number): void;
  visitCoboundary(low: number, high: number, visit: CofacetVisitor): void;
}

export interface Coboundary {
  /** Where a simplex has few cofacets, a wider window costs less than listing them again for the next. */
  readonly hasFewCofacets?: boolean;
  /** Visits a simplex's cofacets with values from `low` to `high`, both included, and perhaps some above. */
  visitCofacets(simplex: number, low: number, high: number, visit: CofacetVisitor): void;
  /** Returns the simplex that pairs at once with a cofacet, if any. */
  apparentFacet(cofacet: number): number | undefined;
  /** Returns an empty dense cochain, if the complex has such a form and it fits. */
  denseCochain?(): DenseCochain | undefined;
}

export interface ValueRange {
  /** This is the least value that is not zero. */
  floor: number;
  ceiling: number;
}

export interface ReducedColumn {
  /** The pivot's value; infinite if the class never dies. */
  death: number;
  pivot: number;
  /** The members form a cocycle until the death. */
  members: Float64Array;
}

/** Past this many simplices, nearly all that a column pushes on the heap would cancel there. */
const LONG_COLUMN = 1000;

/** The first window ends this many times above the earliest cofacet, and each later one above the last. */
const WINDOWS = { narrow: { first: 1.02, growth: 1.05 }, wide: { first: 1.15, growth: 1.3 } };

class SparseCochain implements Cochain {
  readonly simplices = new Set<number>();

  toggle(simplex: number): void {
    if (!this.simplices.delete(simplex)) this.simplices.add(simplex);
  }

  members(): Float64Array {
    const members = new Float64Array(this.simplices.size);
    let at = 0;
    for (const simplex of this.simplices) members[at++] = simplex;
    return members;
  }
}

export class CohomologyReducer {
  private readonly heap = new CofacetHeap();
  private windowEnd = 0;
  /** A finished column may hold simplices from beyond the window. Their cofacets alone would pass for the whole coboundary there. */
  private readonly push: CofacetVisitor = (value, key) => {
    if (value <= this.windowEnd) this.heap.push(value, key);
  };
  /** The finished columns, by their pivot's key. */
  private readonly reduced = new Map<number, Float64Array>();
  /** The column at work: sparse, until it has become dense. */
  private sparse = new SparseCochain();
  private dense: DenseCochain | undefined;

  constructor(
    private readonly coboundary: Coboundary,
    private readonly values: ValueRange,
    private readonly longColumn: number = LONG_COLUMN,
  ) {}

  /** Tells whether a cofacet ends the class of a reduced column, and so starts none in the next dimension. */
  isPivot(cofacet: number): boolean {
    return this.reduced.has(cofacet);
  }

  /** Columns must come latest simplex first. None of the simplex's cofacets is below `earliest`. */
  reduce(simplex: number, earliest: number): ReducedColumn {
    const { coboundary, heap } = this;
    const { floor, ceiling } = this.values;
    const { first, growth } = WINDOWS[coboundary.hasFewCofacets ? 'wide' : 'narrow'];
    this.sparse = new SparseCochain();
    this.dense = undefined;
    this.sparse.toggle(simplex);
    let high = Math.min(earliest * first, ceiling);
    this.fillWindow(earliest, high);
    for (;;) {
      while (!heap.settle()) {
        if (high >= ceiling) return { death: Infinity, pivot: NO_COFACET, members: this.column.members() };
        const low = high;
        high = Math.min(Math.max(low * growth, floor), ceiling);
        this.fillWindow(low, high);
      }
      const { topValue, topKey } = heap;
      const facet = coboundary.apparentFacet(topKey);
      const owner = facet === undefined ? this.reduced.get(topKey) : [facet];
      if (!owner) {
        const members = this.column.members();
        this.reduced.set(topKey, members);
        return { death: topValue, pivot: topKey, members };
      }
      this.add(owner, topValue, high);
    }
  }

  private get column(): Cochain {
    return this.dense ?? this.sparse;
  }

  private add(simplices: ArrayLike<number>, low: number, high: number): void {
    const wasDense = this.dense !== undefined;
    if (!wasDense && this.sparse.simplices.size + simplices.length > this.longColumn) this.densify();
    for (let index = 0; index < simplices.length; index++) this.column.toggle(simplices[index]);
    if (this.dense && (!wasDense || simplices.length > this.longColumn)) this.fillWindow(low, high);
    else
      for (let index = 0; index < simplices.length; index++)
        this.coboundary.visitCofacets(simplices[index], low, high, this.push);
  }

  private densify(): void {
    this.dense = this.coboundary.denseCochain?.();
    if (this.dense) for (const simplex of this.sparse.simplices) this.dense.toggle(simplex);
  }

  /** Puts the column's coboundary within a window on the heap, in place of what was there. */
  private fillWindow(low: number, high: number): void {
    const { dense } = this;
    this.heap.clear();
    this.windowEnd = high;
    if (!dense) {
      for (const simplex of this.sparse.simplices) this.coboundary.visitCofacets(simplex, low, high, this.push);
      return;
    }
    dense.cancelApparent(low, high);
    let pivotValue = Infinity;
    let pivotKey = NO_COFACET;
    dense.visitCoboundary(low, high, (value, key) => {
      if (value > pivotValue || (value === pivotValue && key > pivotKey)) return;
      pivotValue = value;
      pivotKey = key;
    });
    // The rest of the coboundary matters only if another column has this pivot.
    if (this.isPivot(pivotKey)) dense.visitCoboundary(low, high, this.push);
    else if (pivotKey !== NO_COFACET) this.push(pivotValue, pivotKey);
  }
}
