/** Tests the longest loop against the null: states with a layer's covariance and its texts' distances from the mean, and no other structure. */

import { range } from '../core/arrays.js';
import { addMultiple, centred, columnMeans, dot, type Matrix, rowOf, rowProducts, transpose } from '../core/matrix.js';
import { subspaceOf } from '../core/subspace.js';
import { REDUCERS } from '../reduce/reducers.js';
import type { Complex } from '../topology/diagram.js';
import type { Metric } from '../topology/metric.js';
import { type CloudRecipe, cloudOf, diagramsOf, inMetric, longestBar, normalisedMetric } from './cloud.js';
import { LAYER_HOMOLOGY, type Layer, once } from './layer.js';
import { dropAfter, longestBars } from './loops/lead.js';
import { type Rotatable, rotatable } from './rotation.js';
import type { NoiseDraw, TestMethod } from './test-method.js';

/** A loop is far ahead if it is this many times as long as the second. */
const FAR_AHEAD = 4;

export interface NullModel {
  states: Rotatable;
  norms: number[];
  reduced: Rotatable;
  /** `states` and `norms` are those of the reduced states, which a draw need not reduce again. */
  isReduced: boolean;
  /** With this, each text takes the drawn point of the text at this row. */
  copies?: number[];
}

export interface LoopModel extends NullModel {
  /** Whether one loop is far ahead of the others. The norms would rebuild a ring like that around the mean. */
  hasLead: boolean;
}

/** Whether the reduced cloud depends only on the distances between the states. */
function isRotationInvariant({ reduction, metric }: CloudRecipe): boolean {
  const { ignoresRotation, centres } = REDUCERS[reduction.method];
  // Chords are between directions from the origin, which the distances fix only if that is the mean.
  return ignoresRotation?.(reduction) === true && (centres || metric === 'euclidean');
}

/**
 * Restoring the norms takes variance from the leading directions: to first order, one with a share s of it loses a
 * fraction 2s. That shortens the null's loops, and flags too much noise, so each direction is first stretched by 1 + s.
 */
function stretchedByVariance(offsets: Matrix): Matrix {
  const [data, coordinates] = [offsets.data.slice(), transpose(offsets)];
  const { data: stretches } =
    offsets.rows > offsets.columns
      ? rowProducts(offsets, rowProducts(coordinates, coordinates))
      : rowProducts(rowProducts(offsets, offsets), coordinates);
  addMultiple(data, 1 / dot(offsets.data, offsets.data), stretches);
  return { ...offsets, data };
}

/** Up to this many coordinates, the reduced norms alone would rebuild a gap around the mean. */
const FEW_DIMS = 2;

type Modelled = Pick<Layer, 'states' | 'reduced' | 'recipe'>;

export function modelLayer({ states, reduced, recipe }: Modelled, isReduced = false): NullModel {
  const source = isReduced ? reduced : states;
  const offsets = centred(source);
  const stretched = stretchedByVariance(offsets);
  // Fewer coordinates make every draw cheaper.
  const narrow = !isReduced && isRotationInvariant(recipe) ? subspaceOf(stretched)?.coordinates : undefined;
  return {
    states: narrow ? rotatable(narrow) : { ...rotatable(stretched), mean: columnMeans(source) },
    norms: range(source.rows).map((row) => Math.sqrt(dot(rowOf(offsets, row), rowOf(offsets, row)))),
    reduced: rotatable(reduced),
    isReduced,
  };
}

/** Turning the texts keeps the leading directions, so after a reducer that seeks those, this starts from its result. */
export function quickModel(layer: Modelled): NullModel {
  const { recipe, reduced } = layer;
  const keepsItsBasis = isRotationInvariant(recipe) && REDUCERS[recipe.reduction.method].centres === true;
  return modelLayer(layer, keepsItsBasis && reduced.columns > FEW_DIMS);
}

function loopModel(layer: Layer): LoopModel {
  const [, loops] = LAYER_HOMOLOGY.rips(layer).diagrams;
  return { ...modelLayer(layer), hasLead: dropAfter(longestBars(loops), 1) >= FAR_AHEAD };
}

export async function withNorms(
  { turned, recipe }: NoiseDraw,
  { states, norms, isReduced, copies }: NullModel,
): Promise<Metric> {
  const points = turned(states, norms, copies);
  return normalisedMetric(isReduced ? inMetric(centred(points), recipe) : await cloudOf(points, recipe));
}

/** Both complexes take one cloud from a draw. */
const loopCloud = once(withNorms);

export const plainlyRotated = once(({ turned, recipe }: NoiseDraw, { reduced, copies }: NullModel) =>
  normalisedMetric(inMetric(turned(reduced, undefined, copies), recipe)),
);

export function longestLoopTest<Own extends Complex>(complex: Own): TestMethod<`${Own}Longest`, never, LoopModel> {
  const measure = `${complex}Longest` as const;
  return {
    over: 'texts',
    needs: 'allTests',
    plan: complex === 'rips' ? 'draws' : 'alphaDraws',
    measures: [measure],
    controls: { finds: ['loop'], mayFind: ['clusters', 'lattice', 'curve', 'shape'] },
    prepare: loopModel,
    observe(layer) {
      const observed = longestBar(LAYER_HOMOLOGY[complex](layer).diagrams[1]);
      return { statistics: [{ observed, drawn: [] }], measures: { [measure]: observed } };
    },
    async draw(noise, model) {
      const metric = model.hasLead ? plainlyRotated(noise, model) : await loopCloud(noise, model);
      return [longestBar(diagramsOf(metric, complex)[1])];
    },
  };
}
