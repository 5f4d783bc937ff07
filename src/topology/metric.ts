/** Pairwise distances in the form that the scans want. */
import { largestMagnitude, range, sum } from '../core/arrays.js';
import { distanceMatrixFault } from '../core/distance-matrix.js';
import { UserError } from '../core/errors.js';
import { centred, dot, type Matrix, requireFinite, rowOf, selectRows, squaredDistances } from '../core/matrix.js';

export interface Metric {
  size: number;
  /**
   * Squared distance between points i and j at `[i * size + j]`, in squared `unit`s.
   * Points are numbered most central first, so that a scan meets a witness early.
   */
  squared: Float64Array;
  /** A power of two near the input's magnitude. Dividing by it is exact, and keeps fourth powers in range. */
  unit: number;
}

function unitOf(values: Float64Array): number {
  const largest = largestMagnitude(values);
  return largest > 0 ? 2 ** Math.floor(Math.log2(largest)) : 1;
}

function mostCentralFirst(remoteness: number[]): number[] {
  return range(remoteness.length).sort((a, b) => remoteness[a] - remoteness[b]);
}

export function metricOfPoints(points: Matrix): Metric {
  requireFinite(points);
  const unit = unitOf(points.data);
  const scaled = { ...points, data: points.data.map((value) => value / unit) };
  const offsets = centred(scaled);
  const order = mostCentralFirst(range(points.rows).map((row) => dot(rowOf(offsets, row), rowOf(offsets, row))));
  return { size: points.rows, squared: squaredDistances(selectRows(scaled, order)).data, unit };
}

export function metricOfDistances(distances: Matrix): Metric {
  requireFinite(distances);
  const fault = distanceMatrixFault(distances);
  if (fault) throw new UserError(`This is not a distance matrix: ${fault}. Mend it, or give points instead.`);
  const { rows: size, data } = distances;
  const unit = unitOf(data);
  const order = mostCentralFirst(range(size).map((row) => sum(rowOf(distances, row))));
  const squared = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < i; j++) {
      const distance = data[Math.max(order[i], order[j]) * size + Math.min(order[i], order[j])] / unit;
      squared[i * size + j] = squared[j * size + i] = distance * distance;
    }
  }
  return { size, squared, unit };
}

/** The cloud's scale, in the input's units: zero for a single point. */
export function meanDistance({ size, squared, unit }: Metric): number {
  let total = 0;
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < i; j++) total += Math.sqrt(squared[i * size + j]);
  }
  return size < 2 ? 0 : (total / ((size * (size - 1)) / 2)) * unit;
}

/** The squared radius at which one point reaches all others. From there on Rips is a cone, and has no loops. */
export function squaredEnclosingRadius({ size, squared }: Metric): number {
  let smallest = Infinity;
  for (let i = 0; i < size; i++) {
    let farthest = 0;
    for (let j = 0; j < size && farthest < smallest; j++) farthest = Math.max(farthest, squared[i * size + j]);
    smallest = Math.min(smallest, farthest);
  }
  return smallest;
}
