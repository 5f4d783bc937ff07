/** The diagrams of a cloud, with its scans on a device. It is kept apart, so that the public types lead to no `Device`. */
import { searcherOn } from '../../devices/topology.js';
import type { Device } from '../../engine/computation.js';
import { type Persistence, problemOf } from '../../topology/cloud/problem.js';
import { homologyWithDevice } from '../../topology/persistence.js';
import type { PersistenceOptions } from '../library/options.js';
import { prepare, type Rows } from '../library/persistence.js';

export async function persistenceOn(device: Device, rows: Rows, given: PersistenceOptions = {}): Promise<Persistence> {
  const { matrix, cloud, pool } = prepare(rows, given);
  try {
    const { metric, settings, answer } = problemOf(matrix, cloud, pool.run);
    return answer(await homologyWithDevice(metric, settings, await searcherOn(device), pool.run));
  } finally {
    pool.close();
  }
}
