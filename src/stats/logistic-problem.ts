/** What logistic regression is fitted to. */
import type { Matrix } from '../core/matrix.js';

/** The features of one case that are not zero. */
export interface SparseRow {
  columns: ArrayLike<number>;
  values: ArrayLike<number>;
}

export interface LogisticProblem {
  rows: readonly SparseRow[];
  width: number;
  labels: readonly number[];
  /** One for each class. */
  classWeights: readonly number[];
  /** scikit-learn's 1/C. */
  penalty: number;
  /** Logits [rows, classes] that the fitted ones are added to. */
  offsets?: Matrix;
}
