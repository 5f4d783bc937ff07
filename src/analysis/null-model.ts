/** The null: states with a layer's covariance and its texts' distances from the mean, and no other structure. */

import { range, sum } from '../core/arrays.js';
import { orthonormalise } from '../core/factors.js';
import {
  addMultiple,
  centred,
  columnMeans,
  dot,
  type Matrix,
  rowOf,
  rowProducts,
  transpose,
  zeros,
} from '../core/matrix.js';
import { sharedArray } from '../core/parallel.js';
import { seededRandom, shuffled } from '../core/random.js';
import { subspaceOf } from '../core/subspace.js';
import { gaussianMatrix } from '../reduce/linear-algebra.js';
import { reducePoints } from '../reduce/reduce.js';
import { REDUCERS } from '../reduce/reducers.js';
import type { Complex } from '../topology/diagram.js';
import type { Metric } from '../topology/metric.js';
import {
  type CloudRecipe,
  cloudOf,
  clusterGap,
  clusterMerges,
  diagramsOf,
  inMetric,
  longestBar,
  normalisedMetric,
} from './cloud.js';
import type { Statistics } from './draws/families.js';
import { leadOf } from './loops/lead.js';
import { LAYER_MEASURES, MEASURES, type Measure } from './measures/layer-measures.js';
import type { Measures } from './results.js';
import { LEADING_RATIO, NULL_TESTS, type NullTest } from './test-names.js';

export interface Rotatable {
  /** [coordinates, texts − 1]: each coordinate's centred values, in an orthonormal basis of the centred vectors. */
  contrasts: Matrix;
  mean: Float64Array;
}

export interface NullModel {
  states: Rotatable;
  norms: number[];
  reduced: Rotatable;
  /** Whether one loop is far ahead of the others. The norms would rebuild a ring like that around the mean. */
  hasLead: boolean;
}

/** One draw's randomness, which all layers share. */
export interface Rotation {
  /** [texts, texts − 1]: a uniformly random orthonormal basis of the centred vectors, in its columns. */
  frame: Matrix;
  /** Row i gets the norm of text `order[i]`. */
  order: number[];
}

/** Whether the reduced cloud depends only on the distances between the states. */
function isRotationInvariant({ reduction, metric }: CloudRecipe): boolean {
  const { ignoresRotation, centres } = REDUCERS[reduction.method];
  // Chords are between directions from the origin, which the distances fix only if that is the mean.
  return ignoresRotation?.(reduction) === true && (centres || metric === 'euclidean');
}

/** Helmert's basis: each row against the mean of those before it. */
function contrastsOf(points: Matrix): Matrix {
  const contrasts = zeros(points.rows - 1, points.columns);
  const total = new Float64Array(points.columns);
  for (let count = 1; count < points.rows; count++) {
    addMultiple(total, 1, rowOf(points, count - 1));
    const weight = 1 / Math.sqrt(count * (count + 1));
    addMultiple(rowOf(contrasts, count - 1), weight, total);
    addMultiple(rowOf(contrasts, count - 1), -count * weight, rowOf(points, count));
  }
  return transpose(contrasts);
}

/** The contrasts are put in shared memory, so that threads need no copies. */
export function rotatable(points: Matrix): Rotatable {
  const contrasts = contrastsOf(points);
  const data = sharedArray(Float64Array, contrasts.data.length);
  data.set(contrasts.data);
  return { contrasts: { ...contrasts, data }, mean: columnMeans(points) };
}

/**
 * Restoring the norms takes variance from the leading directions: to first order, one with a share s of it loses a
 * fraction 2s. That shortens the null's loops, and flags too much noise, so each direction is first stretched by 1 + s.
 */
function stretchedByVariance(offsets: Matrix): Matrix {
  const data = offsets.data.slice();
  const { data: stretches } = rowProducts(rowProducts(offsets, offsets), transpose(offsets));
  addMultiple(data, 1 / dot(offsets.data, offsets.data), stretches);
  return { ...offsets, data };
}

export async function modelLayer({ states, recipe }: { states: Matrix; recipe: CloudRecipe }): Promise<NullModel> {
  const offsets = centred(states);
  const stretched = stretchedByVariance(offsets);
  // Fewer coordinates make every draw cheaper.
  const narrow = isRotationInvariant(recipe) ? subspaceOf(stretched)?.coordinates : undefined;
  const { points } = await reducePoints(states, recipe.reduction);
  return {
    states: narrow ? rotatable(narrow) : { ...rotatable(stretched), mean: columnMeans(states) },
    norms: range(states.rows).map((row) => Math.sqrt(dot(rowOf(offsets, row), rowOf(offsets, row)))),
    reduced: rotatable(points),
    hasLead: leadOf(diagramsOf(normalisedMetric(inMetric(points, recipe)), 'rips')[1]).ratio >= LEADING_RATIO,
  };
}

export function rotationOf(texts: number, seed: number, draw: number): Rotation {
  const random = seededRandom(seed, `null ${draw}`);
  const vectors = gaussianMatrix(texts - 1, texts, random);
  for (let row = 0; row < vectors.rows; row++) {
    const vector = rowOf(vectors, row);
    const centre = sum(vector) / texts;
    vector.set(vector.map((value) => value - centre));
  }
  return { frame: transpose(orthonormalise(vectors)), order: shuffled(range(texts), random) };
}

/** With `norms`, the rows are stretched to those, in the rotation's order. */
export function rotated({ contrasts, mean }: Rotatable, { frame, order }: Rotation, norms?: number[]): Matrix {
  const points = rowProducts(frame, contrasts);
  for (let row = 0; row < points.rows; row++) {
    const point = rowOf(points, row);
    const stretch = norms ? norms[order[row]] / Math.sqrt(dot(point, point)) : 1;
    for (let column = 0; column < point.length; column++) point[column] = mean[column] + stretch * point[column];
  }
  return points;
}

export interface DrawTask {
  /** Each layer has its own model. */
  models: NullModel[];
  draw: number;
  recipe: CloudRecipe;
  seed: number;
  tests: readonly NullTest[];
}

/** These are what the null's draws are compared with. */
export function nullStatistics(measures: Measures): Statistics {
  const observedFor = (name: NullTest): number =>
    measures[MEASURES.find((own) => LAYER_MEASURES[own].test === name) as Measure] ?? 0;
  return Object.fromEntries(NULL_TESTS.map((name) => [name, { observed: observedFor(name), drawn: [] }]));
}

/** One layer's statistics in one draw. A test that was not asked for is absent. */
export type DrawnStatistics = Partial<Record<NullTest, number>>;

/**
 * Noise with even norms has longer gaps than Gaussian noise, which is why norms are restored. But they would also
 * rebuild two far clusters. Past this length, only the plainly rotated cloud counts.
 */
const GAP_CAP = 0.2;

export async function drawNull({ models, draw, recipe, seed, tests }: DrawTask): Promise<DrawnStatistics[]> {
  const rotation = rotationOf(models[0].norms.length, seed, draw);
  const layers: DrawnStatistics[] = [];
  for (const { states, norms, reduced, hasLead } of models) {
    const withNorms = normalisedMetric(await cloudOf(rotated(states, rotation, norms), recipe));
    const plain = (): Metric => normalisedMetric(inMetric(rotated(reduced, rotation), recipe));
    const loopOf = (complex: Complex): number => longestBar(diagramsOf(hasLead ? plain() : withNorms, complex)[1]);
    const gapOf = (metric: Metric): number => clusterGap(clusterMerges(metric));
    const capped = (gap: number): number => (gap <= GAP_CAP ? gap : Math.max(GAP_CAP, gapOf(plain())));
    const measures = {
      ripsLoop: () => loopOf('rips'),
      alphaLoop: () => loopOf('alpha'),
      clusters: () => capped(gapOf(withNorms)),
    };
    layers.push(Object.fromEntries(tests.map((name) => [name, measures[name]()])));
  }
  return layers;
}
