/** What logistic regression is fitted to. */
import type { Matrix } from '../core/matrix.js';
import type { LinearLayer } from './logistic.js';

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
  /** Of the summed loss's gradient. */
  tolerance?: number;
  /** A fit to a similar problem, from which fewer steps are needed than from zeros. */
  start?: LinearLayer;
  /** Finds the same minimum in fewer steps, where the features are sparse counts. */
  isPreconditioned?: boolean;
}
