/** Finds a layer's leading loops in both views and both complexes, with the texts' angles on them. */
import type { Matrix } from '../../core/matrix.js';
import { circularCoordinates } from '../../topology/circular-coordinates.js';
import type { Complex, Diagram } from '../../topology/diagram.js';
import type { Metric } from '../../topology/metric.js';
import { type CloudRecipe, diagramsOf, normalisedMetric } from '../cloud.js';
import type { Lead } from '../results.js';
import { directionsCloud, isAhead, leadOf } from './lead.js';

/** `metric` and `loops` are those of the reduced states, which the caller has already. */
export async function layerLeads(
  states: Matrix,
  recipe: CloudRecipe,
  metric: Metric,
  loops: Record<Complex, Diagram>,
): Promise<Record<Complex, Lead[]>> {
  const cloud = await directionsCloud(states, recipe);
  const metrics = { states: metric, directions: cloud && normalisedMetric(cloud) };
  const leadsIn = (complex: Complex): Lead[] => [
    leadOf(loops[complex], 'states'),
    ...(metrics.directions ? [leadOf(diagramsOf(metrics.directions, complex)[1], 'directions')] : []),
  ];
  const withAngles = (lead: Lead): Lead =>
    isAhead(lead) ? { ...lead, angles: circularCoordinates(metrics[lead.view] as Metric, lead) } : lead;
  return { rips: leadsIn('rips').map(withAngles), alpha: leadsIn('alpha') };
}
