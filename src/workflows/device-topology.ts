/** The diagrams of a cloud, with its scans on a device. */
import type { Device } from '../engine/computation.js';
import { estimateCost, type Workload } from '../topology/cost.js';
import type { Homology } from '../topology/diagram.js';
import type { Metric } from '../topology/metric.js';
import { type HomologySettings, homologyWithDevice, type Persistence, problemOf } from '../topology/persistence.js';
import type { OpenSearcher } from '../topology/scan/proposals.js';
import { crewFor, prepare, type Rows } from './cloud-topology.js';
import type { Work } from './devices/choose.js';
import type { PersistenceOptions } from './topology-options.js';

async function searcherOn(device: Device): Promise<OpenSearcher> {
  const { openSearcher } = await import('../offload/cofacet-search.js');
  return (table) => openSearcher(device, table);
}

export async function persistenceOn(device: Device, rows: Rows, given: PersistenceOptions = {}): Promise<Persistence> {
  const { matrix, cloud, crew } = prepare(rows, given);
  try {
    const { metric, settings, answer } = problemOf(matrix, cloud, crew.run);
    return answer(await homologyWithDevice(metric, settings, await searcherOn(device), crew.run));
  } finally {
    crew.dismiss();
  }
}

export async function homologyOn(
  device: Device,
  threads: number,
  metric: Metric,
  settings: HomologySettings,
): Promise<Homology> {
  const open = await searcherOn(device);
  const { run, dismiss } = crewFor(metric.size, settings, threads);
  return homologyWithDevice(metric, settings, open, run).finally(dismiss);
}

/** Of Alpha's scans. Rips's take a few operations on bits for each simplex, so `auto` leaves them on the CPU. */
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
