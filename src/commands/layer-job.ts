import type * as LayerWorker from '../analysis/layer-worker.js';
import { packageFile } from '../core/package.js';
import type { ProgressListener } from '../core/progress.js';
import type { Device } from '../engine/computation.js';
import { type PieceReader, type PieceResult, runJob } from '../jobs/pieces.js';
import { fittingThreads, type ThreadCall, withThreads } from '../jobs/threads.js';
import type { Workspace } from '../store/draft.js';

export interface LayerJob {
  name: string;
  layers: readonly string[];
  threads: number;
  /** About how much memory one layer's work holds. */
  bytesPerLayer: number;
  /** Gives the work on one layer, on the device if there is one and else through `call`. */
  compute(layer: string, call: ThreadCall<typeof LayerWorker>): Promise<PieceResult>;
  device: Device | undefined;
}

/** Runs a stage with one piece per layer: in turn on a device, or on as many threads as half the memory allows. */
export function runLayerJob(
  job: LayerJob,
  workspace: Workspace,
  listener: ProgressListener,
): Promise<PieceReader<string>> {
  const concurrency = job.device ? 1 : fittingThreads(Math.min(job.threads, job.layers.length), job.bytesPerLayer);
  return withThreads(
    packageFile('dist/analysis/layer-worker.js'),
    concurrency,
    (call: ThreadCall<typeof LayerWorker>) =>
      runJob<string>(
        {
          name: job.name,
          settings: [workspace.lineage, job.device?.name],
          pieces: job.layers,
          unit: 'layers',
          concurrency,
          compute: (layer) => job.compute(layer, call),
        },
        workspace,
        listener,
      ),
  );
}
