/** Measures how far each shift takes the answers to those of its target, and sets the true order among shuffled ones. */
import { inBatches, maximum, mean, positionsByKey, range, sum } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { columnMeans, type Matrix, matrixFromRows, rowOf } from '../core/matrix.js';
import type { Edit } from '../model/editing.js';
import { groupedRatio } from '../stats/intervals.js';
import { drawsWanted, FEWEST_DRAWS, type Statistic, statisticOf, testFamily } from '../stats/significance.js';
import { logSumExp, predictedClass, softmax } from '../stats/softmax.js';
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

/** With fewer values there are too few orders for any to stand out. */
export const FEWEST_ORDERED = 6;
/** A close test goes on to this many orders, unless the fewest are planned. */
export const MOST_ORDERS = 199;
/** The test turns each text by this share of a whole turn, one way or the other. */
const TESTED_TURN = 0.3;

function testedCount({ size, steered }: RingDesign): number {
  return size < FEWEST_ORDERED ? 0 : Math.min(steered.length, TESTED.most, Math.max(TESTED.fewest, size));
}

/** The dial stops at every value, and between them where they are few. */
function dialTurns({ size }: RingDesign): number {
  return size * Math.max(1, Math.floor(DIAL.turns / size));
}

/** Lists the texts and the number of their edits at each layer, if no test stops early. */
export function ringWork(design: RingDesign, orders: number): Pick<Passes, 'texts' | 'edits'>[] {
  return [
    { texts: design.steered, edits: SHIFTS.length },
    { texts: design.steered.slice(0, testedCount(design)), edits: orders + 1 },
    { texts: [0], edits: dialTurns(design) },
  ];
}

/** Gives the Kullback-Leibler divergence of some logits from the probabilities that are wanted. */
function divergence(wanted: Float64Array, logits: Float64Array): number {
  const normaliser = logSumExp(logits);
  const parts = wanted.map((chance, answer) => chance && chance * (Math.log(chance) - logits[answer] + normaliser));
  return Math.max(ROUNDING, sum(parts));
}

class Steering {
  readonly layers: string[];
  /** Texts whose template has every value come first. */
  readonly tested: number[];
  /** This is the first text of the template whose answers depend most on the value. */
  readonly dialled: number;
  readonly targets: number[];
  /** How far each steered text's answers are from its goal. */
  readonly before: number[];
  private readonly goals: Float64Array[];
  private readonly shifts: RingShifts;

  constructor(private readonly trial: RingTrial) {
    const { states, steered, templates, logits } = trial;
    const shifts = new RingShifts(trial, states);
    [this.layers, this.shifts] = [[...states.keys()], shifts];
    this.tested = steered
      .toSorted((a, b) => Number(shifts.isComplete(b)) - Number(shifts.isComplete(a)))
      .slice(0, testedCount(trial));
    this.targets = steered.map((text) => shifts.targetOf(text));
    // The model need not be right: the goal is its own answer to the target, in the text's template.
    this.goals = steered.map((text, row) => this.meanAnswer(shifts.textsLike(text, this.targets[row])));
    this.before = steered.map((text, row) => divergence(this.goals[row], rowOf(logits, text)));
    const [[liveliest]] = [...positionsByKey(steered.map((text) => templates[text]))]
      .map(([template, rows]) => [template, mean(rows.map((row) => this.before[row]))])
      .sort((a, b) => b[1] - a[1]);
    this.dialled = templates.indexOf(liveliest);
  }

  shiftPieces(): Passes[] {
    return Array.from(inBatches(this.trial.steered, IN_PIECE.texts), (texts, number) =>
      this.piece(`shifts ${number}`, texts, SHIFTS.length, (text, layer) => this.shifts.shifts(text, layer)),
    );
  }

  /** No shift is scaled here. A ring that is held would make the true order's longer, and the others' lengths depend on it. */
  orderPieces(numbers: readonly number[]): Passes[] {
    return Array.from(inBatches(numbers, IN_PIECE.orders), (some) =>
      this.piece(`orders ${some}`, this.tested, some.length, (text, layer) => {
        const turn = (order: Order): Edit => this.shifts.turn(text, layer, order, this.testedPlaces(text, order)[0]);
        return Object.fromEntries(some.map((number) => [number, turn(this.shifts.order(number))]));
      }),
    );
  }

  dialPiece(): Passes {
    const [{ size, values }, turns] = [this.trial, dialTurns(this.trial)];
    return this.piece('dial', [this.dialled], turns, (text, layer) => {
      const turn = (step: number): Edit =>
        this.shifts.turn(text, layer, this.shifts.trueOrder, values[text] + (step * size) / turns);
      return Object.fromEntries(range(turns).map((step) => [step, turn(step)]));
    });
  }

  /** `moved` has the logits of each steered text. */
  effectOf(moved: readonly Float64Array[]): ShiftEffect {
    const { steered, logits, units } = this.trial;
    const gains = moved.map((own, row) => this.before[row] - divergence(this.goals[row], own));
    const { value, interval } = groupedRatio(
      gains,
      this.before,
      steered.map((text) => units[text]),
    );
    const flips = moved.map((own, row) => Number(predictedClass(own) !== predictedClass(rowOf(logits, steered[row]))));
    return { effect: value, interval: [interval[0], Math.min(1, interval[1])], changed: mean(flips) };
  }

  /**
   * Gives a function that says how much further the tested texts' answers went towards their target than towards the value
   * as far the other way. A turn that only blurs the answers, as one that changes a state's length can, helps both alike.
   */
  leadIn(number: number): (moved: readonly Float64Array[]) => number {
    const [{ shifts, tested }, { values, logits }, order] = [this, this.trial, this.shifts.order(number)];
    // Which values a template lacks must not favour the true order, so such a template's goals are those of all.
    const goalOf = (text: number, value: number): Float64Array =>
      this.meanAnswer(
        shifts.isComplete(text)
          ? shifts.textsLike(text, value)
          : range(values.length).filter((other) => values[other] === value),
      );
    const goals = tested.map((text) => this.testedPlaces(text, order).map((place) => goalOf(text, order[place])));
    const totals = (logitsAt: (row: number) => Float64Array): number[] =>
      [0, 1].map((way) => sum(goals.map((own, row) => divergence(own[way], logitsAt(row)))));
    const before = totals((row) => rowOf(logits, tested[row]));
    return (moved) => {
      const after = totals((row) => moved[row]);
      // Rounding must not part the orders where no turn does anything.
      return Number(((before[0] - after[0] - before[1] + after[1]) / mean(before)).toFixed(4));
    };
  }

  /** Gives the place that a text is turned to, and the one as far the other way. The step is the same in every order. */
  private testedPlaces(text: number, order: Order): number[] {
    const { size, values } = this.trial;
    const step = Math.round(TESTED_TURN * size) * (-1) ** this.tested.indexOf(text);
    return [step, -step].map((own) => (order.indexOf(values[text]) + own + size) % size);
  }

  private meanAnswer(texts: readonly number[]): Float64Array {
    return columnMeans(matrixFromRows(texts.map((text) => softmax(rowOf(this.trial.logits, text)))));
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
  dial: Pick<Dial, 'answers' | 'layers'> & { text: number };
  /** Each steered text's logits under one shift. */
  logitsOf(layer: string, shift: Shift): Float64Array[];
  targets: number[];
}

export async function steerRing(trial: RingTrial, answers: readonly string[], run: RunPasses): Promise<RingOutcome> {
  const steering = new Steering(trial);
  const { layers, tested, targets } = steering;
  const distance = mean(steering.before);
  if (distance < 10 * ROUNDING)
    throw new UserError(
      "The model's answers do not change with the cycle's value, so there is nothing to steer. Use texts whose answer depends on it.",
    );

  const [shiftPieces, isTested] = [steering.shiftPieces(), tested.length > 0];
  // The first round holds all the work that is sure to be needed, so that shards can share it.
  const [dial, ...first] = await run([
    steering.dialPiece(),
    ...shiftPieces,
    ...steering.orderPieces(range(isTested ? FEWEST_DRAWS + 1 : 0)),
  ]);
  const [shifted, ordered] = [first.slice(0, shiftPieces.length), first.slice(shiftPieces.length)];
  // The layers' leads are on one scale, and one in which turns do next to nothing should be no rival.
  const rule = { studentise: false, planned: trial.orders, most: trial.orders > FEWEST_DRAWS ? MOST_ORDERS : 0 };
  const byOrder: number[][] = [];
  const family = (): Statistic[] => layers.map((_, depth) => statisticOf(byOrder.map((leads) => leads[depth])));
  for (let draws = FEWEST_DRAWS; isTested && draws >= byOrder.length; draws = drawsWanted(family(), rule)) {
    const numbers = range(draws + 1).slice(byOrder.length);
    const pieces = byOrder.length === 0 ? ordered : await run(steering.orderPieces(numbers));
    for (const number of numbers) {
      const leadOf = steering.leadIn(number);
      byOrder.push(layers.map((layer) => leadOf(rowsIn(pieces, layer, number))));
    }
  }

  const tests = isTested ? testFamily(family(), rule) : [];
  const logitsOf = (layer: string, shift: Shift): Float64Array[] => rowsIn(shifted, layer, shift);
  return {
    divergence: distance,
    orders: { count: Math.max(0, byOrder.length - 1), texts: tested.length },
    layers: layers.map((layer, depth): RingLayer => {
      const effects = SHIFTS.map((shift) => [shift, steering.effectOf(logitsOf(layer, shift))]);
      const [byShift, test] = [Object.fromEntries(effects) as Record<Shift, ShiftEffect>, tests.at(depth)];
      return {
        layer,
        usesRing: test?.significant === true && test.observed > 0 && byShift.ring.interval[0] > LEAST_EFFECT,
        amongOrders: test && { lead: test.observed, shuffled: test.nullMean as number, p: test.correctedP },
        ...byShift,
      };
    }),
    dial: { text: steering.dialled, ...dialOf(dial, layers, dialTurns(trial), answers) },
    logitsOf,
    targets,
  };
}
