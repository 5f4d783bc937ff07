/** Describes one layer by its longest bars, and by the measures that no test owns. */

import { centred, type Matrix, squaredDistances } from '../core/matrix.js';
import { REDUCERS } from '../reduce/reducers.js';
import type { Complex, Homology } from '../topology/diagram.js';
import type { Merge } from '../topology/merges.js';
import { diagramsOf, inMetric, normalisedMetric, unreducedCloud } from './cloud.js';
import { plateauOf } from './clusters.js';
import { LAYER_HOMOLOGY, type Layer, LONGEST_BARS, linkageOf } from './layer.js';
import { topCoordinates } from './measures/baselines.js';
import { LAYER_MEASURES, type MeasureInputs, PLAIN_MEASURES, type PlainMeasure } from './measures/layer-measures.js';

export interface Loop {
  birth: number;
  death: number;
  /** The texts on its cycle, in order. */
  rows: number[];
}

export interface NotableMerge extends Omit<Merge, 'other'> {
  /** If it is the first to join two of the layer's clusters, they had all stayed apart for this long. Otherwise this is 0. */
  apart: number;
}

export interface LayerDescription {
  measures: Partial<Record<PlainMeasure, number>>;
  /** Only the longest loops are kept, longest first. */
  longestLoops: Record<Complex, Loop[]>;
  /** These merges end the longest H0 bars, or the gap between the clusters. */
  merges: NotableMerge[];
  /** The coordinates with the most variance, counted from 0. */
  topCoordinates: number[];
}

function longestLoops({ diagrams, cycles }: Homology): Loop[] {
  return cycles.map(({ bar, rows }) => ({ birth: diagrams[1][2 * bar], death: diagrams[1][2 * bar + 1], rows }));
}

function notableMerges(merges: Merge[]): NotableMerge[] {
  const { gap, end } = plateauOf(merges);
  return merges
    .map(({ death, rows, joins }, place) => ({ death, rows, joins, apart: place === end ? gap : 0 }))
    .reverse()
    .filter(({ death, apart }, rank) => death > 0 && (rank < LONGEST_BARS || apart > 0));
}

/** `previous` is the reduced layer before, unless that is one point. */
export function describeLayer(layer: Layer, previous?: Matrix): LayerDescription {
  const { states, reduced, recipe } = layer;
  const [offsets, rips, alpha] = [centred(states), LAYER_HOMOLOGY.rips(layer), LAYER_HOMOLOGY.alpha(layer)];
  const fullMetric = REDUCERS[recipe.reduction.method].keepsAll
    ? undefined
    : normalisedMetric(unreducedCloud(states, recipe));
  const inputs: MeasureInputs = {
    ...layer,
    offsets,
    squared: squaredDistances(states),
    cloud: inMetric(reduced, recipe),
    previousCloud: previous && inMetric(previous, recipe),
    diagrams: { rips: rips.diagrams, alpha: alpha.diagrams },
    unreduced: fullMetric && { rips: diagramsOf(fullMetric, 'rips'), alpha: diagramsOf(fullMetric, 'alpha') },
  };
  const measures = PLAIN_MEASURES.map((name) => [name, LAYER_MEASURES[name].compute?.(inputs)]);
  return {
    measures: Object.fromEntries(measures.filter(([, value]) => value !== undefined)),
    longestLoops: { rips: longestLoops(rips), alpha: longestLoops(alpha) },
    merges: notableMerges(linkageOf(layer).merges),
    topCoordinates: topCoordinates(offsets).coordinates,
  };
}
