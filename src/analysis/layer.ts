/** One layer as the tests and measures see it, with the work that several of them share. */

import { centred, columnMeans, type Matrix, matrixFromRows, rowOf, selectRows } from '../core/matrix.js';
import { isOnePoint, reducePoints } from '../reduce/reduce.js';
import { unitRows } from '../topology/cloud/directions.js';
import type { Complex } from '../topology/diagram.js';
import { mergesOf } from '../topology/merges.js';
import { homologyOf } from '../topology/persistence.js';
import { type CloudRecipe, inMetric, normalisedMetric } from './cloud.js';
import type { TextFacts } from './design.js';
import type { AnalysisSettings } from './settings.js';

export interface Reductions {
  reduced: Matrix;
  /** The reduced directions of the states from the origin, if they have any. */
  directions?: Matrix;
}

export interface Layer extends TextFacts, Reductions {
  name: string;
  /** The full states [texts, width]. */
  states: Matrix;
  recipe: CloudRecipe;
  settings: AnalysisSettings;
}

export const LONGEST_BARS = 5;

/** Keeps a function's result for as long as its first argument lives, which is one piece of work. */
export function once<Key extends object, Rest extends unknown[], Value>(
  compute: (key: Key, ...rest: Rest) => Value,
): (key: Key, ...rest: Rest) => Value {
  const known = new WeakMap<Key, Value>();
  return (key, ...rest) => {
    if (!known.has(key)) known.set(key, compute(key, ...rest));
    return known.get(key) as Value;
  };
}

/** Scaling centred states would bend an open curve into a horseshoe, so rows are scaled first, and standardised states have no directions. */
export async function directionsCloud(states: Matrix, { reduction }: CloudRecipe): Promise<Matrix | undefined> {
  if (reduction.standardize) return undefined;
  for (let row = 0; row < states.rows; row++) if (rowOf(states, row).every((value) => value === 0)) return undefined;
  const directions = unitRows(states);
  return isOnePoint(directions) ? undefined : (await reducePoints(directions, reduction)).points;
}

export async function reductionsOf({ states, recipe }: Pick<Layer, 'states' | 'recipe'>): Promise<Reductions> {
  return {
    reduced: (await reducePoints(states, recipe.reduction)).points,
    directions: await directionsCloud(states, recipe),
  };
}

/** The reduced cloud's metric and single-linkage merges, in mean distances. */
export const linkageOf = once(({ reduced, recipe }: Layer) => {
  const metric = normalisedMetric(inMetric(reduced, recipe));
  return { metric, merges: mergesOf(metric) };
});

const homologyBy = (complex: Complex) =>
  once((layer: Layer) => homologyOf(linkageOf(layer).metric, { complex, maxDim: 1, cycles: LONGEST_BARS }));
export const LAYER_HOMOLOGY = { rips: homologyBy('rips'), alpha: homologyBy('alpha') };

export function centroidsOf(states: Matrix, members: readonly number[][]): Matrix {
  return matrixFromRows(members.map((rows) => columnMeans(selectRows(states, rows))));
}

/** Gives the centroids of the layer's numbers about their mean, [values, width], unless they coincide. */
export const numberCentroids = once(({ numbers, states }: Layer): Matrix | undefined => {
  const points = numbers && centroidsOf(states, numbers.members);
  return points && !isOnePoint(points) ? centred(points) : undefined;
});
