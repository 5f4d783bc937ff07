/** The null of a leading loop: each view's reduced cloud, rotated in sample space. */
import type { Matrix } from '../../core/matrix.js';
import { reducePoints } from '../../reduce/reduce.js';
import type { Complex } from '../../topology/diagram.js';
import { type CloudRecipe, diagramsOf, inMetric, normalisedMetric } from '../cloud.js';
import { type Rotatable, rotatable, rotated, rotationOf } from '../null-model.js';
import type { Lead } from '../results.js';
import { type DrawnLeads, directionsCloud, isAhead, leadOf } from './lead.js';

export interface LeadModel {
  reduced: Rotatable;
  directions?: Rotatable;
  /** The full states are kept where the directions have a loop to defend. */
  states?: Rotatable;
}

export async function leadModelOf(states: Matrix, recipe: CloudRecipe, leads: readonly Lead[]): Promise<LeadModel> {
  const directions = await directionsCloud(states, recipe);
  return {
    reduced: rotatable((await reducePoints(states, recipe.reduction)).points),
    directions: directions && rotatable(directions),
    states: leads.some((lead) => lead.view === 'directions' && isAhead(lead)) ? rotatable(states) : undefined,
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
  const rotation = rotationOf(models[0].reduced.contrasts.columns + 1, seed, draw);
  const layers: DrawnLeads = [];
  for (const { reduced, directions, states } of models) {
    const views = [[inMetric(rotated(reduced, rotation), recipe)]];
    // Flat noise around the origin has a ring of directions, so the directions of rotated states must be beaten too.
    const ofNoise = states && (await directionsCloud(rotated(states, rotation), recipe));
    if (directions) views.push([rotated(directions, rotation), ...(ofNoise ? [ofNoise] : [])]);
    const metrics = views.map((clouds) => clouds.map(normalisedMetric));
    const leadsIn = (complex: Complex): number[] =>
      metrics.map((own) => Math.max(...own.map((metric) => leadOf(diagramsOf(metric, complex)[1], 'states').lead)));
    layers.push(Object.fromEntries(complexes.map((complex) => [complex, leadsIn(complex)])));
  }
  return layers;
}
