/** The diagrams of a cloud, with its distances from a device. It is kept apart, so that the public types lead to no `Device`. */
import { metricOn } from '../../devices/distances.js';
import type { Device } from '../../engine/computation.js';
import { inOwnMetric, type Persistence, persistenceOfMetric } from '../../topology/cloud/problem.js';
import type { PersistenceOptions } from '../library/options.js';
import { prepare, type Rows } from '../library/persistence.js';

export async function persistenceOn(device: Device, rows: Rows, given: PersistenceOptions = {}): Promise<Persistence> {
  const { matrix, cloud, pool } = prepare(rows, given);
  try {
    return persistenceOfMetric(await metricOn(device, inOwnMetric(matrix, cloud), pool.run), cloud, pool.run);
  } finally {
    pool.close();
  }
}
