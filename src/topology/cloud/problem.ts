/** Takes a user's cloud to the engine: checks it, estimates its cost, and turns angles into chords and back. */
import { maximum, range, sum } from '../../core/arrays.js';
import { Cholesky } from '../../core/cholesky.js';
import { UserError } from '../../core/errors.js';
import { type Matrix, requireFinite, rowOf, scaled, selectRows, squaredDistances, zeros } from '../../core/matrix.js';
import { onThisThread, type RunChunks } from '../../core/parallel.js';
import { requireFit, suitsSparse, type Workload } from '../cost.js';
import type { DistanceKind, Homology } from '../diagram.js';
import { type Metric, meanDistance, metricOfDistances, metricOfPoints, requireDistances, unitOf } from '../metric.js';
import { type HomologySettings, homologyOf } from '../persistence.js';
import { meanOfCloud, sparseHomology } from '../sparse/homology.js';
import { angleOfChord, chordOfAngle, unitRows } from './directions.js';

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

/** Degrees are estimated from up to this many points, and from about this many distances. */
const SAMPLED = { points: 64, distances: 4e6 };
const SAMPLE_DISCOUNT = 0.8;

function requireSenseOf({ input, metric }: Pick<CloudSettings, 'input' | 'metric'>): void {
  if (input === 'distances' && metric !== 'euclidean')
    throw new UserError(`--metric ${metric} applies to points, not to distances. Leave it out.`);
}

export function inOwnMetric(matrix: Matrix, { metric }: Pick<CloudSettings, 'metric'>): Matrix {
  return metric === 'euclidean' ? matrix : unitRows(matrix);
}

/** A squared distance may be off by this share of its distance times the largest, which allows for six digits. */
const ROUNDING = 2e-5;
/** The most central points are also tested alone wherever the next makes their squared extent this many times larger. */
const JUMP = 16;

/** Builds the Gram matrix of the first `count` vertices. */
function gramMatrix({ size, squared }: Metric, count: number): Matrix {
  const means = range(count).map((i) => sum(squared.subarray(i * size, i * size + count)) / count);
  const overall = sum(means) / count;
  const gram = zeros(count, count);
  for (let i = 0; i < count; i++) {
    for (let j = 0; j <= i; j++) gram.data[i * count + j] = (means[i] + means[j] - overall - squared[i * size + j]) / 2;
  }
  return gram;
}

/** Schoenberg's test: distances are Euclidean when their doubly centred squares are positive semidefinite. */
function isEuclidean(metric: Metric): boolean {
  const { size, squared } = metric;
  const largest = maximum(squared);
  if (largest === Infinity) return false;
  for (let count = 1, extent = 0; count <= size; count++) {
    const next =
      count < size ? Math.max(extent, maximum(squared.subarray(count * size, count * size + count))) : Infinity;
    // Independent errors in the entries move an eigenvalue by about √count times their own size.
    const slack = ROUNDING * Math.sqrt(extent * largest * count);
    // Cholesky's factorisation succeeds exactly when no eigenvalue is below -slack.
    if (slack > 0 && next > JUMP * extent && !Cholesky.of(gramMatrix(metric, count), slack)) return false;
    extent = next;
  }
  return true;
}

function requireEuclidean(metric: Metric): void {
  if (!isEuclidean(metric))
    throw new UserError('These distances are not Euclidean, and Alpha is defined only for those that are. Use Rips.');
}

/** With `mustBeEuclidean`, a distance matrix that is not Euclidean is refused. */
export function metricOfCloud(
  matrix: Matrix,
  settings: Pick<CloudSettings, 'input' | 'metric'>,
  mustBeEuclidean: boolean,
  run = onThisThread,
): Metric {
  requireSenseOf(settings);
  if (settings.input === 'points') return metricOfPoints(inOwnMetric(matrix, settings), run);
  const given = metricOfDistances(matrix);
  if (mustBeEuclidean) requireEuclidean(given);
  return given;
}

export function metricName({
  complex,
  input,
  metric,
}: Pick<CloudSettings, 'complex' | 'input' | 'metric'>): Persistence['metric'] {
  if (input === 'distances') return 'precomputed';
  return metric === 'angular' && complex === 'alpha' ? 'chord' : metric;
}

/** The engine takes chords for angles. */
function engineSettings(settings: CloudSettings): CloudSettings {
  const { threshold } = settings;
  return metricName(settings) === 'angular'
    ? { ...settings, threshold: threshold && chordOfAngle(threshold) }
    : settings;
}

function answerOf(
  homology: Homology,
  settings: CloudSettings,
  meanOf: (measure?: (distance: number) => number) => number,
): Persistence {
  const metric = metricName(settings);
  if (metric !== 'angular') return { ...homology, scale: meanOf(), metric };
  const diagrams = homology.diagrams.map((diagram) => diagram.map(angleOfChord));
  return { ...homology, diagrams, scale: meanOf(angleOfChord), metric };
}

/** Estimates from a few points how many edges a threshold or missing distances leave. It errs on the low side. */
function sampledDegrees(matrix: Matrix, settings: CloudSettings): Int32Array {
  const { rows: size } = matrix;
  const count = Math.min(size, SAMPLED.points, Math.ceil(SAMPLED.distances / size));
  const rows = range(count).map((step) => Math.floor(((step + 0.5) * size) / count));
  let longest = Math.min(engineSettings(settings).threshold ?? Infinity, Number.MAX_VALUE);
  let gaps: Matrix;
  if (settings.input === 'points') {
    const own = inOwnMetric(matrix, settings);
    const unit = unitOf(own.data);
    const points = scaled(own, 1 / unit);
    [gaps, longest] = [squaredDistances(selectRows(points, rows), points), (longest / unit) ** 2];
  } else gaps = selectRows(matrix, rows);
  const degrees = rows.map((_, place) => {
    const own = rowOf(gaps, place);
    let within = 0;
    for (let other = 0; other < size; other++) if (own[other] <= longest) within++;
    return SAMPLE_DISCOUNT * Math.max(0, within - 1);
  });
  return new Int32Array(size).map((_, vertex) => degrees[vertex % count]);
}

/** Refuses at once what cannot fit. Once the edges are known, they are counted again exactly. */
export function checkedWorkload(matrix: Matrix, settings: CloudSettings): Workload {
  const { complex, maxDim, threshold, input } = settings;
  const workload: Workload = { points: matrix.rows, complex, maxDim };
  if (matrix.rows > 0 && (threshold !== undefined || (input === 'distances' && matrix.data.includes(Infinity)))) {
    requireSenseOf(settings);
    if (input === 'points') requireFinite(matrix);
    else requireDistances(matrix);
    workload.degrees = sampledDegrees(matrix, settings);
    // Whether distances are Euclidean depends on them all.
    workload.isSparse = (input === 'points' || complex === 'rips') && suitsSparse(workload);
  }
  requireFit(workload);
  return workload;
}

export function persistenceOfMetric(metric: Metric, settings: CloudSettings, run: RunChunks): Persistence {
  const homology = homologyOf(metric, engineSettings(settings), { run });
  return answerOf(homology, settings, (measure) => meanDistance(metric, measure));
}

/** The workload must be from `checkedWorkload`. */
export function persistenceOf(
  matrix: Matrix,
  settings: CloudSettings,
  { isSparse }: Workload,
  run: RunChunks,
): Persistence {
  if (!isSparse)
    return persistenceOfMetric(metricOfCloud(matrix, settings, settings.complex === 'alpha', run), settings, run);
  const cloud = inOwnMetric(matrix, settings);
  const homology = sparseHomology(cloud, engineSettings(settings), { run });
  return answerOf(homology, settings, (measure) => meanOfCloud(cloud, settings.input, measure));
}
