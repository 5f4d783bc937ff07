/**
 * The bottleneck distance, by bisection. Diagrams are within a radius when the bars of each that are further than that from
 * the diagonal can be matched into the other. By the Mendelsohn-Dulmage theorem, the two sides can be checked apart.
 */
import { maximum, range } from '../../core/arrays.js';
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

  /** Keeps what still holds of the last radius's matching. */
  private unmatchedAt(radius: number): number[] {
    const { own, other, owners } = this;
    const isLong = (bar: number): boolean => own.lifetime(bar) / 2 > radius;
    const isMatched = new Uint8Array(own.size);
    owners.forEach((owner, bar) => {
      if (owner === NOBODY) return;
      const gap = Math.max(
        Math.abs(own.births[owner] - other.births[bar]),
        Math.abs(own.deaths[owner] - other.deaths[bar]),
      );
      if (gap <= radius && isLong(owner)) isMatched[owner] = 1;
      else owners[bar] = NOBODY;
    });
    return range(own.size).filter((bar) => isLong(bar) && !isMatched[bar]);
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
  if (isWithin(low)) return { distance: low, errorBound: 0 };
  let high = maximum(trees.flatMap((tree) => range(tree.size).map((bar) => tree.lifetime(bar) / 2)));
  // Between neighbouring doubles, the upper one is the exact distance.
  for (let middle = (low + high) / 2; middle > low && middle < high; middle = (low + high) / 2) {
    if (sides[0].searches + sides[1].searches > budget) return { distance: high, errorBound: high - low };
    if (isWithin(middle)) high = middle;
    else low = middle;
  }
  return { distance: high, errorBound: 0 };
}
