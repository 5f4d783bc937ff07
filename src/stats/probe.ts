/**
 * A linear probe: ridge regression on one-hot or numeric labels, in its dual form. A fold's predictions are a fixed weighting of
 * the other folds' labels, so each further labelling, such as a shuffle, costs no fit.
 */
import { inBatches, range, sum } from '../core/arrays.js';
import { Cholesky } from '../core/cholesky.js';
import { addMultiple, dot, identity, type Matrix, matrixFromRows, rowOf, rowProducts, zeros } from '../core/matrix.js';
import type { Random } from '../core/random.js';
import { standardiser } from '../core/standardise.js';
import { type Fold, groupedFolds } from './folds.js';

/** The penalty for each standardised coordinate, so that it keeps its strength at any width. */
export const PENALTY = 1;

/** With more texts a split varies less and costs more, so they are split fewer times. */
export function repeatsFor(texts: number): number {
  return Math.min(20, Math.max(3, Math.round(6000 / texts)));
}

/** The folds ignore the labels. Folds that balanced the true labels would favour them over shuffled ones. */
export function repeatedFolds(groups: readonly number[], random: Random): Fold[] {
  const noLabels = groups.map(() => 0);
  return range(repeatsFor(groups.length)).flatMap(() => groupedFolds(noLabels, groups, random));
}

function inverseOf(matrix: Matrix, ridge = 0): Matrix {
  const whitened = (Cholesky.of(matrix, ridge) as Cholesky).whitenRows(identity(matrix.rows));
  return rowProducts(whitened, whitened);
}

function blockOf({ columns: width, data }: Matrix, rows: readonly number[], columns: readonly number[]): Matrix {
  const block = zeros(rows.length, columns.length);
  let at = 0;
  for (const row of rows)
    for (let place = 0; place < columns.length; place++) block.data[at++] = data[row * width + columns[place]];
  return block;
}

/** Returns the matrix that takes labels to a full fit's residuals, up to a factor. The intercept has no penalty. */
function residualMaker(features: Matrix): Matrix {
  const standardised = standardiser(features)(features);
  const ridge = PENALTY * features.columns;
  const inverse = inverseOf(rowProducts(standardised, standardised), ridge);
  return { ...inverse, data: inverse.data.map((value) => value - 1 / (features.rows * ridge)) };
}

/** Labellings are taken so many numbers at a time. */
const MOST_NUMBERS = 2 ** 20;
/** Scores this close are a tie, which rounding must not break in favour of a text's own label. */
const TIED = 1e-9;

/**
 * Returns the function that predicts each fold's test texts from its training texts, for many targets at once. A target is a
 * row with a number for each text. A prediction starts from the target's mean over all texts, since its mean over the
 * training texts is lowest just where the test texts have most of it.
 */
function heldOutPredictor(
  features: Matrix,
  folds: readonly Fold[],
): (targets: Matrix, visit: (test: readonly number[], predictions: Matrix) => void) => void {
  const residuals = residualMaker(features);
  const inverses = folds.map(({ test }) => inverseOf(blockOf(residuals, test, test)));
  return (targets, visit) => {
    const [misfits, all] = [rowProducts(targets, residuals), range(targets.rows)];
    const totals = all.map((target) => sum(rowOf(targets, target)));
    for (const [fold, { train, test }] of folds.entries()) {
      // A full fit's residuals give those of a fit without the fold.
      const errors = rowProducts(blockOf(misfits, all, test), inverses[fold]).data;
      const predictions = blockOf(targets, all, test);
      const { data } = predictions;
      for (let target = 0, start = 0; target < targets.rows; target++, start += test.length) {
        let inTraining = totals[target];
        for (let at = start; at < start + test.length; at++) inTraining -= data[at];
        const shift = totals[target] / features.rows - inTraining / train.length;
        for (let at = start; at < start + test.length; at++) data[at] += shift - errors[at];
      }
      visit(test, predictions);
    }
  };
}

function meansOverFolds(totals: Matrix, folds: readonly Fold[]): number[][] {
  const trials = new Int32Array(totals.columns);
  for (const { test } of folds) for (const row of test) trials[row]++;
  return range(totals.rows).map((own) => Array.from(rowOf(totals, own), (total, row) => total / trials[row]));
}

/** Returns, for each labelling, the share of its folds in which each text gets its own label. */
export function probeHits(
  features: Matrix,
  labellings: readonly (readonly number[])[],
  classCount: number,
  folds: readonly Fold[],
): number[][] {
  const [predict, texts] = [heldOutPredictor(features, folds), features.rows];
  return [...inBatches(labellings, Math.ceil(MOST_NUMBERS / (texts * classCount)))].flatMap((some) => {
    const [oneHot, hits] = [zeros(some.length * classCount, texts), zeros(some.length, texts)];
    for (const [own, labels] of some.entries())
      for (const [row, label] of labels.entries()) oneHot.data[(own * classCount + label) * texts + row] = 1;
    predict(oneHot, (test, { columns: size, data: scores }) => {
      for (let own = 0; own < some.length; own++) {
        for (let place = 0, at = own * classCount * size; place < size; place++, at++) {
          let best = 0;
          for (let label = 1; label < classCount; label++)
            if (scores[at + label * size] > scores[at + best * size] + TIED) best = label;
          if (best === some[own][test[place]]) hits.data[own * texts + test[place]]++;
        }
      }
    });
    return meansOverFolds(hits, folds);
  });
}

/** Returns, for each list of numeric labels, each text's squared error as a mean over its folds. */
export function probeErrors(
  features: Matrix,
  labellings: readonly (readonly number[])[],
  folds: readonly Fold[],
): number[][] {
  const errors = zeros(labellings.length, features.rows);
  heldOutPredictor(features, folds)(matrixFromRows(labellings), (test, { data }) => {
    for (const [own, labels] of labellings.entries()) {
      for (let place = 0; place < test.length; place++)
        errors.data[own * features.rows + test[place]] += (data[own * test.length + place] - labels[test[place]]) ** 2;
    }
  });
  return meansOverFolds(errors, folds);
}

/** Each target's score is `weights` · state + `biases`. */
export interface LinearProbe {
  weights: Matrix;
  biases: number[];
}

/** Gives each class a row that marks its texts, or numbers one row. */
export function targetsFor(labels: readonly number[], classes?: number): Matrix {
  return matrixFromRows(classes ? range(classes).map((own) => labels.map((label) => Number(label === own))) : [labels]);
}

/** Fits probes on some of the texts. All the texts set the scale of the coordinates. */
export class Ridge {
  readonly standardise: (points: Matrix) => Matrix;
  private readonly features: Matrix;
  private readonly products: Matrix;

  constructor(states: Matrix) {
    this.standardise = standardiser(states);
    this.features = this.standardise(states);
    this.products = rowProducts(this.features, this.features);
  }

  /** Gives the probe on standardised states. */
  fit(targets: Matrix, rows: readonly number[] = range(targets.columns)): LinearProbe {
    const equations = Cholesky.of(blockOf(this.products, rows, rows), PENALTY * this.features.columns) as Cholesky;
    const ofOnes = equations.solve(new Float64Array(rows.length).fill(1));
    const [weights, biases] = [zeros(targets.rows, this.features.columns), [] as number[]];
    for (const target of range(targets.rows)) {
      const solved = equations.solve(blockOf(targets, [target], rows).data);
      // The intercept has no penalty.
      biases[target] = sum(solved) / sum(ofOnes);
      for (const [place, row] of rows.entries())
        addMultiple(rowOf(weights, target), solved[place] - biases[target] * ofOnes[place], rowOf(this.features, row));
    }
    return { weights, biases };
  }
}

/** Gives the probe of all the texts, in the states' own coordinates. */
export function fittedProbe(states: Matrix, targets: Matrix): LinearProbe {
  const ridge = new Ridge(states);
  const { weights, biases } = ridge.fit(targets);
  const ends = ridge.standardise(matrixFromRows([0, 1].map((value) => new Float64Array(states.columns).fill(value))));
  const [origin, unit] = [rowOf(ends, 0), rowOf(ends, 1)];
  const rows = range(weights.rows).map((target) => rowOf(weights, target));
  return {
    weights: matrixFromRows(rows.map((row) => row.map((weight, axis) => weight * (unit[axis] - origin[axis])))),
    biases: rows.map((row, target) => biases[target] + dot(row, origin)),
  };
}
