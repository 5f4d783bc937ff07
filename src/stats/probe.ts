/** How well a linear classifier reads labels off features. */
import { range } from '../core/arrays.js';
import { type Matrix, rowOf, selectRows } from '../core/matrix.js';
import { spanOf } from '../core/span.js';
import { standardiser } from '../core/standardise.js';
import type { Fold } from './folds.js';
import { denseRows, fitLogistic, logitsOf } from './logistic.js';
import { predictedClass } from './softmax.js';

/** The accuracy, over all test folds, of scikit-learn's `StandardScaler` and `LogisticRegression` with their defaults. */
export function probeAccuracy(
  features: Matrix,
  labels: readonly number[],
  classCount: number,
  folds: readonly Fold[],
): number {
  let right = 0;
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
    });
    const logits = logitsOf(layer, denseRows(span?.project(unseen) ?? unseen));
    right += test.filter((row, position) => predictedClass(rowOf(logits, position)) === labels[row]).length;
  }
  return right / labels.length;
}
