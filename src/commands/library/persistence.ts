/** The diagrams and the Alpha complex of a cloud in memory. */

import { UserError } from '../../core/errors.js';
import { type Matrix, matrixFromRows } from '../../core/matrix.js';
import { parseOptions } from '../../core/options.js';
import { counted } from '../../core/words.js';
import { workerPoolFor } from '../../devices/thread-pool.js';
import type { WorkerPool } from '../../jobs/worker-pool.js';
import { type AlphaComplex, buildAlphaComplex, MAX_EXPLICIT_POINTS } from '../../topology/alpha-complex/build.js';
import { treeHomology } from '../../topology/alpha-complex/tree-homology.js';
import {
  type CloudSettings,
  checkedWorkload,
  metricOfCloud,
  type Persistence,
  persistenceOf,
} from '../../topology/cloud/problem.js';
import type { Workload } from '../../topology/cost.js';
import type { Homology } from '../../topology/diagram.js';
import { meanDistance } from '../../topology/metric.js';
import { type AlphaComplexOptions, alphaComplexSchema, type PersistenceOptions, persistenceSchema } from './options.js';

export type Rows = Matrix | readonly ArrayLike<number>[];

export interface AlphaComplexResult extends AlphaComplex {
  scale: number;
  /** H0 to H2 of the stored complex, in its unit. */
  homology(): Required<Homology>;
}

export function matrixOf(rows: Rows, what = 'The cloud'): Matrix {
  const isNumbers = (row: ArrayLike<unknown>): boolean =>
    ArrayBuffer.isView(row) || (Array.isArray(row) && row.every((value) => typeof value === 'number'));
  if (Array.isArray(rows) && rows.every(isNumbers)) return matrixFromRows(rows);
  const matrix = rows as Matrix;
  if (matrix?.data?.length === matrix?.rows * matrix?.columns)
    return { ...matrix, data: Float64Array.from(matrix.data) };
  throw new UserError(
    `${what} must be a list of rows of numbers, or { rows, columns, data } with all its values in data.`,
  );
}

/** Checks a cloud and its options, and starts the threads for it. */
export function prepare(
  rows: Rows,
  given: PersistenceOptions,
): { matrix: Matrix; cloud: CloudSettings; workload: Workload; pool: WorkerPool } {
  const { threads, ...cloud } = parseOptions(persistenceSchema, given);
  const matrix = matrixOf(rows);
  const workload = checkedWorkload(matrix, cloud);
  return { matrix, cloud, workload, pool: workerPoolFor(workload, threads) };
}

/** The persistence diagrams of a cloud, in diameters. */
export function persistence(rows: Rows, given: PersistenceOptions = {}): Persistence {
  const { matrix, cloud, workload, pool } = prepare(rows, given);
  try {
    return persistenceOf(matrix, cloud, workload, pool.run);
  } finally {
    pool.close();
  }
}

/** The simplices of the Alpha complex up to tetrahedra, below a threshold. */
export function alphaComplex(rows: Rows, given: AlphaComplexOptions): AlphaComplexResult {
  const { threshold, weights, ...choices } = parseOptions(alphaComplexSchema, given);
  const matrix = matrixOf(rows);
  if (matrix.rows === 0 || matrix.rows > MAX_EXPLICIT_POINTS)
    throw new UserError(
      `The explicit complex takes 1 to ${counted(MAX_EXPLICIT_POINTS, 'point')}, not ${matrix.rows}. Use --sample.`,
    );
  if (!weights && threshold < 0) throw new UserError(`--threshold must be a number of at least 0, not ${threshold}.`);
  if (weights && (weights.length !== matrix.rows || !Array.from(weights).every(Number.isFinite)))
    throw new UserError(
      `There must be a finite weight for each of the ${counted(matrix.rows, 'point')}. Mend --weights.`,
    );
  const metric = metricOfCloud(matrix, choices, true);
  const complex = buildAlphaComplex(metric, threshold, weights);
  return { ...complex, scale: meanDistance(metric), homology: () => treeHomology(complex.tree) };
}
