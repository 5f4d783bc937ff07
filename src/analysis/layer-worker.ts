/** Reduces a layer and computes its homology, on a thread or a device. Results are tensors, to be saved as pieces. */
import type { Matrix } from '../core/matrix.js';
import type { PieceResult } from '../jobs/pieces.js';
import type { Arithmetic } from '../reduce/arithmetic.js';
import { measureDistortion } from '../reduce/distortion.js';
import { reducePoints } from '../reduce/reduce.js';
import type { ReduceSettings } from '../reduce/settings.js';
import { cycleTable } from '../topology/cycles.js';
import { COMPLEXES } from '../topology/diagram.js';
import { type Metric, meanDistance, metricOfPoints } from '../topology/metric.js';
import { type HomologySettings, homologyOf, type PairingMethod } from '../topology/persistence.js';

export async function reduceLayer(
  { states, settings }: { states: Matrix; settings: ReduceSettings },
  arithmetic?: Arithmetic,
): Promise<PieceResult> {
  const { points, basis } = await reducePoints(states, settings, arithmetic);
  const { rows, columns, data } = points;
  const saved = new Float32Array(data);
  // Distortion is measured on the values as saved, which are the ones that homology reads.
  const distortion = measureDistortion(states, { rows, columns, data: new Float64Array(saved) }, settings.seed);
  const measures = Object.entries(distortion ?? {}).map(([name, value]) => [
    name,
    { shape: [], data: Float64Array.of(value) },
  ]);
  const directions = basis && { basis: { shape: [basis.rows, basis.columns], data: basis.data } };
  return { points: { shape: [rows, columns], data: saved }, ...directions, ...Object.fromEntries(measures) };
}

export function layerHomology(
  { points, settings }: { points: Matrix; settings: Omit<HomologySettings, 'complex'> },
  metric: Metric = metricOfPoints(points),
  method?: PairingMethod,
): PieceResult {
  const result: PieceResult = {};
  const keep = (name: string, data: Float64Array | Int32Array): void => {
    result[name] = { shape: [data.length], data };
  };
  keep('scale', Float64Array.of(meanDistance(metric)));
  for (const complex of COMPLEXES) {
    const { diagrams, simplices = [], cycles } = homologyOf(metric, { ...settings, complex }, method);
    for (const [dimension, diagram] of diagrams.entries()) keep(`${complex}/h${dimension}`, diagram);
    for (const [dimension, { birth, death }] of simplices.entries()) {
      keep(`${complex}/birth${dimension}`, birth);
      keep(`${complex}/death${dimension}`, death);
    }
    keep(`${complex}/cycles`, Int32Array.from(cycleTable(cycles)));
  }
  return result;
}
