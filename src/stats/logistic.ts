/** Multinomial logistic regression with an L2 penalty on all but the biases. */

import { range } from '../core/arrays.js';
import { addMultiple, dot, type Matrix, rowOf, zeros } from '../core/matrix.js';
import { minimise, type Preconditioner } from './minimise.js';

/** The features of one case that are not zero. */
export interface SparseRow {
  columns: ArrayLike<number>;
  values: ArrayLike<number>;
}

export interface LogisticProblem {
  rows: readonly SparseRow[];
  width: number;
  labels: readonly number[];
  classWeights: readonly number[];
  /** This is scikit-learn's 1/C. */
  penalty: number;
  /** The fitted logits are added to these, [rows, classes]. */
  offsets?: Matrix;
  /** The fit ends once every slope of the summed loss is below this. */
  tolerance?: number;
  /** Starting from the fit to a similar problem takes fewer steps than starting from zeros. */
  start?: LinearLayer;
  /** Finds the same minimum in fewer steps, where the features are sparse counts. */
  isPreconditioned?: boolean;
}

export interface LinearLayer {
  /** [classes, width] */
  weight: Matrix;
  bias: Float64Array;
}

export function denseRows(matrix: Matrix): SparseRow[] {
  const columns = new Int32Array(matrix.columns).map((_, column) => column);
  return Array.from({ length: matrix.rows }, (_, row) => ({ columns, values: rowOf(matrix, row) }));
}

/** The rows' entries end to end. Those of row i lie from `starts[i]` up to `starts[i + 1]`. */
interface PackedRows {
  starts: Int32Array;
  columns: Int32Array;
  values: Float64Array;
}

function packed(rows: readonly SparseRow[]): PackedRows {
  const starts = new Int32Array(rows.length + 1);
  for (const [row, { values }] of rows.entries()) starts[row + 1] = starts[row] + values.length;
  const [columns, values] = [new Int32Array(starts[rows.length]), new Float64Array(starts[rows.length])];
  for (const [row, own] of rows.entries()) {
    columns.set(own.columns, starts[row]);
    values.set(own.values, starts[row]);
  }
  return { starts, columns, values };
}

/**
 * Writes the logits of the rows from `first` up to `end`, from the start of `logits`. Two classes share each read of
 * an entry, and at an odd end the last class stands in twice.
 */
function fillLogits(
  { weight, bias }: LinearLayer,
  { starts, columns, values }: PackedRows,
  first: number,
  end: number,
  logits: Float64Array,
): void {
  const classCount = bias.length;
  const { data } = weight;
  for (let label = 0; label < classCount; label += 2) {
    const next = Math.min(label + 1, classCount - 1);
    const ownStart = label * weight.columns;
    const nextStart = next * weight.columns;
    for (let row = first; row < end; row++) {
      let own = bias[label];
      let following = bias[next];
      for (let entry = starts[row], last = starts[row + 1]; entry < last; entry++) {
        own += values[entry] * data[(ownStart + columns[entry]) | 0];
        following += values[entry] * data[(nextStart + columns[entry]) | 0];
      }
      logits[(row - first) * classCount + label] = own;
      logits[(row - first) * classCount + next] = following;
    }
  }
}

/** The transpose of `fillLogits`: takes the loss's slopes along the logits back to the layer. */
function addGradient(
  { weight, bias }: LinearLayer,
  { starts, columns, values }: PackedRows,
  first: number,
  end: number,
  slopes: Float64Array,
): void {
  const classCount = bias.length;
  const { data } = weight;
  for (let label = 0; label < classCount; label += 2) {
    const next = Math.min(label + 1, classCount - 1);
    const ownStart = label * weight.columns;
    const nextStart = next * weight.columns;
    for (let row = first; row < end; row++) {
      const own = slopes[(row - first) * classCount + label];
      const following = next > label ? slopes[(row - first) * classCount + next] : 0;
      bias[label] += own;
      bias[next] += following;
      for (let entry = starts[row], last = starts[row + 1]; entry < last; entry++) {
        const column = columns[entry];
        const value = values[entry];
        data[(ownStart + column) | 0] += own * value;
        data[(nextStart + column) | 0] += following * value;
      }
    }
  }
}

export function logitsOf(layer: LinearLayer, rows: readonly SparseRow[]): Matrix {
  const logits = zeros(rows.length, layer.bias.length);
  fillLogits(layer, packed(rows), 0, rows.length, logits.data);
  return logits;
}

/** Gives one case's weighted cross-entropy, and leaves its slopes in place of the logits. */
function crossEntropy(logits: Float64Array, actual: number, weight: number): number {
  let largest = -Infinity;
  for (let label = 0; label < logits.length; label++) if (logits[label] > largest) largest = logits[label];
  const shortfall = largest - logits[actual];
  let total = 0;
  for (let label = 0; label < logits.length; label++) {
    logits[label] = Math.exp(logits[label] - largest);
    total += logits[label];
  }
  const factor = weight / total;
  for (let label = 0; label < logits.length; label++) logits[label] *= factor;
  logits[actual] -= weight;
  return weight * (shortfall + Math.log(total));
}

/**
 * A cheap inverse Hessian for logistic regression on features that are mostly zero, and so cannot be centred.
 * Steps are taken as if each feature were centred and scaled by its curvature at the start. Otherwise the biases and the
 * commonest words, which pull the same way, cost most of the iterations. A vector has the biases, then each class's weights.
 */
function centringPreconditioner(
  { rows, width, labels, classWeights }: LogisticProblem,
  strength: number,
): Preconditioner {
  const classCount = classWeights.length;
  const [sums, squares] = [new Float64Array(width), new Float64Array(width)];
  let total = 0;
  for (const [row, { columns, values }] of rows.entries()) {
    const weight = classWeights[labels[row]];
    total += weight;
    for (let entry = 0; entry < values.length; entry++) {
      sums[columns[entry]] += weight * values[entry];
      squares[columns[entry]] += weight * values[entry] ** 2;
    }
  }
  const means = sums.map((own) => own / total);
  const scales = squares.map((own, column) => 1 / (strength + (own - sums[column] * means[column]) / classCount));
  return (vector) => {
    const result = new Float64Array(vector.length);
    for (let label = 0; label < classCount; label++) {
      const start = classCount + label * width;
      const slope = vector[label];
      let bias = (slope * classCount) / total;
      for (let column = 0; column < width; column++) {
        const step = scales[column] * (vector[start + column] - means[column] * slope);
        result[start + column] = step;
        bias -= means[column] * step;
      }
      result[label] = bias;
    }
    return result;
  };
}

/** This many rows stay in the processor's cache, and still make each pass over the weights worthwhile. */
const ROWS_AT_ONCE = 1024;

export function fitLogistic(problem: LogisticProblem): LinearLayer {
  const { rows, width, labels, classWeights, penalty, offsets, tolerance, start, isPreconditioned } = problem;
  const classCount = classWeights.length;
  // For two classes scikit-learn penalises one vector, of which each of ours is half.
  const strength = classCount === 2 ? 2 * penalty : penalty;
  const layerOf = (flat: Float64Array): LinearLayer => ({
    weight: { rows: classCount, columns: width, data: flat.subarray(classCount) },
    bias: flat.subarray(0, classCount),
  });
  const entries = packed(rows);
  const logits = zeros(Math.min(ROWS_AT_ONCE, rows.length), classCount);
  const logitRows = range(logits.rows).map((row) => rowOf(logits, row));
  const objective = (point: Float64Array, flatGradient: Float64Array): number => {
    const [layer, gradient] = [layerOf(point), layerOf(flatGradient)];
    let loss = (strength / 2) * dot(layer.weight.data, layer.weight.data);
    addMultiple(gradient.weight.data, strength, layer.weight.data);
    for (let first = 0; first < rows.length; first += ROWS_AT_ONCE) {
      const end = Math.min(rows.length, first + ROWS_AT_ONCE);
      fillLogits(layer, entries, first, end, logits.data);
      for (let row = first; row < end; row++) {
        if (offsets) addMultiple(logitRows[row - first], 1, rowOf(offsets, row));
        loss += crossEntropy(logitRows[row - first], labels[row], classWeights[labels[row]]);
      }
      addGradient(gradient, entries, first, end, logits.data);
    }
    return loss;
  };
  const point = new Float64Array(classCount * (width + 1));
  if (start) {
    point.set(start.bias);
    point.set(start.weight.data, classCount);
  }
  const precondition = isPreconditioned ? centringPreconditioner(problem, strength) : undefined;
  return layerOf(minimise(objective, point, tolerance, precondition));
}
