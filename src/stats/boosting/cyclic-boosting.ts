/** Cyclic boosting: each round gives every table one small step, until the held-out cases stop gaining. */
import type { Random } from '../../core/random.js';
import { bestStump, type Histogram } from './stumps.js';

/** A term while it is fitted. */
export interface BinnedTable {
  rows: number;
  columns: number;
  /** Holds the cell that each case falls in. */
  cells: Uint16Array;
}

export interface Bag {
  train: Int32Array;
  held: Int32Array;
}

export interface BoostingRounds {
  /** This many first rounds cut at random, which smooths the shapes. */
  smoothing: number;
  random: Random;
}

const LEARNING_RATE = 0.02;
const MOST_ROUNDS = 3000;
const PATIENCE = 50;
/** A round must lower the log loss by this much. Cases that are all classed right would otherwise keep it going. */
const LEAST_GAIN = 1e-5;

/** `odds` are those of the second class, which has the label 1. */
export function histogramOf(
  { rows, columns, cells }: BinnedTable,
  cases: Int32Array,
  labels: Uint8Array,
  odds: Float64Array,
): Histogram {
  const size = rows * columns;
  const sums = new Float64Array(3 * size);
  for (let at = 0; at < cases.length; at++) {
    const row = cases[at];
    const cell = cells[row];
    const doubt = 1 / (1 + odds[row]);
    sums[cell] += labels[row] - 1 + doubt;
    sums[size + cell] += doubt * (1 - doubt);
    sums[2 * size + cell]++;
  }
  return {
    rows,
    columns,
    residuals: sums.subarray(0, size),
    curvatures: sums.subarray(size, 2 * size),
    counts: sums.subarray(2 * size),
  };
}

function meanLoss(cases: Int32Array, labels: Uint8Array, odds: Float64Array): number {
  return cases.reduce((total, row) => total + Math.log1p(labels[row] ? 1 / odds[row] : odds[row]), 0) / cases.length;
}

/** Gives each table's scores after its best round, and leaves `odds` as they were then. */
export function boostTables(
  tables: readonly BinnedTable[],
  { train, held }: Bag,
  labels: Uint8Array,
  odds: Float64Array,
  { smoothing, random }: BoostingRounds,
): Float64Array[] {
  const scores = tables.map(({ rows, columns }) => new Float64Array(rows * columns));
  const snapshot = (round: number) => ({
    round,
    loss: meanLoss(held, labels, odds),
    odds: odds.slice(),
    scores: scores.map((own) => own.slice()),
  });
  let best = snapshot(0);
  for (let round = 1; round <= Math.min(MOST_ROUNDS, best.round + PATIENCE); round++) {
    for (const [position, table] of tables.entries()) {
      const { rows, columns, cells } = table;
      const onlyRow = round <= smoothing ? 1 + Math.floor(random() * (rows - 1)) : undefined;
      const stump = bestStump(histogramOf(table, train, labels, odds), onlyRow);
      if (!stump) continue;
      const leafFactors = stump.steps.map((step) => Math.exp(LEARNING_RATE * step));
      const factors = new Float64Array(rows * columns);
      for (let cell = 0; cell < factors.length; cell++) {
        const leaf = 2 * Number(cell >= stump.row * columns) + Number(cell % columns >= stump.column);
        scores[position][cell] += LEARNING_RATE * stump.steps[leaf];
        factors[cell] = leafFactors[leaf];
      }
      for (let row = 0; row < odds.length; row++) odds[row] *= factors[cells[row]];
    }
    if (meanLoss(held, labels, odds) < best.loss - LEAST_GAIN) best = snapshot(round);
  }
  odds.set(best.odds);
  return best.scores;
}
