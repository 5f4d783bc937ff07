/** Exact Rips and Alpha persistence, in any ambient dimension. */

import { range } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { type Matrix, requireFinite, selectRows, transpose } from '../core/matrix.js';
import { onThisThread, type RunChunks } from '../core/parallel.js';
import { findComponents } from './components.js';
import { requireFit, type Workload } from './cost.js';
import { longestCycles } from './cycles.js';
import { type Complex, cutOffBars, type Diagram, type DistanceKind, type Homology, type Simplices } from './diagram.js';
import { angleOfChord, chordOfAngle, unitRows } from './directions.js';
import { requireEuclidean } from './euclidean.js';
import { Filtration } from './filtration.js';
import {
  type Metric,
  meanDistance,
  metricOfDistances,
  metricOfPoints,
  requireDistances,
  squaredThreshold,
} from './metric.js';
import { type PairingMethod, pairSimplices } from './pairing.js';
import { BIRTH, COFACET, DEATH, NO_COFACET, PAIR_WIDTH, type Pairs, SIMPLEX } from './pairs.js';
import { edgeApexes } from './scan/apexes.js';
import type { OpenSearcher } from './scan/proposals.js';
import { scanWithDevice } from './scan/with-device.js';

export interface HomologySettings {
  complex: Complex;
  maxDim: number;
  threshold?: number;
  simplices?: boolean;
  /** This many of the longest H1 bars get a cycle. */
  cycles?: number;
}

export interface CloudSettings extends HomologySettings {
  input: 'points' | 'distances';
  metric: DistanceKind;
}

export interface Persistence extends Homology {
  /** The mean distance between two points. */
  scale: number;
  /** This is the metric that was used: Alpha takes chords for angles. */
  metric: DistanceKind | 'precomputed';
}

const SAMPLED_POINTS = 300;
const SAMPLE_DISCOUNT = 0.8;
const REMEDY = 'Use --sample, or a lower --threshold or --max-dim.';

function diagramOf(bars: Pairs, unit: number): Diagram {
  const diagram = new Float64Array((2 * bars.length) / PAIR_WIDTH);
  for (let bar = 0; 2 * bar < diagram.length; bar++) {
    diagram[2 * bar] = Math.sqrt(bars[bar * PAIR_WIDTH + BIRTH]) * unit;
    diagram[2 * bar + 1] = Math.sqrt(bars[bar * PAIR_WIDTH + DEATH]) * unit;
  }
  return diagram;
}

function simplicesOf(bars: Pairs, dimension: number, filtration: Filtration, { rows }: Metric): Simplices {
  const count = bars.length / PAIR_WIDTH;
  const listed = (field: number, width: number): Int32Array => {
    const all = new Int32Array(count * width).fill(-1);
    const vertices = new Int32Array(width);
    for (let bar = 0; bar < count; bar++) {
      const key = bars[bar * PAIR_WIDTH + field];
      if (key === NO_COFACET) continue;
      if (width === 1) vertices[0] = key;
      else filtration.unpack(key, vertices);
      for (let place = 0; place < width; place++) vertices[place] = rows[vertices[place]];
      all.set(vertices.sort(), bar * width);
    }
    return all;
  };
  return { birth: listed(SIMPLEX, dimension + 1), death: listed(COFACET, dimension + 2) };
}

interface Prepared {
  metric: Metric;
  filtration: Filtration;
  components: Pairs;
  apexes: Int16Array;
}

function prepareScans(metric: Metric, { complex, maxDim, threshold }: HomologySettings): Prepared {
  const filtration = Filtration.of(metric, complex, squaredThreshold(metric, threshold ?? Infinity));
  requireFit({ points: metric.size, complex, maxDim, degrees: filtration.edges.degrees }, REMEDY);
  const { forest, bars } = findComponents(filtration, metric.rows);
  return { metric, filtration, components: bars, apexes: edgeApexes(filtration, forest) };
}

function finish(
  { metric, filtration, components, apexes }: Prepared,
  settings: HomologySettings,
  method: PairingMethod,
): Homology {
  const { maxDim, threshold, cycles = 0 } = settings;
  const { bars: higher, cocycles } = pairSimplices(filtration, apexes, maxDim, method);
  const bars = [components, ...higher];
  const diagrams = bars.map((pairs) => diagramOf(pairs, metric.unit));
  return {
    diagrams,
    cutOff: threshold === undefined ? range(maxDim + 1).map(() => []) : diagrams.map(cutOffBars),
    ...(settings.simplices && {
      simplices: bars.map((pairs, dimension) => simplicesOf(pairs, dimension, filtration, metric)),
    }),
    cycles: cycles > 0 && maxDim > 0 ? longestCycles(filtration, bars[1], cocycles, cycles, metric.rows) : [],
  };
}

export function homologyOf(
  metric: Metric,
  settings: HomologySettings,
  method: PairingMethod = { run: onThisThread },
): Homology {
  return finish(prepareScans(metric, settings), settings, method);
}

export async function homologyWithDevice(
  metric: Metric,
  settings: HomologySettings,
  open: OpenSearcher,
  run: RunChunks,
): Promise<Homology> {
  const prepared = prepareScans(metric, settings);
  const done = await scanWithDevice(prepared.filtration, prepared.apexes, settings.maxDim, open, run);
  return finish(prepared, settings, { run, done });
}

/** With `mustBeEuclidean`, a distance matrix that is not Euclidean is refused. */
export function metricOfCloud(
  matrix: Matrix,
  { input, metric }: Pick<CloudSettings, 'input' | 'metric'>,
  mustBeEuclidean: boolean,
  run = onThisThread,
): Metric {
  if (input === 'points') return metricOfPoints(metric === 'euclidean' ? matrix : unitRows(matrix), run);
  if (metric !== 'euclidean')
    throw new UserError(`--metric ${metric} applies to points, not to distances. Leave it out.`);
  const given = metricOfDistances(matrix);
  if (mustBeEuclidean) requireEuclidean(given);
  return given;
}

/** Estimates from a sample how many edges a threshold or missing distances leave. It errs on the low side. */
function sampledDegrees(matrix: Matrix, settings: CloudSettings): Int32Array {
  // A fault must be reported by its place in the whole cloud.
  if (settings.input === 'points') requireFinite(matrix);
  else requireDistances(matrix);
  const { rows: size } = matrix;
  const rows = range(Math.min(size, SAMPLED_POINTS)).map((step, _, { length }) => Math.floor((step * size) / length));
  const chosen = selectRows(
    settings.input === 'points' && settings.metric !== 'euclidean' ? unitRows(matrix) : matrix,
    rows,
  );
  const metric =
    settings.input === 'points' ? metricOfPoints(chosen) : metricOfDistances(selectRows(transpose(chosen), rows));
  const { threshold = Infinity } = settings;
  const longest = squaredThreshold(metric, metricName(settings) === 'angular' ? chordOfAngle(threshold) : threshold);
  const edges = metric.squared.filter((value) => value <= longest && value < Infinity).length - rows.length;
  return new Int32Array(size).fill((SAMPLE_DISCOUNT * edges * size) / rows.length ** 2);
}

/** Refuses at once what cannot fit. Once the edges are known, they are counted again exactly. */
export function checkedWorkload(matrix: Matrix, settings: CloudSettings): Workload {
  const { complex, maxDim, threshold, input } = settings;
  const isSparse =
    matrix.rows > 0 && (threshold !== undefined || (input === 'distances' && matrix.data.includes(Infinity)));
  const workload = {
    points: matrix.rows,
    complex,
    maxDim,
    degrees: isSparse ? sampledDegrees(matrix, settings) : undefined,
  };
  requireFit(workload, REMEDY);
  return workload;
}

export function metricName({
  complex,
  input,
  metric,
}: Pick<CloudSettings, 'complex' | 'input' | 'metric'>): Persistence['metric'] {
  if (input === 'distances') return 'precomputed';
  return metric === 'angular' && complex === 'alpha' ? 'chord' : metric;
}

/** A cloud as distances and settings for the engine, with the way back to the cloud's own measure. */
export interface Problem {
  metric: Metric;
  settings: HomologySettings;
  answer(homology: Homology): Persistence;
}

export function problemOf(matrix: Matrix, settings: CloudSettings, run: RunChunks): Problem {
  const { threshold } = settings;
  const metric = metricOfCloud(matrix, settings, settings.complex === 'alpha', run);
  const name = metricName(settings);
  if (name !== 'angular')
    return { metric, settings, answer: (homology) => ({ ...homology, scale: meanDistance(metric), metric: name }) };
  return {
    metric,
    settings: { ...settings, threshold: threshold && chordOfAngle(threshold) },
    answer(homology) {
      const diagrams = homology.diagrams.map((diagram) => diagram.map(angleOfChord));
      return { ...homology, diagrams, scale: meanDistance(metric, angleOfChord), metric: name };
    },
  };
}
