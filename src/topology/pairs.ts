/** Simplices of one dimension, each with a cofacet: persistence pairs, or columns with their earliest cofacet. */
import { SHORTEST_BAR } from './diagram.js';

/** Four numbers for each pair, at these offsets. A missing cofacet has an infinite value and the key `NO_COFACET`. */
export type Pairs = Float64Array;
export const BIRTH = 0;
export const DEATH = 1;
export const SIMPLEX = 2;
export const COFACET = 3;
export const PAIR_WIDTH = 4;
export const NO_COFACET = -1;

const SQUARED_RATIO = (1 + SHORTEST_BAR) ** 2;

export class PairList {
  private data = new Float64Array(64 * PAIR_WIDTH);
  private length = 0;

  add(birth: number, death: number, simplex: number, cofacet: number): void {
    if (this.length === this.data.length) this.data = doubled(this.data);
    const { data, length } = this;
    data[length + BIRTH] = birth;
    data[length + DEATH] = death;
    data[length + SIMPLEX] = simplex;
    data[length + COFACET] = cofacet;
    this.length += PAIR_WIDTH;
  }

  /** Adds a pair unless it is too short to be a bar. */
  addBar(birth: number, death: number, simplex: number, cofacet: number): void {
    if (death > birth * SQUARED_RATIO) this.add(birth, death, simplex, cofacet);
  }

  /** Returns the pairs, and empties the list. */
  take(): Pairs {
    const pairs = this.data.slice(0, this.length);
    this.length = 0;
    return pairs;
  }
}

export function doubled(array: Float64Array): Float64Array<ArrayBuffer> {
  const larger = new Float64Array(2 * array.length);
  larger.set(array);
  return larger;
}

export interface Scanned {
  /** The pairs that are settled at once, and long enough to be bars. */
  bars: Pairs;
  /** The simplices that are left to the reducer, each with a value that none of its cofacets is below. */
  columns: Pairs;
}
