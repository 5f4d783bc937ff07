/** Runs the analysis's worker on a pool of threads. */
import { packageFile } from '../core/package.js';
import { type ThreadCall, withThreads } from '../jobs/threads.js';
import type * as AnalysisWorker from './worker.js';

export type AnalysisCall = ThreadCall<typeof AnalysisWorker>;

/** Lends `use` as many of the threads as there are pieces to keep busy. */
export function withAnalysisThreads<Result>(
  threads: number,
  pieces: number,
  use: (call: AnalysisCall, concurrency: number) => Promise<Result>,
): Promise<Result> {
  const concurrency = Math.max(1, Math.min(threads, pieces));
  const worker = packageFile('dist/analysis/worker.js');
  return withThreads<typeof AnalysisWorker, Result>(worker, concurrency, (call) => use(call, concurrency));
}
