/** The pool of threads for a cloud's diagrams. */

import { packageFile } from '../core/package.js';
import { lingeringWorkerPool, startWorkerPool, type WorkerPool } from '../jobs/worker-pool.js';
import { estimateCost, type Workload } from '../topology/cost.js';

/** A thread takes about as long to start as this many of each complex's simplices take to scan. */
const SIMPLICES_PER_THREAD = { rips: 5e5, alpha: 5e4 };
/** A thread that lingers may keep its last cloud from being freed. */
const MOST_LINGERING_BYTES = 2e8;

export function workerPoolFor(workload: Workload, threads: number): WorkerPool {
  const { complex, maxDim, isSparse, degrees } = workload;
  // Without lists of neighbours, every distance is worked out, whatever the threshold.
  const { simplices, bytes } = estimateCost({
    ...workload,
    degrees: isSparse ? degrees : undefined,
    maxDim: Math.max(1, maxDim),
  });
  const useful = Math.min(threads, Math.ceil(simplices / SIMPLICES_PER_THREAD[complex]));
  const open = bytes < MOST_LINGERING_BYTES ? lingeringWorkerPool : startWorkerPool;
  return open(packageFile('dist/topology/kernels.js'), Math.max(1, useful));
}
