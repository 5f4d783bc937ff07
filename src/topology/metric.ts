/** Pairwise distances in the form that the scans want. */

import { binomial, maximum, range, sum } from '../core/arrays.js';
import { distanceMatrixFault } from '../core/distance-matrix.js';
import { UserError } from '../core/errors.js';
import { centred, dot, type Matrix, requireFinite, rowOf, scaled, selectRows } from '../core/matrix.js';
import { type Kernel, onThisThread, type RunChunks, sharedArray } from '../core/parallel.js';
import { blocksOf, combineBlock } from '../core/simd.js';

export interface Metric {
  size: number;
  /**
   * Squared distance between vertices i and j at `[i * size + j]`, in squared `unit`s; infinite if they never join.
   * Vertices are numbered most central first, so that a scan meets a witness early.
   */
  squared: Float64Array;
  /** A power of two near the input's magnitude. Dividing by it is exact, and keeps high powers in range. */
  unit: number;
  /** No finite squared distance is above this. */
  bound: number;
  /** The mean distance in `unit`s, where it came with the distances. */
  mean?: number;
  /** The input's row for each vertex. */
  rows: number[];
}

export function unitOf(values: Float64Array): number {
  let largest = 0;
  for (let index = 0; index < values.length; index++) {
    const magnitude = Math.abs(values[index]);
    if (magnitude > largest && magnitude < Infinity) largest = magnitude;
  }
  return largest > 0 ? 2 ** Math.floor(Math.log2(largest)) : 1;
}

function mostCentralFirst(remoteness: number[]): number[] {
  return range(remoteness.length).sort((a, b) => remoteness[a] - remoteness[b]);
}

export const distanceRows: Kernel<{ points: Matrix; squared: Float64Array }, number> = {
  name: 'distanceRows',
  prepare({ points, squared }) {
    const [blocks, out] = [blocksOf(points, points), { rows: points.rows, columns: points.rows, data: squared }];
    return (chunk) => combineBlock('squared distance', points, points, ...blocks[chunk], out);
  },
};

/** Gives all of a metric but its distances, with the points in its units and order. */
export function arrangedPoints(points: Matrix): Omit<Metric, 'squared'> & { ordered: Matrix } {
  requireFinite(points);
  const size = points.rows;
  const unit = unitOf(points.data);
  const inUnits = scaled(points, 1 / unit);
  const offsets = centred(inUnits);
  const remoteness = range(size).map((row) => dot(rowOf(offsets, row), rowOf(offsets, row)));
  const rows = mostCentralFirst(remoteness);
  // The diameter is at most twice the radius. The rest is for rounding.
  return { size, unit, bound: 5 * maximum(remoteness), rows, ordered: selectRows(inUnits, rows) };
}

export function metricOfPoints(points: Matrix, run: RunChunks = onThisThread): Metric {
  const { ordered, ...metric } = arrangedPoints(points);
  const [{ size }, { length: blocks }] = [metric, blocksOf(ordered, ordered)];
  // Shared memory is slow to get and to free, and one block takes no second thread.
  const [squared, data] = [size * size, ordered.data.length].map((length) =>
    blocks > 1 ? sharedArray(Float64Array, length) : new Float64Array(length),
  );
  data.set(ordered.data);
  const total = sum((blocks > 1 ? run : onThisThread)(distanceRows, { points: { ...ordered, data }, squared }, blocks));
  return { ...metric, squared, mean: total / binomial(size, 2) || 0 };
}

/** Keeps these of the input's rows, in the order of their vertices. */
export function metricAmong({ size: all, squared: given, unit, bound, rows }: Metric, kept: readonly number[]): Metric {
  const isKept = new Set(kept);
  const vertices = Int32Array.from(range(all).filter((vertex) => isKept.has(rows[vertex])));
  const size = vertices.length;
  const squared = new Float64Array(size * size);
  for (let i = 0; i < size; i++)
    for (let j = 0, from = vertices[i] * all; j < size; j++) squared[i * size + j] = given[from + vertices[j]];
  return { size, squared, unit, bound, rows: Array.from(vertices, (vertex) => rows[vertex]) };
}

export function requireDistances(distances: Matrix): void {
  requireFinite(distances, { mayBeInfinite: true });
  const fault = distanceMatrixFault(distances);
  if (fault) throw new UserError(`This is not a distance matrix: ${fault}. Mend it, or give points instead.`);
}

export function metricOfDistances(distances: Matrix): Metric {
  requireDistances(distances);
  const { rows: size, data } = distances;
  const unit = unitOf(data);
  // No finite distance reaches two units.
  const remoteness = (row: number): number =>
    rowOf(distances, row).reduce((total, distance) => total + Math.min(distance / unit, 2), 0);
  const rows = mostCentralFirst(range(size).map(remoteness));
  const squared = sharedArray(Float64Array, size * size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < i; j++) {
      const distance = data[Math.max(rows[i], rows[j]) * size + Math.min(rows[i], rows[j])] / unit;
      squared[i * size + j] = squared[j * size + i] = distance * distance;
    }
  }
  return { size, squared, unit, bound: 4, rows };
}

/** Returns the mean of `measure` over the finite distances, in the input's units, or 0 if there is none. */
export function meanDistance({ size, squared, unit, mean }: Metric, measure?: (distance: number) => number): number {
  if (mean !== undefined && !measure) return mean * unit;
  let [total, count] = [0, 0];
  for (let i = 0; i < size; i++) {
    for (let cell = i * size; cell < i * size + i; cell++) {
      if (squared[cell] === Infinity) continue;
      total += measure ? measure(Math.sqrt(squared[cell]) * unit) / unit : Math.sqrt(squared[cell]);
      count++;
    }
  }
  return count === 0 ? 0 : (total / count) * unit;
}

/** The largest squared value that is reported as at most `diameter`. Squaring alone can round to just below it. */
export function squaredThreshold({ unit }: Pick<Metric, 'unit'>, diameter: number): number {
  const bound = Float64Array.of((diameter / unit) ** 2 * (1 + 4 * Number.EPSILON));
  const bits = new BigInt64Array(bound.buffer);
  while (bound[0] < Infinity && Math.sqrt(bound[0]) * unit > diameter) bits[0]--;
  return bound[0];
}

/** Finds the squared radius at which one point reaches all others. From there on Rips is a cone, and has no holes. */
export function squaredEnclosingRadius({ size, squared }: Metric): number {
  let smallest = Infinity;
  for (let i = 0; i < size; i++) {
    let farthest = 0;
    for (let j = size - 1; j >= 0 && farthest < smallest; j--) farthest = Math.max(farthest, squared[i * size + j]);
    smallest = Math.min(smallest, farthest);
  }
  return smallest;
}
