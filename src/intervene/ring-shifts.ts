/** Shifts a text from its value of a cycle towards another, by the whole difference of their centroids or by a part of it. */
import { positionsByKey, range } from '../core/arrays.js';
import type { Matrix } from '../core/matrix.js';
import { type Random, seededRandom, shuffled } from '../core/random.js';
import type { Edit } from '../model/editing.js';
import type { Fold } from '../stats/folds.js';
import { asLongAs, classOffsets, randomLike, weightedSum } from './directions.js';
import type { Shift } from './results.js';

export interface RingDesign {
  /** The cycle has this many values. */
  size: number;
  /** Each text's place on the cycle. */
  values: number[];
  /** Texts with one number differ in their value alone. The folds keep them together. */
  templates: number[];
  folds: Fold[];
  /** Templates that share a group are one unit of the folds and intervals. */
  units: number[];
  /** Where a column runs through many periods, these are its numbers. */
  amounts?: number[];
  /** These texts are shifted. Each value has its turn before any has another, so the first few are balanced too. */
  steered: number[];
  seed: number;
}

/** Lists the values as they follow each other round the cycle. */
export type Order = readonly number[];

/** Gives each value's weight in the point of an order's first harmonic that lies at `place`. */
function harmonicAt(order: Order, place: number): number[] {
  const weights: number[] = [];
  for (const [own, value] of order.entries())
    weights[value] =
      (Math.min(2, order.length - 1) / order.length) * Math.cos((2 * Math.PI * (own - place)) / order.length);
  return weights;
}

export class RingShifts {
  readonly trueOrder: Order;
  private readonly foldOf: number[] = [];
  private readonly orders: Order[];
  private readonly steps: number[][] = [];
  private readonly cells: Map<string, number[]>;
  private readonly centroids = new Map<string, Matrix[]>();

  /** `states` has the vectors of each layer that is to be edited. A text is shifted by the centroids of other templates. */
  constructor(
    private readonly design: RingDesign,
    states: ReadonlyMap<string, Matrix>,
  ) {
    const { size, values, templates, folds } = design;
    this.trueOrder = range(size);
    this.orders = [this.trueOrder];
    this.cells = positionsByKey(values.map((value, text) => `${templates[text]} ${value}`));
    for (const [fold, { test }] of folds.entries()) for (const text of test) this.foldOf[text] = fold;
    const fittings = folds.map(({ train }) => ({ rows: train, classes: size, labels: values, strata: templates }));
    for (const [layer, own] of states)
      this.centroids.set(
        layer,
        fittings.map((fitting) => classOffsets(own, fitting)),
      );
  }

  /** Order 0 is the true one. */
  order(number: number): Order {
    this.orders[number] ??= shuffled(this.trueOrder, this.random(`order ${number}`));
    return this.orders[number];
  }

  /** Gives the texts of this one's template that have another value. Of many turns, that is the nearest. */
  textsLike(text: number, value: number): number[] {
    const [{ amounts }, like] = [this.design, this.cells.get(`${this.design.templates[text]} ${value}`) ?? []];
    if (!amounts) return like;
    const distanceOf = (other: number): number => Math.abs(amounts[other] - amounts[text]);
    const least = Math.min(...like.map(distanceOf));
    return like.filter((other) => distanceOf(other) === least);
  }

  isComplete(text: number): boolean {
    return this.trueOrder.every((value) => this.textsLike(text, value).length > 0);
  }

  /** A target is at least a quarter turn away, unless the template has no such value. */
  targetOf(text: number): number {
    const { size, values } = this.design;
    const isNear = (step: number): number => Number(4 * Math.min(step, size - step) < size);
    this.steps[text] ??= shuffled(range(size).slice(1), this.random(`steps of text ${text}`)).sort(
      (a, b) => isNear(a) - isNear(b),
    );
    const targets = this.steps[text].map((step) => (values[text] + step) % size);
    return targets.find((target) => this.textsLike(text, target).length > 0) as number;
  }

  /** Turns the ring of an order from a text's place to another, and leaves the rest of its state as it is. */
  turn(text: number, layer: string, order: Order, place: number): Edit {
    const [from, to] = [order.indexOf(this.design.values[text]), place].map((own) => harmonicAt(order, own));
    return this.mix(text, layer, (value) => to[value] - from[value]);
  }

  shifts(text: number, layer: string): Record<Shift, Edit> {
    const { size, values } = this.design;
    const [from, to] = [values[text], this.targetOf(text)];
    const other = shuffled(this.trueOrder, this.random(`order of text ${text}`));
    const whole = this.mix(text, layer, (value) => Number(value === to) - Number(value === from));
    const ring = this.turn(text, layer, this.trueOrder, to);
    const isBeside = (value: number): boolean => [1, size - 1].includes(Math.abs(value - to));
    return {
      whole,
      ring,
      rest: { shift: whole.shift.map((value, at) => value - ring.shift[at]) },
      shuffledRing: asLongAs(ring, this.turn(text, layer, other, other.indexOf(to)).shift),
      random: randomLike(ring, this.random(`direction of text ${text} at ${layer}`)),
      unseen: this.mix(
        text,
        layer,
        (value) => Number(isBeside(value)) / Math.min(2, size - 1) - Number(value === from),
      ),
    };
  }

  /** The weights must sum to zero, since the centroids have no origin. */
  private mix(text: number, layer: string, weightOf: (value: number) => number): Edit {
    const centroids = (this.centroids.get(layer) as Matrix[])[this.foldOf[text]];
    return { shift: weightedSum(centroids, this.trueOrder, weightOf) };
  }

  private random(purpose: string): Random {
    return seededRandom(this.design.seed, purpose);
  }
}
