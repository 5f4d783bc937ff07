import { usableMemory } from '../core/machine.js';
import type { ProgressListener } from '../core/progress.js';
import { type PieceReader, type PieceResult, runJob } from '../jobs/pieces.js';
import { type ThreadCall, withThreads } from '../jobs/threads.js';
import type * as LayerWorker from './layer-worker.js';
import type { Workspace } from './run/folder.js';

export interface LayerJob {
  name: string;
  layers: readonly string[];
  threads: number;
  /** About how much memory one layer's work holds. */
  bytesPerLayer: number;
  compute(layer: string, call: ThreadCall<typeof LayerWorker>): Promise<PieceResult>;
}

/** Runs a stage with one piece per layer, on as many threads as half the memory allows. */
export function runLayerJob(
  job: LayerJob,
  workspace: Workspace,
  listener: ProgressListener,
): Promise<PieceReader<string>> {
  const memory = usableMemory();
  const concurrency = Math.max(1, Math.min(job.threads, job.layers.length, Math.floor(memory / 2 / job.bytesPerLayer)));
  return withThreads(
    new URL('../workflows/layer-worker.js', import.meta.url),
    concurrency,
    (call: ThreadCall<typeof LayerWorker>) =>
      runJob<string>(
        {
          name: job.name,
          settings: workspace.lineage,
          pieces: job.layers,
          unit: 'layers',
          sizeOf: () => 1,
          concurrency,
          compute: (layer) => job.compute(layer, call),
        },
        workspace.pieces,
        listener,
      ),
  );
}
