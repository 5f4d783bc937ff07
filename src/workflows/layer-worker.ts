/** The work on one layer that runs on a thread. Results are tensors, so that they can be saved as pieces. */
import type { Matrix } from '../core/matrix.js';
import type { PieceResult } from '../jobs/pieces.js';
import { measureDistortion } from '../reduce/distortion.js';
import type { ReduceSettings } from '../reduce/methods.js';
import { reducePoints } from '../reduce/reduce.js';
import { COMPLEXES } from '../topology/diagram.js';
import { meanDistance, metricOfPoints } from '../topology/metric.js';
import { type HomologySettings, homologyOf } from '../topology/persistence.js';
import { cycleTable } from './run/diagrams-file.js';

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

export function layerHomology({
  points,
  settings,
}: {
  points: Matrix;
  settings: Omit<HomologySettings, 'complex'>;
}): PieceResult {
  const metric = metricOfPoints(points);
  const result: PieceResult = {};
  const keep = (name: string, data: Float64Array | Int32Array): void => {
    result[name] = { shape: [data.length], data };
  };
  keep('scale', Float64Array.of(meanDistance(metric)));
  for (const complex of COMPLEXES) {
    const { diagrams, simplices = [], cycles } = homologyOf(metric, { ...settings, complex });
    for (const [dimension, diagram] of diagrams.entries()) keep(`${complex}/h${dimension}`, diagram);
    for (const [dimension, { birth, death }] of simplices.entries()) {
      keep(`${complex}/birth${dimension}`, birth);
      keep(`${complex}/death${dimension}`, death);
    }
    keep(`${complex}/cycles`, Int32Array.from(cycleTable(cycles)));
  }
  return result;
}
