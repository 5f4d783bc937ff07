/** A k-d tree of a diagram's finite bars, each with a weight that can change. Matchings search it instead of all pairs. */

import { barCount, type Diagram } from '../diagram.js';
import { partition } from '../sort.js';

/** The cost of moving a bar by these amounts, neither of them negative. */
export type MoveCost = (births: number, deaths: number) => number;

export const ABSENT = -Infinity;

/** The bars are in the tree's own order, and bar b is also the node whose subtree is the range around it. */
export class BarTree {
  readonly size: number;
  readonly births: Float64Array;
  readonly deaths: Float64Array;
  /** The last `search` leaves here the bar with the largest weight minus cost, its score, and the runner-up's. */
  best = -1;
  bestScore = 0.5;
  secondScore = 0.5;
  private readonly weights: Float64Array;
  /** For each subtree: its largest weight, and its least and largest birth and death. */
  private readonly heaviest: Float64Array;
  private readonly boxes: Float64Array;

  constructor(diagram: Diagram) {
    this.size = barCount(diagram);
    this.boxes = new Float64Array(4 * this.size);
    const order = new Int32Array(this.size).map((_, bar) => bar);
    this.split(diagram, order, 0, this.size);
    this.births = new Float64Array(this.size).map((_, node) => diagram[2 * order[node]]);
    this.deaths = new Float64Array(this.size).map((_, node) => diagram[2 * order[node] + 1]);
    this.weights = new Float64Array(this.size);
    this.heaviest = new Float64Array(this.size);
  }

  lifetime(bar: number): number {
    return this.deaths[bar] - this.births[bar];
  }

  setWeight(bar: number, weight: number): void {
    this.weights[bar] = weight;
    this.refresh(0, this.size, bar);
  }

  setWeights(weightOf: (bar: number) => number): void {
    for (let bar = 0; bar < this.size; bar++) this.weights[bar] = weightOf(bar);
    this.refresh(0, this.size);
  }

  /** Finds any bar of at least this weight whose ends are both within `radius` of the given ones, or −1. */
  findNear(birth: number, death: number, radius: number, weight: number, from = 0, to = this.size): number {
    const node = (from + to) >> 1;
    if (from >= to || this.heaviest[node] < weight || this.boxCost(node, birth, death, Math.max) > radius) return -1;
    const isNear = Math.abs(this.births[node] - birth) <= radius && Math.abs(this.deaths[node] - death) <= radius;
    if (isNear && this.weights[node] >= weight) return node;
    const found = this.findNear(birth, death, radius, weight, from, node);
    return found >= 0 ? found : this.findNear(birth, death, radius, weight, node + 1, to);
  }

  /** Scores up to `floor` are ignored, and the floor stands in for them. */
  search(birth: number, death: number, cost: MoveCost, floor: number): void {
    this.best = -1;
    this.bestScore = this.secondScore = floor;
    if (this.size > 0) this.descend(birth, death, cost, 0, this.size);
  }

  private descend(birth: number, death: number, cost: MoveCost, from: number, to: number): void {
    const node = (from + to) >> 1;
    const score = this.weights[node] - cost(Math.abs(this.births[node] - birth), Math.abs(this.deaths[node] - death));
    if (score > this.secondScore) {
      this.secondScore = Math.min(score, this.bestScore);
      if (score > this.bestScore) {
        this.best = node;
        this.bestScore = score;
      }
    }
    const left = this.scoreBound(birth, death, cost, from, node);
    const right = this.scoreBound(birth, death, cost, node + 1, to);
    if (left >= right && left > this.secondScore) this.descend(birth, death, cost, from, node);
    if (right > this.secondScore) this.descend(birth, death, cost, node + 1, to);
    if (left < right && left > this.secondScore) this.descend(birth, death, cost, from, node);
  }

  private scoreBound(birth: number, death: number, cost: MoveCost, from: number, to: number): number {
    const node = (from + to) >> 1;
    return from < to ? this.heaviest[node] - this.boxCost(node, birth, death, cost) : ABSENT;
  }

  private boxCost(node: number, birth: number, death: number, cost: MoveCost): number {
    const { boxes } = this;
    const births = Math.max(0, boxes[4 * node] - birth, birth - boxes[4 * node + 1]);
    return cost(births, Math.max(0, boxes[4 * node + 2] - death, death - boxes[4 * node + 3]));
  }

  /** Brings the largest weights up to date above one changed bar, or everywhere, and returns the subtree's. */
  private refresh(from: number, to: number, changed?: number): number {
    if (from >= to) return ABSENT;
    const node = (from + to) >> 1;
    if (changed === undefined || (changed >= from && changed < to)) {
      const below = Math.max(this.refresh(from, node, changed), this.refresh(node + 1, to, changed));
      this.heaviest[node] = Math.max(this.weights[node], below);
    }
    return this.heaviest[node];
  }

  private split(diagram: Diagram, order: Int32Array, from: number, to: number): void {
    if (from >= to) return;
    const node = (from + to) >> 1;
    const { boxes } = this;
    for (let end = 0; end < 2; end++) {
      let least = Infinity;
      let most = -Infinity;
      for (let at = from; at < to; at++) {
        const value = diagram[2 * order[at] + end];
        if (value < least) least = value;
        if (value > most) most = value;
      }
      boxes[4 * node + 2 * end] = least;
      boxes[4 * node + 2 * end + 1] = most;
    }
    const wider = boxes[4 * node + 1] - boxes[4 * node] >= boxes[4 * node + 3] - boxes[4 * node + 2] ? 0 : 1;
    partition(order, from, to, node, diagram, 2, wider);
    this.split(diagram, order, from, node);
    this.split(diagram, order, node + 1, to);
  }
}
