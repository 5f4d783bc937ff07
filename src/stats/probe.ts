/**
 * A linear probe: ridge regression on one-hot or numeric labels, in its dual form. A fold's predictions are a fixed weighting of
 * the other folds' labels, so each further labelling, such as a shuffle, costs no fit.
 */
import { mean, range } from '../core/arrays.js';
import { Cholesky } from '../core/cholesky.js';
import { identity, type Matrix, matrixFromRows, rowOf, rowProducts, transpose, zeros } from '../core/matrix.js';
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
  for (const row of rows) for (const column of columns) block.data[at++] = data[row * width + column];
  return block;
}

/** Returns the matrix that takes labels to a full fit's residuals, up to a factor. The intercept has no penalty. */
function residualMaker(features: Matrix): Matrix {
  const standardised = standardiser(features)(features);
  const ridge = PENALTY * features.columns;
  const inverse = inverseOf(rowProducts(standardised, standardised), ridge);
  return { ...inverse, data: inverse.data.map((value) => value - 1 / (features.rows * ridge)) };
}

/** Returns what each training text adds to its class's score, beyond its share of those texts: [train, test]. */
function hatMatrix(residuals: Matrix, { train, test }: Fold): Float64Array {
  const { data } = rowProducts(blockOf(residuals, train, test), inverseOf(blockOf(residuals, test, test)));
  return data.map((value) => -value - 1 / train.length);
}

/**
 * Returns, for each labelling, the share of its folds in which each text gets its own label. A class's score starts
 * from its share of all texts, since its share of the training texts is lowest just where the test texts have most of
 * it.
 */
export function probeHits(
  features: Matrix,
  labellings: readonly (readonly number[])[],
  classCount: number,
  folds: readonly Fold[],
): number[][] {
  const texts = features.rows;
  const residuals = residualMaker(features);
  const shares = labellings.map((labels) => {
    const counts = new Float64Array(classCount);
    for (const label of labels) counts[label]++;
    return counts.map((count) => count / texts);
  });
  const hits = labellings.map(() => new Int32Array(texts));
  const trials = new Int32Array(texts);
  for (const fold of folds) {
    const { train, test } = fold;
    const [hat, size] = [hatMatrix(residuals, fold), test.length];
    const scores = new Float64Array(classCount * size);
    for (const row of test) trials[row]++;
    for (const [labelling, labels] of labellings.entries()) {
      for (let label = 0; label < classCount; label++)
        scores.fill(shares[labelling][label], label * size, (label + 1) * size);
      for (let source = 0; source < train.length; source++) {
        const from = source * size;
        const to = labels[train[source]] * size;
        for (let place = 0; place < size; place++) scores[(to + place) | 0] += hat[(from + place) | 0];
      }
      for (let place = 0; place < size; place++) {
        let best = 0;
        for (let label = 1; label < classCount; label++)
          if (scores[label * size + place] > scores[best * size + place]) best = label;
        if (best === labels[test[place]]) hits[labelling][test[place]]++;
      }
    }
  }
  return hits.map((own) => Array.from(own, (count, row) => count / trials[row]));
}

/** Returns, for each list of numeric labels, each text's squared error as a mean over its folds. */
export function probeErrors(
  features: Matrix,
  labellings: readonly (readonly number[])[],
  folds: readonly Fold[],
): number[][] {
  const residuals = residualMaker(features);
  const labels = matrixFromRows(labellings);
  const centres = labellings.map(mean);
  const errors = zeros(labels.rows, labels.columns);
  const trials = new Int32Array(features.rows);
  for (const fold of folds) {
    const { train, test } = fold;
    const hat = transpose({ rows: train.length, columns: test.length, data: hatMatrix(residuals, fold) });
    const { data: offsets } = rowProducts(blockOf(labels, range(labels.rows), train), hat);
    for (const [place, row] of test.entries()) {
      trials[row]++;
      for (const [labelling, own] of labellings.entries())
        errors.data[labelling * errors.columns + row] +=
          (centres[labelling] + offsets[labelling * test.length + place] - own[row]) ** 2;
    }
  }
  return labellings.map((_, labelling) => Array.from(rowOf(errors, labelling), (total, row) => total / trials[row]));
}
