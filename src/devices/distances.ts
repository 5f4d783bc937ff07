/** A cloud's distances are the part of homology that suits a GPU: one large product, where the rest is searches that stop early. */
import { binomial, range } from '../core/arrays.js';
import { addMultiple, dot, type Matrix, rowOf, selectRows } from '../core/matrix.js';
import { type RunChunks, sharedArray } from '../core/parallel.js';
import { note } from '../core/progress.js';
import { seededRandom } from '../core/random.js';
import type { Device } from '../engine/computation.js';
import { arrangedPoints, type Metric, metricOfPoints } from '../topology/metric.js';
import { squaredBetween } from '../topology/sparse/near-pairs.js';
import { chooseAccelerator, couldGain, type DeviceOptions, requireDevice, type Work } from './choose.js';

const COORDINATES_PER_THREAD_SECOND = 2.5e9;
/** Each product comes back and is turned into a distance on one thread. */
const SECONDS_PER_PAIR = 2e-8;
const STARTING_SECONDS = 1;
/** This many points are measured against the earlier ones at a time. */
const BAND = 2048;
/** A squared distance under this share of its points' squared lengths would lose too many of float32's digits. */
const NEAR = 0.01;
/** Below this, float32's products underflow. */
const TINY = 1e-30;
const [SAMPLED_PAIRS, MOST_NEAR] = [500, 0.04];

export function distanceWork({ rows, columns }: Pick<Matrix, 'rows' | 'columns'>): Work {
  const pairs = binomial(rows, 2);
  return {
    threadSeconds: (pairs * columns) / COORDINATES_PER_THREAD_SECOND,
    gpuSeconds: ({ network }) => STARTING_SECONDS + pairs * (SECONDS_PER_PAIR + (2 * columns) / network),
  };
}

/** Even a device that was asked for is left out where it would be slower. Without `points`, there are no distances to compute. */
export async function deviceForDistances(
  options: DeviceOptions,
  points?: Pick<Matrix, 'rows' | 'columns'>,
): Promise<Device | undefined> {
  const work = points && distanceWork(points);
  if (work && couldGain(work, options.threads)) return chooseAccelerator(options, work);
  if (await requireDevice(options))
    note(options.onProgress, 'The CPU is faster on these diagrams, so it computes them.');
  return undefined;
}

/** Near points are measured again one by one, so a cloud with many of them is left to `run`. */
export async function metricOn(device: Device, points: Matrix, run: RunChunks): Promise<Metric> {
  const { rowProducts } = (await import('./arithmetic.js')).arithmeticOn(device);
  const { ordered, ...metric } = arrangedPoints(points);
  const [{ size }, offsets] = [metric, { ...ordered, data: ordered.data.slice() }];
  // Offsets from a point, unlike those from the mean, keep a lattice's ties.
  for (const row of range(size)) addMultiple(rowOf(offsets, row), -1, rowOf(ordered, 0));
  const lengths = range(size).map((row) => dot(rowOf(offsets, row), rowOf(offsets, row)));
  const isSure = (i: number, j: number, own: number): boolean => own > NEAR * (lengths[i] + lengths[j]) + TINY;
  const random = seededRandom(0, 'near pairs');
  const sampled = range(SAMPLED_PAIRS).map(() => [random(), random()].map((share) => Math.floor(share * size)));
  const near = sampled.filter(([i, j]) => i !== j && !isSure(i, j, squaredBetween(ordered, i, j)));
  if (near.length > MOST_NEAR * SAMPLED_PAIRS) return metricOfPoints(points, run);
  const squared = sharedArray(Float64Array, size * size);
  for (let first = 0; first < size; first += BAND) {
    const rows = range(Math.min(size, first + BAND));
    const { data, columns } = await rowProducts(selectRows(offsets, rows), selectRows(offsets, rows.slice(first)));
    for (let i = 0; i < rows.length; i++)
      for (let j = Math.max(first, i + 1); j < rows.length; j++) {
        const rough = lengths[i] + lengths[j] - 2 * data[i * columns + j - first];
        squared[i * size + j] = squared[j * size + i] = isSure(i, j, rough) ? rough : squaredBetween(ordered, i, j);
      }
  }
  return { ...metric, squared };
}
