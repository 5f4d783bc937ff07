/** Turns a layer's states, or a draw of the null, into the reduced cloud whose topology is measured. */
import { range } from '../core/arrays.js';
import { addMultiple, centred, dot, type Matrix, rowOf, rowProducts, zeros } from '../core/matrix.js';
import { reducePoints } from '../reduce/reduce.js';
import { REDUCERS } from '../reduce/reducers.js';
import type { ReduceSettings } from '../reduce/settings.js';
import { unitRows } from '../topology/cloud/directions.js';
import type { Complex, Diagram } from '../topology/diagram.js';
import { barLengths } from '../topology/measures/summary.js';
import { type Metric, meanDistance, metricOfPoints } from '../topology/metric.js';
import { homologyOf } from '../topology/persistence.js';

export interface CloudRecipe {
  reduction: ReduceSettings;
  metric: 'euclidean' | 'chord';
}

export function inMetric(points: Matrix, { metric }: CloudRecipe): Matrix {
  return metric === 'chord' ? unitRows(points) : points;
}

export async function cloudOf(states: Matrix, recipe: CloudRecipe): Promise<Matrix> {
  return inMetric((await reducePoints(states, recipe.reduction)).points, recipe);
}

/**
 * A basis fits best the texts that lie farthest out, and so changes the shape of a tighter class. This fits it to the
 * texts' directions alone.
 */
export async function evenlyReduced(states: Matrix, recipe: CloudRecipe): Promise<Matrix> {
  if (!REDUCERS[recipe.reduction.method].centres) return cloudOf(states, recipe);
  const offsets = centred(states);
  const directions = zeros(offsets.rows, offsets.columns);
  for (const row of range(offsets.rows)) {
    const own = rowOf(offsets, row);
    addMultiple(rowOf(directions, row), 1 / (Math.sqrt(dot(own, own)) || 1), own);
  }
  const { basis } = await reducePoints(directions, recipe.reduction);
  return basis ? inMetric(rowProducts(offsets, basis), recipe) : offsets;
}

/** Gives the cloud without reduction. For chords, the states are centred first if the reducer would centre them. */
export function unreducedCloud(states: Matrix, { reduction: { method }, metric }: CloudRecipe): Matrix {
  if (metric === 'euclidean') return states;
  return unitRows(REDUCERS[method].centres ? centred(states) : states);
}

/** Divides distances by their mean, so that all diameters are in mean distances. */
export function normalised(metric: Metric): Metric {
  return { ...metric, unit: metric.unit / (meanDistance(metric) || 1) };
}

export function normalisedMetric(points: Matrix): Metric {
  return normalised(metricOfPoints(points));
}

export function diagramsOf(metric: Metric, complex: Complex): Diagram[] {
  return homologyOf(metric, { complex, maxDim: 1 }).diagrams;
}

export function longestBar(diagram: Diagram): number {
  return barLengths(diagram).longest;
}
