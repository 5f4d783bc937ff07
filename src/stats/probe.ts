/** How well a linear classifier reads labels off features. */
import { range } from '../core/arrays.js';
import { type Matrix, rowOf, selectRows } from '../core/matrix.js';
import { spanOf } from '../core/span.js';
import { standardiser } from '../core/standardise.js';
import type { Fold } from './folds.js';
import { denseRows, fitLogistic, logitsOf } from './logistic.js';
import { predictedClass } from './softmax.js';

/** Each case's class, as predicted from the other folds by scikit-learn's `StandardScaler` and `LogisticRegression` with their defaults. */
export function probePredictions(
  features: Matrix,
  labels: readonly number[],
  classCount: number,
  folds: readonly Fold[],
): number[] {
  const predictions = new Array<number>(labels.length);
  for (const { train, test } of folds) {
    const fitted = selectRows(features, train);
    const standardise = standardiser(fitted);
    const [seen, unseen] = [fitted, selectRows(features, test)].map(standardise);
    // The best weights lie in the span of the training texts, where the fit is cheaper.
    const span = spanOf(seen);
    const rows = span?.coordinates ?? seen;
    const layer = fitLogistic({
      rows: denseRows(rows),
      width: rows.columns,
      labels: train.map((row) => labels[row]),
      classWeights: range(classCount).map(() => 1),
      penalty: 1,
      // A hundredth of scikit-learn's.
      tolerance: 1e-6 * train.length,
    });
    const logits = logitsOf(layer, denseRows(span?.project(unseen) ?? unseen));
    for (const [position, row] of test.entries()) predictions[row] = predictedClass(rowOf(logits, position));
  }
  return predictions;
}
