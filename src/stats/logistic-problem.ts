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
  classWeights: readonly number[];
  /** This is scikit-learn's 1/C. */
  penalty: number;
  /** The fitted logits are added to these, [rows, classes]. */
  offsets?: Matrix;
}
