/** Runs the analysis's worker on a pool of threads. */
import type { Running } from '../core/options.js';
import { packageFile } from '../core/package.js';
import type { ProgressListener } from '../core/progress.js';
import { type Job, type PieceStore, resultsOf } from '../jobs/pieces.js';
import { type ThreadCall, withThreads } from '../jobs/threads.js';
import type * as AnalysisWorker from './worker.js';

export interface Workers {
  call: ThreadCall<typeof AnalysisWorker>;
  /** Computes the pieces on the threads. `name` is for the progress bar. */
  each<Piece, Result>(
    name: string,
    pieces: readonly Piece[],
    compute: Job<Piece, Result>['compute'],
  ): Promise<Result[]>;
  onProgress: ProgressListener;
}

/** A round has about this many pieces. */
const MOST_USEFUL_THREADS = 32;

/** With a `store`, finished pieces outlast an interruption. */
export function withAnalysisThreads<Result>(
  { threads, onProgress }: Running,
  store: (PieceStore & { lineage: unknown }) | undefined,
  use: (workers: Workers) => Promise<Result>,
): Promise<Result> {
  const concurrency = Math.min(threads, MOST_USEFUL_THREADS);
  const job = { settings: store?.lineage, format: 'json', unit: 'steps', sizeOf: () => 1, concurrency } as const;
  const each: Workers['each'] = (name, pieces, compute) =>
    resultsOf({ ...job, name, pieces, compute }, store, onProgress);
  const worker = packageFile('dist/analysis/worker.js');
  return withThreads<typeof AnalysisWorker, Result>(worker, concurrency, (call) => use({ call, each, onProgress }));
}
