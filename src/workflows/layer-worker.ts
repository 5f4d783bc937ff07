/** The work on one layer that runs on a thread. Results are tensors, so that they can be saved as pieces. */
import type { Matrix } from '../core/matrix.js';
import type { PieceResult } from '../jobs/pieces.js';
import { measureDistortion } from '../reduce/distortion.js';
import type { ReduceSettings } from '../reduce/methods.js';
import { reducePoints } from '../reduce/reduce.js';
import { barCount, COMPLEXES } from '../topology/diagram.js';
import { meanDistance, metricOfPoints } from '../topology/metric.js';
import { diagramsOf } from '../topology/persistence.js';

export function reduceLayer({ states, settings }: { states: Matrix; settings: ReduceSettings }): PieceResult {
  const { rows, columns, data } = reducePoints(states, settings);
  const saved = new Float32Array(data);
  // Distortion is measured on the values as saved, which are the ones that homology reads.
  const distortion = measureDistortion(states, { rows, columns, data: new Float64Array(saved) }, settings.seed);
  const measures = Object.entries(distortion ?? {}).map(([name, value]) => [
    name,
    { shape: [], data: Float64Array.of(value) },
  ]);
  return { points: { shape: [rows, columns], data: saved }, ...Object.fromEntries(measures) };
}

export function layerHomology({ points, maxDim }: { points: Matrix; maxDim: number }): PieceResult {
  const metric = metricOfPoints(points);
  const result: PieceResult = { scale: { shape: [], data: Float64Array.of(meanDistance(metric)) } };
  for (const complex of COMPLEXES) {
    for (const [dimension, data] of diagramsOf(metric, complex, maxDim).entries()) {
      result[`${complex}/h${dimension}`] = { shape: [barCount(data), 2], data };
    }
  }
  return result;
}
