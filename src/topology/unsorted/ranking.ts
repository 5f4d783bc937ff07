/** Puts edges in order for long columns, but only up to the value that those have reached. */
import { firstAtLeast } from '../../core/arrays.js';
import type { RankedEdges } from '../coboundary/dense-edges.js';
import { EdgeSet } from '../edge-set.js';
import { cellsWithin } from '../edges.js';
import { sortByValue } from '../sort.js';

/** Each extension reads all the distances, so it goes this much further than it must. */
const SPARE_REACH = 2;

export class Ranking implements RankedEdges {
  readonly isAlpha = false;
  private cells = new Uint32Array(0);
  private heads = new Uint16Array(0);
  apexes = new Int16Array(0);
  private reach = -1;
  private readonly ranked: EdgeSet;

  constructor(
    readonly size: number,
    private readonly squared: Float64Array,
  ) {
    this.ranked = new EdgeSet(size);
  }

  head(rank: number): number {
    return this.heads[rank];
  }

  tail(rank: number): number {
    return this.cells[rank] - this.heads[rank] * this.size;
  }

  keyAt(rank: number): number {
    return this.cells[rank];
  }

  /** The other two edges are earlier. */
  triangleValue(i: number, j: number): number {
    return this.squared[i * this.size + j];
  }

  firstEdgeFrom(value: number): number {
    this.cover(value);
    return firstAtLeast(this.cells.length, (rank) => this.squared[this.cells[rank]], value);
  }

  edgesUpTo(value: number): number {
    this.cover(value);
    return firstAtLeast(this.cells.length, (rank) => Number(this.squared[this.cells[rank]] > value), 1);
  }

  private cover(value: number): void {
    if (value <= this.reach) return;
    const { size, squared, ranked } = this;
    const reach = Math.min(SPARE_REACH * value, Number.MAX_VALUE);
    const added = cellsWithin({ size, squared }, this.reach, reach);
    const first = this.cells.length;
    const count = first + added.length;
    const [cells, heads, apexes] = [new Uint32Array(count), new Uint16Array(count), new Int16Array(count)];
    cells.set(this.cells);
    heads.set(this.heads);
    apexes.set(this.apexes);
    sortByValue(added, squared, cells.subarray(first));
    for (let rank = first; rank < count; rank++) {
      const head = (cells[rank] / size) | 0;
      const tail = cells[rank] - head * size;
      heads[rank] = head;
      apexes[rank] = ranked.firstCommon(head, tail);
      ranked.toggle(head, tail);
    }
    [this.cells, this.heads, this.apexes, this.reach] = [cells, heads, apexes, reach];
  }
}
