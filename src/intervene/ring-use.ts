/** Measures how far each shift takes the answers to those of its target, and sets the true order among shuffled ones. */
import { inBatches, maximum, mean, range, sum } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { columnMeans, type Matrix, matrixFromRows, rowOf } from '../core/matrix.js';
import { groupedRatio } from '../stats/intervals.js';
import { drawsWanted, FEWEST_DRAWS, type Statistic, statisticOf, testFamily } from '../stats/significance.js';
import { logSumExp, predictedClass, softmax } from '../stats/softmax.js';
import type { Edit } from './directions.js';
import { type Passes, passName, type RunPasses } from './passes.js';
import { type Dial, type RingLayer, type RingUse, SHIFTS, type Shift, type ShiftEffect } from './results.js';
import { type Order, type RingDesign, RingShifts } from './ring-shifts.js';

const IN_PIECE = { texts: 12, orders: 10 };
/** Each order is tried on a text of each value, within these bounds. */
const TESTED = { fewest: 12, most: 24 };
const DIAL = { turns: 24, answers: 24 };
/** Rounding alone makes divergences of up to this many nats. */
const ROUNDING = 1e-10;
/** A smaller effect than this would be given as 0.00. */
const LEAST_EFFECT = 0.005;

export interface RingTrial extends RingDesign {
  /** The vectors of each layer that is to be edited. */
  states: ReadonlyMap<string, Matrix>;
  /** The untouched logits of all the texts. */
  logits: Matrix;
  /** The most shuffled orders that are planned. */
  orders: number;
}

function testedTexts({ size, steered }: RingDesign): number[] {
  return steered.slice(0, Math.min(TESTED.most, Math.max(TESTED.fewest, size)));
}

/** The dial stops at every value, and between them where they are few. */
function dialTurns({ size }: RingDesign): number {
  return size * Math.max(1, Math.floor(DIAL.turns / size));
}

/** Lists the texts and the number of their edits at each layer, if no test stops early. */
export function ringWork(design: RingDesign, orders: number): Pick<Passes, 'texts' | 'edits'>[] {
  return [
    { texts: design.steered, edits: SHIFTS.length },
    { texts: testedTexts(design), edits: orders + 1 },
    { texts: [0], edits: dialTurns(design) },
  ];
}

/** Gives the Kullback-Leibler divergence of some logits from the probabilities that are wanted. */
function divergence(wanted: Float64Array, logits: Float64Array): number {
  const normaliser = logSumExp(logits);
  return sum(wanted.map((chance, answer) => chance && chance * (Math.log(chance) - logits[answer] + normaliser)));
}

class Steering {
  readonly layers: string[];
  private readonly shifts: RingShifts;

  constructor(private readonly trial: RingTrial) {
    this.layers = [...trial.states.keys()];
    this.shifts = new RingShifts(trial, trial.states);
  }

  shiftPieces(): Passes[] {
    return Array.from(inBatches(this.trial.steered, IN_PIECE.texts), (texts, number) =>
      this.piece(`shifts ${number}`, texts, SHIFTS.length, (text, layer) => this.shifts.shifts(text, layer)),
    );
  }

  /** No shift is scaled here. A ring that is held would make the true order's longer, and the others' lengths depend on it. */
  orderPieces(numbers: readonly number[]): Passes[] {
    return Array.from(inBatches(numbers, IN_PIECE.orders), (some) =>
      this.piece(`orders ${some}`, testedTexts(this.trial), some.length, (text, layer) => {
        const turn = (order: Order): Edit =>
          this.shifts.turn(text, layer, order, order.indexOf(this.shifts.targetOf(text, order)));
        return Object.fromEntries(some.map((number) => [number, turn(this.shifts.order(number))]));
      }),
    );
  }

  dialPiece(): Passes {
    const [{ size, values }, turns] = [this.trial, dialTurns(this.trial)];
    return this.piece('dial', [0], turns, (text, layer) => {
      const turn = (step: number): Edit =>
        this.shifts.turn(text, layer, this.shifts.trueOrder, values[text] + (step * size) / turns);
      return Object.fromEntries(range(turns).map((step) => [step, turn(step)]));
    });
  }

  targets(): number[] {
    return this.trial.steered.map((text) => this.shifts.targetOf(text, this.shifts.trueOrder));
  }

  /** The model need not be right: the goal is its own answer to the target, in the text's template. */
  goals(texts: readonly number[], order = 0): { goals: Float64Array[]; before: number[] } {
    const [{ shifts }, { logits }] = [this, this.trial];
    const goals = texts.map((text) => {
      const targets = shifts.textsLike(text, shifts.targetOf(text, shifts.order(order)));
      return columnMeans(matrixFromRows(targets.map((target) => softmax(rowOf(logits, target)))));
    });
    const before = texts.map((text, row) => Math.max(ROUNDING, divergence(goals[row], rowOf(logits, text))));
    return { goals, before };
  }

  /** Gives a function that scores one pass's logits, which has a row for each of these texts. */
  scorer(texts: readonly number[], order = 0): (moved: readonly Float64Array[]) => ShiftEffect {
    const [{ goals, before }, { logits, templates }] = [this.goals(texts, order), this.trial];
    return (moved) => {
      const gains = moved.map((own, row) => before[row] - Math.max(ROUNDING, divergence(goals[row], own)));
      const { value, interval } = groupedRatio(
        gains,
        before,
        texts.map((text) => templates[text]),
      );
      const flips = moved.map((own, row) => Number(predictedClass(own) !== predictedClass(rowOf(logits, texts[row]))));
      return { effect: value, interval: [interval[0], Math.min(1, interval[1])], changed: mean(flips) };
    };
  }

  private piece(
    name: string,
    texts: number[],
    edits: number,
    editsAt: (text: number, layer: string) => Record<string, Edit>,
  ): Passes {
    const editsOf: Passes['editsOf'] = (text) => (layer) =>
      this.layers.includes(layer) ? editsAt(text, layer) : undefined;
    return { name, texts, edits, editsOf };
  }
}

function rowsIn(pieces: readonly Record<string, Matrix>[], layer: string, edit: string | number): Float64Array[] {
  const found = pieces.flatMap((piece) => piece[passName(layer, String(edit))] ?? []);
  return found.flatMap((logits) => range(logits.rows).map((row) => rowOf(logits, row)));
}

/** Keeps the answers that are ever likeliest, in the model's order. */
function dialOf(
  piece: Record<string, Matrix>,
  layers: string[],
  turns: number,
  names: readonly string[],
): Pick<Dial, 'answers' | 'layers'> {
  const chances = layers.map((layer) => range(turns).map((turn) => softmax(rowsIn([piece], layer, turn)[0])));
  const peaks = names.map((_, answer) => maximum(chances.flat().map((own) => own[answer])));
  const kept = range(names.length)
    .sort((a, b) => peaks[b] - peaks[a])
    .slice(0, DIAL.answers)
    .sort((a, b) => a - b);
  const shown = chances.map((rows) => rows.map((row) => kept.map((answer) => Number(row[answer].toFixed(4)))));
  return {
    answers: kept.map((answer) => names[answer]),
    layers: Object.fromEntries(layers.map((layer, depth) => [layer, shown[depth]])),
  };
}

export interface RingOutcome extends Pick<RingUse, 'divergence' | 'orders' | 'layers'> {
  /** The dial is of the first text. */
  dial: Pick<Dial, 'answers' | 'layers'>;
  /** Each steered text's logits under one shift. */
  logitsOf(layer: string, shift: Shift): Float64Array[];
  targets: number[];
}

export async function steerRing(trial: RingTrial, answers: readonly string[], run: RunPasses): Promise<RingOutcome> {
  const [steering, tested, rule] = [new Steering(trial), testedTexts(trial), { planned: trial.orders }];
  const { layers } = steering;
  const distance = mean(steering.goals(trial.steered).before);
  if (distance < 10 * ROUNDING)
    throw new UserError(
      "The model's answers do not change with the cycle's value, so there is nothing to steer. Use texts whose answer depends on it.",
    );

  const shiftPieces = steering.shiftPieces();
  // The first round holds all the work that is sure to be needed, so that shards can share it.
  const [dial, ...first] = await run([
    steering.dialPiece(),
    ...shiftPieces,
    ...steering.orderPieces(range(FEWEST_DRAWS + 1)),
  ]);
  const [shifted, ordered] = [first.slice(0, shiftPieces.length), first.slice(shiftPieces.length)];
  const byOrder: number[][] = [];
  const family = (): Statistic[] => layers.map((_, depth) => statisticOf(byOrder.map((effects) => effects[depth])));
  for (let draws = FEWEST_DRAWS; draws >= byOrder.length; draws = drawsWanted(family(), rule)) {
    const numbers = range(draws + 1).slice(byOrder.length);
    const pieces = byOrder.length === 0 ? ordered : await run(steering.orderPieces(numbers));
    for (const number of numbers) {
      const score = steering.scorer(tested, number);
      const effects = layers.map((layer) => score(rowsIn(pieces, layer, number)).effect);
      // One order that does great harm must not hide how the others differ, nor rounding part those that do nothing.
      byOrder.push(effects.map((effect) => Math.max(-1, Number(effect.toFixed(4)))));
    }
  }

  const [tests, score] = [testFamily(family(), rule), steering.scorer(trial.steered)];
  const logitsOf = (layer: string, shift: Shift): Float64Array[] => rowsIn(shifted, layer, shift);
  return {
    divergence: distance,
    orders: { count: byOrder.length - 1, texts: tested.length },
    layers: layers.map((layer, depth): RingLayer => {
      const effects = Object.fromEntries(SHIFTS.map((shift) => [shift, score(logitsOf(layer, shift))])) as Record<
        Shift,
        ShiftEffect
      >;
      const { observed, nullMean, correctedP, significant } = tests[depth];
      return {
        layer,
        usesRing: significant && effects.ring.interval[0] > LEAST_EFFECT,
        amongOrders: { effect: observed, shuffled: nullMean as number, p: correctedP },
        ...effects,
      };
    }),
    dial: dialOf(dial, layers, dialTurns(trial), answers),
    logitsOf,
    targets: steering.targets(),
  };
}
