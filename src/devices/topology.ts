/** Computes a cloud's diagrams with a device and a pool of threads. */

import { packageFile } from '../core/package.js';
import type { Device } from '../engine/computation.js';
import { lingeringWorkerPool, startWorkerPool, type WorkerPool } from '../jobs/worker-pool.js';
import { estimateCost, type Workload } from '../topology/cost.js';
import type { Homology } from '../topology/diagram.js';
import type { Metric } from '../topology/metric.js';
import { type HomologySettings, homologyWithDevice } from '../topology/persistence.js';
import type { OpenSearcher } from '../topology/scan/proposals.js';
import type { Work } from './choose.js';

export async function searcherOn(device: Device): Promise<OpenSearcher> {
  const { openSearcher } = await import('./cofacet-search.js');
  return (table) => openSearcher(device, table);
}

export async function homologyOn(
  device: Device,
  threads: number,
  metric: Metric,
  settings: HomologySettings,
): Promise<Homology> {
  const open = await searcherOn(device);
  const { run, close } = workerPoolFor({ points: metric.size, ...settings }, threads);
  return homologyWithDevice(metric, settings, open, run).finally(close);
}

/** Estimates Alpha's scans. Rips's take a few operations on bits for each simplex, so `auto` leaves them on the CPU. */
export function scanWork(workload: Workload, clouds = 1): Work | undefined {
  const { points, complex, maxDim } = workload;
  if (complex === 'rips' || maxDim === 0) return undefined;
  const { simplices, seconds } = estimateCost(workload);
  // Triangles are gathered and weighted, where edges are only added.
  const measured = clouds * points * (points ** 2 / 2 + (maxDim > 1 ? 6 * simplices : 0));
  // The scans are about half of the time on two threads. CUDA would be sent the whole table for every batch.
  return {
    threadSeconds: clouds * seconds,
    gpuSeconds: ({ search }, name) => (name === 'cuda' ? Infinity : measured / search),
  };
}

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
