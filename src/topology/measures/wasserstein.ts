/**
 * The Wasserstein distance, by Bertsekas's forward and reverse auction with ε-scaling. Two bars that are matched save what
 * both would pay to reach the diagonal, less the cost between them. The bars' shares of those savings bound the optimum.
 */
import { largestMagnitude, maximum, range, sum } from '../../core/arrays.js';
import type { Diagram } from '../diagram.js';
import { BarTree, type MoveCost } from './bar-tree.js';
import { type DiagramDistance, finiteBars, SEARCH_BUDGET, unendingGaps } from './matching.js';

export const NORMS = ['max', 'euclidean'] as const;

export interface WassersteinSettings {
  /** The power to which each move's length is raised. */
  order: number;
  /** The norm that combines a move's changes of birth and death into its length. */
  norm: (typeof NORMS)[number];
}

const NOBODY = -1;
const SCALING = 6;
/** The auction ends once its bound is this share of the cost. */
const EXACT = 1e-10;
/** A step below this share of the largest saving would drown in rounding. */
const SMALLEST_STEP = 1e-14;
const CAPPED_BELOW = 0.1;

class Side {
  readonly tree: BarTree;
  /** What each bar pays if it stays unmatched. */
  readonly alone: Float64Array;
  readonly shares: Float64Array;
  readonly partners: Int32Array;

  constructor(diagram: Diagram, cost: MoveCost) {
    const tree = new BarTree(diagram);
    this.tree = tree;
    this.alone = new Float64Array(tree.size).map((_, bar) => cost(tree.lifetime(bar) / 2, tree.lifetime(bar) / 2));
    this.shares = new Float64Array(tree.size);
    this.partners = new Int32Array(tree.size);
    tree.setWeights((bar) => this.alone[bar]);
  }

  /** Starts afresh, with no bar paying more than this to stay unmatched. */
  capAt(most: number): void {
    this.alone.set(this.alone.map((alone) => Math.min(alone, most)));
    this.shares.fill(0);
    this.tree.setWeights((bar) => this.alone[bar]);
  }

  setShare(bar: number, share: number): void {
    this.shares[bar] = share;
    this.tree.setWeight(bar, this.alone[bar] - share);
  }
}

/** Each bidder takes its best partner, if one is worth more than `step`. Whoever it displaces bids in turn. */
function bid(bidders: number[], own: Side, other: Side, cost: MoveCost, step: number): number {
  const { tree } = other;
  let bids = 0;
  for (let bar = bidders.pop(); bar !== undefined; bar = bidders.pop(), bids++) {
    tree.search(own.tree.births[bar], own.tree.deaths[bar], cost, -own.alone[bar]);
    const [partner, best, second] = [tree.best, own.alone[bar] + tree.bestScore, own.alone[bar] + tree.secondScore];
    own.setShare(bar, best > step ? Math.max(0, second - step) : 0);
    if (best <= step) continue;
    other.setShare(partner, other.shares[partner] + best - own.shares[bar]);
    const displaced = other.partners[partner];
    if (displaced !== NOBODY) own.partners[displaced] = NOBODY;
    if (displaced !== NOBODY) bidders.push(displaced);
    other.partners[partner] = bar;
    own.partners[bar] = partner;
  }
  return bids;
}

function matchingCost(first: Side, second: Side, cost: MoveCost): number {
  const [own, other] = [first.tree, second.tree];
  const costs = first.alone.map((alone, bar) => {
    const partner = first.partners[bar];
    if (partner === NOBODY) return alone;
    return cost(Math.abs(own.births[bar] - other.births[partner]), Math.abs(own.deaths[bar] - other.deaths[partner]));
  });
  return sum(costs) + sum(second.alone.filter((_, bar) => second.partners[bar] === NOBODY));
}

/** Returns the cost of the best matching found, and a lower bound on that of any. */
function auction(first: Side, second: Side, cost: MoveCost, budget: number): [number, number] {
  const largest = maximum([0, maximum(first.alone), maximum(second.alone)]);
  const pairs = Math.min(first.tree.size, second.tree.size);
  let [least, bids] = [Infinity, 0];
  for (let step = largest / SCALING; ; step /= SCALING) {
    for (const { partners } of [first, second]) partners.fill(NOBODY);
    bids += bid(range(first.tree.size), first, second, cost, step);
    // A bar that nobody took must give up its share.
    const unsold = range(second.tree.size).filter((bar) => second.partners[bar] === NOBODY && second.shares[bar] > 0);
    bids += bid(unsold, second, first, cost, step);
    const found = matchingCost(first, second, cost);
    least = Math.min(least, found);
    const bound = Math.min(least, Math.max(0, found - step * pairs));
    if (least - bound <= EXACT * least || bids > budget) return [least, bound];
    if (step > SMALLEST_STEP * largest) continue;
    if (least > CAPPED_BELOW * largest) return [least, bound];
    // The best matching makes no move that costs more than this one's total, so smaller savings can stand in.
    for (const side of [first, second]) side.capAt(2 * least);
    const [again, tighter] = auction(first, second, cost, budget - bids);
    return [Math.min(least, again), Math.min(least, tighter)];
  }
}

export function wasserstein(
  first: Diagram,
  second: Diagram,
  { order, norm }: WassersteinSettings,
  budget = SEARCH_BUDGET,
): DiagramDistance {
  const gaps = unendingGaps(first, second);
  if (!gaps) return { distance: Infinity, errorBound: 0 };
  const finite = [first, second].map(finiteBars);
  // A power of two keeps high powers in range, and divides exactly.
  const unit = 2 ** Math.ceil(Math.log2(maximum([...gaps, ...finite.map(largestMagnitude)]) || 1));
  const length: MoveCost = norm === 'max' ? Math.max : (births, deaths) => Math.sqrt(births * births + deaths * deaths);
  const cost: MoveCost = order === 1 ? length : (births, deaths) => length(births, deaths) ** order;
  const [own, other] = finite.map(
    (bars) =>
      new Side(
        bars.map((value) => value / unit),
        cost,
      ),
  );
  const unending = sum(gaps.map((gap) => (gap / unit) ** order));
  const [distance, least] = auction(own, other, cost, budget).map((total) => unit * (total + unending) ** (1 / order));
  return { distance, errorBound: distance - least };
}
