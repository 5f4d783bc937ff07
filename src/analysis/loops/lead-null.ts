/** The null of a leading loop: each view's reduced cloud, rotated in sample space. */

import { range } from '../../core/arrays.js';
import { type Matrix, selectRows } from '../../core/matrix.js';
import { reducePoints } from '../../reduce/reduce.js';
import type { Complex } from '../../topology/diagram.js';
import { type CloudRecipe, diagramsOf, inMetric, normalisedMetric } from '../cloud.js';
import { type Rotatable, type Rotation, rotatable, rotated, rotationOf } from '../null-model.js';
import { isAhead, type Lead } from '../results.js';
import { type DrawnLeads, directionsCloud, leadOf } from './lead.js';
import { distancesOf } from './open-curves.js';
import { meanOfPairs } from './winding.js';

export interface LeadModel {
  /** Each view has its cloud. If a loop there is to be tested, it may have that cloud without near copies too. */
  views: Rotatable[][];
  /** The full states are kept where the directions have a loop to be tested. */
  states?: Rotatable;
}

/** Points that are closer than this share of a loop's birth are one place to it. */
const NEAR = 1 / 4;
/** A loop takes this many points. */
const FEWEST_PLACES = 4;

/** A dozen places have longer loops by chance than hundreds of points do, however many near copies each place has. */
function distinctPlaces(points: Matrix, cloud: Matrix, birth: number): Matrix[] {
  const distances = distancesOf(cloud);
  const { rows, data } = distances;
  const radius = NEAR * birth * meanOfPairs(distances);
  const kept: number[] = [];
  for (const row of range(rows)) if (kept.every((other) => data[row * rows + other] > radius)) kept.push(row);
  return kept.length >= FEWEST_PLACES && 2 * kept.length <= rows ? [selectRows(points, kept)] : [];
}

export async function leadModelOf(states: Matrix, recipe: CloudRecipe, leads: readonly Lead[]): Promise<LeadModel> {
  const [{ points }, directions] = [
    await reducePoints(states, recipe.reduction),
    await directionsCloud(states, recipe),
  ];
  const testedIn = (view: Lead['view']): Lead | undefined => leads.find((lead) => lead.view === view && isAhead(lead));
  const viewOf = (own: Matrix, cloud: Matrix, lead?: Lead): Rotatable[] =>
    [own, ...(lead ? distinctPlaces(own, cloud, lead.birth) : [])].map(rotatable);
  return {
    views: [
      viewOf(points, inMetric(points, recipe), testedIn('states')),
      ...(directions ? [viewOf(directions, directions, testedIn('directions'))] : []),
    ],
    states: testedIn('directions') && rotatable(states),
  };
}

export interface LeadTask {
  models: LeadModel[];
  complexes: Complex[];
  draw: number;
  recipe: CloudRecipe;
  seed: number;
}

export async function drawLeads({ models, complexes, draw, recipe, seed }: LeadTask): Promise<DrawnLeads> {
  const rotations = new Map<number, Rotation>();
  const turned = (cloud: Rotatable): Matrix => {
    const count = cloud.contrasts.columns + 1;
    if (!rotations.has(count)) rotations.set(count, rotationOf(count, seed, draw));
    return rotated(cloud, rotations.get(count) as Rotation);
  };
  const layers: DrawnLeads = [];
  for (const {
    views: [reduced, directions],
    states,
  } of models) {
    const views = [reduced.map((cloud) => inMetric(turned(cloud), recipe))];
    // Flat noise around the origin has a ring of directions, so the directions of rotated states must be beaten too.
    const ofNoise = states && (await directionsCloud(turned(states), recipe));
    if (directions) views.push([...directions.map(turned), ...(ofNoise ? [ofNoise] : [])]);
    const metrics = views.map((clouds) => clouds.map(normalisedMetric));
    const leadsIn = (complex: Complex): number[] =>
      metrics.map((own) => Math.max(...own.map((metric) => leadOf(diagramsOf(metric, complex)[1]).lead)));
    layers.push(Object.fromEntries(complexes.map((complex) => [complex, leadsIn(complex)])));
  }
  return layers;
}
