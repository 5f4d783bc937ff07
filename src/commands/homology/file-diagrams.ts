/** The diagrams of one file: computed from its points or distances, or read as they were saved. */

import * as z from 'zod';
import { maximum, range } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { type Matrix, selectRows, transpose } from '../../core/matrix.js';
import { settle } from '../../core/options.js';
import { note } from '../../core/progress.js';
import { counted, duration, rounded } from '../../core/words.js';
import { type Cloud, readCloud, type SavedDiagrams } from '../../data/cloud.js';
import { sampleRows } from '../../data/sample.js';
import { deviceForDistances } from '../../devices/distances.js';
import type { AlphaComplex } from '../../topology/alpha-complex/build.js';
import type { Simplex } from '../../topology/alpha-complex/simplex-tree.js';
import { checkedWorkload, metricName, type Persistence } from '../../topology/cloud/problem.js';
import { estimateCost } from '../../topology/cost.js';
import { type Complex, cutOffBars, type Homology, renumbered } from '../../topology/diagram.js';
import type { DiagramDistance } from '../../topology/measures/matching.js';
import type { DiagramMeasures } from '../../topology/measures/summary.js';
import { topology } from '../library/options.js';
import { alphaComplex, persistence } from '../library/persistence.js';
import { persistenceOn } from './on-device.js';
import type { ParsedFileOptions as Options } from './options.js';

export interface FileDiagrams extends Homology, Partial<Pick<Persistence, 'scale' | 'metric'>> {
  input: 'points' | 'distances' | 'diagrams';
  unit: string;
  /** These are unknown for saved diagrams. */
  complex?: Complex;
  device?: string;
  /** How many points were used. */
  points?: number;
  /** How many coordinates a point has; null for distances. */
  dimensions?: number | null;
  threshold?: number;
  /** The file's own id of each row, if it has them. Simplices and cycles name rows by position, from 0. */
  ids?: string[];
  /** These two come only with `explicit`. */
  counts?: AlphaComplex['counts'];
  alphaSimplices?: Iterable<Simplex>;
}

const LONG_SECONDS = 10;
const FEW_POINTS = 100;

function ofSaved(
  path: string,
  { diagrams, cutOff, unit = 'diameter', isComplete }: SavedDiagrams,
  options: Options,
): FileDiagrams {
  const { maxDim = Math.max(diagrams.length - 1, isComplete ? 0 : 1) } = options;
  if (maxDim >= diagrams.length) {
    if (isComplete) throw new UserError(`${path} has diagrams only up to H${diagrams.length - 1}. Lower --max-dim.`);
    note(
      options.onProgress,
      `${path} lists no bars from H${diagrams.length} on, so those diagrams are taken as empty.`,
    );
  }
  const { threshold } = options;
  const dimensions = range(maxDim + 1);
  const wanted = dimensions.map((dimension) => diagrams[dimension] ?? new Float64Array(0));
  if (threshold === undefined)
    return {
      input: 'diagrams',
      unit,
      diagrams: wanted,
      cutOff: dimensions.map((dimension) => cutOff[dimension] ?? []),
      cycles: [],
    };
  const cut = wanted.map((bars) =>
    bars.filter((_, at) => bars[at & ~1] <= threshold).map((value) => (value > threshold ? Infinity : value)),
  );
  return { input: 'diagrams', unit, threshold, diagrams: cut, cutOff: cut.map(cutOffBars), cycles: [] };
}

function sampled({ kind, matrix }: Cloud, { sample, seed, onProgress }: Options): [number[], Matrix] {
  const rows = sampleRows(new Array(matrix.rows).fill({ label: '', group: '' }), sample, seed);
  if (rows.length === matrix.rows) return [rows, matrix];
  note(onProgress, `Sampled ${rows.length} of ${counted(matrix.rows, 'point')}.`);
  const chosen = selectRows(matrix, rows);
  return [rows, kind === 'points' ? chosen : selectRows(transpose(chosen), rows)];
}

async function readWeights(path: string, cloud: Cloud, { encoding, onProgress }: Options): Promise<Float64Array> {
  const count = cloud.matrix.rows;
  const found = await readCloud(path, { input: 'points', encoding }, onProgress);
  if (
    found.kind === 'diagrams' ||
    found.matrix.data.length !== count ||
    Math.min(found.matrix.rows, found.matrix.columns) !== 1
  )
    throw new UserError(`${path} must hold one weight for each of the ${counted(count, 'point')}, and nothing else.`);
  const rowOfId = new Map(found.ids?.map((id, row) => [id, row]));
  const { data } = found.matrix;
  // Ids of another scheme say nothing of the order.
  if (!cloud.ids?.every((id) => rowOfId.has(id))) return data;
  return Float64Array.from(cloud.ids, (id) => data[rowOfId.get(id) as number]);
}

async function ofExplicit(cloud: Cloud, options: Options): Promise<Omit<FileDiagrams, 'input'>> {
  const { threshold, metric, maxDim = 2 } = options;
  if (threshold === undefined)
    throw new UserError('The explicit Alpha complex is built below a scale. Give --threshold.');
  if (options.device !== 'auto' && options.device !== 'cpu')
    throw new UserError('The explicit Alpha complex is built on the CPU. Leave out --device.');
  if (options.complex === 'rips' || maxDim > 2)
    throw new UserError('--explicit and --weights are for Alpha, up to H2. Change --complex or --max-dim.');
  const [rows, matrix] = sampled(cloud, options);
  const all = options.weights && (await readWeights(options.weights, cloud, options));
  const weights = all ? rows.map((row) => all[row]) : undefined;
  if (rows.length > FEW_POINTS)
    note(options.onProgress, 'Building the complex. At a large scale, that can take minutes.');
  const { tree, isLifted, counts, scale, homology } = alphaComplex(matrix, {
    input: cloud.kind,
    metric,
    threshold,
    weights,
  });
  if (isLifted)
    note(
      options.onProgress,
      'Some points nearly coincide or are nearly degenerate, so all were moved apart by 10⁻⁵ of the longest edge.',
    );
  const found = renumbered(homology(), rows);
  const [diagrams, cutOff, simplices] = [found.diagrams, found.cutOff, found.simplices ?? []].map((list) =>
    list.slice(0, maxDim + 1),
  );
  function* inFileRows(): Generator<Simplex> {
    for (const { vertices, value } of tree.simplices())
      yield { vertices: vertices.map((vertex) => rows[vertex]), value };
  }
  return {
    ...({ diagrams, cutOff, simplices, cycles: [] } as Homology),
    complex: 'alpha',
    device: 'cpu',
    unit: tree.unit,
    metric: metricName({ complex: 'alpha', input: cloud.kind, metric }),
    points: rows.length,
    scale,
    counts,
    alphaSimplices: { [Symbol.iterator]: inFileRows },
  };
}

async function ofImplicit(cloud: Cloud, options: Options): Promise<Omit<FileDiagrams, 'input'>> {
  const { complex, maxDim } = settle(z.object(topology), options);
  const { metric, threshold, cycles, threads, onProgress } = options;
  const [rows, matrix] = sampled(cloud, options);
  const settings = { complex, maxDim, metric, threshold, cycles, threads, input: cloud.kind };
  const workload = checkedWorkload(matrix, settings);
  const { seconds, bytes } = estimateCost(workload);
  if (seconds > LONG_SECONDS)
    note(onProgress, `This may take about ${duration(seconds)} and up to ${(bytes / 1e9).toFixed(1)} GB.`);
  const device = await deviceForDistances(options, cloud.kind === 'points' && !workload.isSparse ? matrix : undefined);
  const asked = { ...settings, simplices: options.simplices || options.out !== undefined };
  const found = device ? await persistenceOn(device, matrix, asked) : persistence(matrix, asked);
  const unit = found.metric === 'angular' ? 'radian' : 'diameter';
  return { ...found, ...renumbered(found, rows), complex, unit, points: rows.length, device: device?.name ?? 'cpu' };
}

function noteDiagonal({ kind, matrix }: Cloud, { onProgress }: Options): void {
  if (kind !== 'distances') return;
  const largest = maximum(range(matrix.rows).map((row) => Math.abs(matrix.data[row * matrix.rows + row])));
  if (largest > 0) note(onProgress, `The diagonal reaches ${rounded(largest)}, which is taken as rounding of 0.`);
}

export async function diagramsOfFile(path: string, options: Options): Promise<FileDiagrams> {
  const cloud = await readCloud(path, options, options.onProgress);
  if (cloud.kind === 'diagrams') return ofSaved(path, cloud, options);
  const found =
    options.explicit || options.weights ? await ofExplicit(cloud, options) : await ofImplicit(cloud, options);
  noteDiagonal(cloud, options);
  if (options.metric === 'angular' && found.metric === 'chord')
    note(
      options.onProgress,
      'Alpha needs Euclidean distances, so it takes chords. For Rips on the same, use --metric chord.',
    );
  const dimensions = cloud.kind === 'points' ? cloud.matrix.columns : null;
  return { input: cloud.kind, dimensions, threshold: options.threshold, ids: cloud.ids, ...found };
}

/** Lists are indexed by dimension. */
export interface FileHomologyResult extends FileDiagrams {
  measures: DiagramMeasures[];
  /** Betti numbers at each of the `diameters`, if any were asked for. */
  betti?: { diameters: number[]; counts: number[][] };
  /** The distances to the diagrams of `against`. */
  distances?: { bottleneck: DiagramDistance; wasserstein: DiagramDistance }[];
  vectors?: { diameters: number[]; byDimension: { betti: number[]; landscape: Matrix; image: Matrix }[] };
  /** The path of `out`. */
  file?: string;
}
