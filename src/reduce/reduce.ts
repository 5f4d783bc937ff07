/** Runs a reducer on one layer's states, and keeps rounding noise from becoming shape. */
import { largestMagnitude } from '../core/arrays.js';
import { type Matrix, rowOf, selectRows } from '../core/matrix.js';
import { standardiser } from '../core/standardise.js';
import { IN_FLOAT64 } from './arithmetic.js';
import { REDUCERS, type Reduction } from './reducers.js';
import type { ReduceSettings } from './settings.js';

/** States that agree to this share of their largest value differ only by float32 rounding. */
const ROUNDING_NOISE = 2e-6;

/** Whether every text has the same state, as [CLS] does at the embeddings. */
export function isOnePoint({ data, columns }: Matrix): boolean {
  const tolerance = ROUNDING_NOISE * largestMagnitude(data.subarray(0, columns));
  return data.every((value, index) => Math.abs(value - data[index % columns]) <= tolerance);
}

/** Standardises each coordinate if asked. A layer that is one point is skipped, since its variance is only rounding. */
export function statesToReduce(states: Matrix, { standardize }: { standardize: boolean }): Matrix {
  return standardize && !isOnePoint(states) ? standardiser(states)(states) : states;
}

export async function reducePoints(points: Matrix, asked: ReduceSettings, arithmetic = IN_FLOAT64): Promise<Reduction> {
  const { reduce } = REDUCERS[asked.method];
  // A head may be narrower than the layers before it.
  const settings = { ...asked, dims: Math.min(asked.dims, points.columns) };
  if (!isOnePoint(points)) return keepDuplicatesEqual(points, await reduce(points, settings, arithmetic));
  // Reducing one row alone keeps rounding noise from being blown up into a shape.
  const alone = await reduce(selectRows(points, [0]), settings, IN_FLOAT64);
  return { points: selectRows(alone.points, new Array(points.rows).fill(0)) };
}

/** A device may round equal rows differently in different batches, which would part duplicates by a bar. */
function keepDuplicatesEqual(original: Matrix, reduction: Reduction): Reduction {
  const firstWithStart = new Map<number, number>();
  for (let row = 0; row < original.rows; row++) {
    const state = rowOf(original, row);
    const start = state.subarray(0, 4).reduce((mixed, value) => Math.PI * mixed + value, 0);
    const first = firstWithStart.get(start);
    if (first === undefined) firstWithStart.set(start, row);
    else if (rowOf(original, first).every((value, column) => value === state[column]))
      rowOf(reduction.points, row).set(rowOf(reduction.points, first));
  }
  return reduction;
}
