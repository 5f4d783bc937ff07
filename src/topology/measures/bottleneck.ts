/**
 * The bottleneck distance, by bisection. Diagrams are within a radius when the bars of each that are further than that from
 * the diagonal can be matched into the other. By the Mendelsohn-Dulmage theorem, the two sides can be checked apart.
 */
import { maximum } from '../../core/arrays.js';
import type { Diagram } from '../diagram.js';
import { ABSENT, BarTree } from './bar-tree.js';
import { type DiagramDistance, finiteBars, SEARCH_BUDGET, unendingGaps } from './matching.js';

/** In the tree that is matched into, a bar's weight tells whether it is free. */
const FREE = 1;
const TAKEN = 0;
const NOBODY = -1;

/** Matches one diagram's long bars into the other, by augmenting paths. */
class Covering {
  searches = 0;
  /** Holds the partner of each of the other diagram's bars. */
  private readonly owners: Int32Array;

  constructor(
    private readonly own: BarTree,
    private readonly other: BarTree,
  ) {
    this.owners = new Int32Array(other.size).fill(NOBODY);
  }

  exists(radius: number): boolean {
    const { own, other, owners } = this;
    let unmatched = this.unmatchedAt(radius);
    while (unmatched.length > 0) {
      other.setWeights((bar) => (owners[bar] === NOBODY ? FREE : TAKEN));
      // The first search of a round has the whole graph before it, so its failure is final.
      if (!this.augment(unmatched[0], radius)) return false;
      unmatched = unmatched.slice(1).filter((bar) => !this.augment(bar, radius));
      this.searches += own.size >> 4;
    }
    return true;
  }

  /** Gives the least radius at which the matching that `exists` has just found still holds. */
  get radius(): number {
    const isMatched = this.matched(Infinity);
    let least = 0;
    for (let bar = 0; bar < this.other.size; bar++)
      if (this.owners[bar] !== NOBODY) least = Math.max(least, this.gapAt(bar));
    for (let bar = 0; bar < this.own.size; bar++)
      if (!isMatched[bar]) least = Math.max(least, this.own.lifetime(bar) / 2);
    return least;
  }

  private gapAt(bar: number): number {
    const { own, other } = this;
    const owner = this.owners[bar];
    return Math.max(Math.abs(own.births[owner] - other.births[bar]), Math.abs(own.deaths[owner] - other.deaths[bar]));
  }

  /** Marks the bars that have a partner, after dropping the pairs that a finite radius rules out or does not need. */
  private matched(radius: number): Uint8Array {
    const { own, owners } = this;
    const isMatched = new Uint8Array(own.size);
    for (let bar = 0; bar < owners.length; bar++) {
      if (owners[bar] === NOBODY) continue;
      if (radius === Infinity || (this.gapAt(bar) <= radius && own.lifetime(owners[bar]) / 2 > radius))
        isMatched[owners[bar]] = 1;
      else owners[bar] = NOBODY;
    }
    return isMatched;
  }

  /** Keeps what still holds of the last radius's matching. */
  private unmatchedAt(radius: number): number[] {
    const [isMatched, unmatched]: [Uint8Array, number[]] = [this.matched(radius), []];
    for (let bar = 0; bar < this.own.size; bar++)
      if (this.own.lifetime(bar) / 2 > radius && !isMatched[bar]) unmatched.push(bar);
    return unmatched;
  }

  /** Seeks an augmenting path, depth first. No bar of the other diagram is visited twice in a round. */
  private augment(start: number, radius: number): boolean {
    const { own, other, owners } = this;
    const path: number[] = [];
    for (;;) {
      const seeker = path.length > 0 ? owners[path[path.length - 1]] : start;
      const find = (weight: number): number => other.findNear(own.births[seeker], own.deaths[seeker], radius, weight);
      const free = find(FREE);
      const next = free >= 0 ? free : find(TAKEN);
      this.searches++;
      if (next < 0) {
        if (path.pop() === undefined) return false;
        continue;
      }
      other.setWeight(next, ABSENT);
      path.push(next);
      if (free < 0) continue;
      for (let step = path.length - 1; step > 0; step--) owners[path[step]] = owners[path[step - 1]];
      owners[path[0]] = start;
      return true;
    }
  }
}

export function bottleneck(first: Diagram, second: Diagram, budget = SEARCH_BUDGET): DiagramDistance {
  const gaps = unendingGaps(first, second);
  if (!gaps) return { distance: Infinity, errorBound: 0 };
  const trees = [first, second].map((diagram) => new BarTree(finiteBars(diagram)));
  const sides = [new Covering(trees[0], trees[1]), new Covering(trees[1], trees[0])];
  const isWithin = (radius: number): boolean => sides.every((side) => side.exists(radius));
  let low = maximum([0, ...gaps]);
  let high = maximum([low, ...sides.map(({ radius }) => radius)]);
  const floor = low;
  // A matching's own radius is often the distance already, so every other step tries the double just below it.
  for (let step = 0; high > floor; step++) {
    const middle = step % 2 === 0 ? (low + high) / 2 : high * (1 - Number.EPSILON / 2);
    if (middle <= low && low > floor) break;
    if (sides[0].searches + sides[1].searches > budget) return { distance: high, errorBound: high - low };
    if (isWithin(middle)) high = maximum([floor, ...sides.map(({ radius }) => radius)]);
    else if (middle < high) low = middle;
    if (step % 2 === 1 && low === middle) break;
  }
  return { distance: high, errorBound: 0 };
}
