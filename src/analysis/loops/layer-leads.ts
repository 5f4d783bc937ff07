/** Finds a layer's leading loops in both views and both complexes, with the texts' angles on them. */

import type { Matrix } from '../../core/matrix.js';
import type { Complex, Diagram } from '../../topology/diagram.js';
import { circularCoordinates } from '../../topology/measures/circular-coordinates.js';
import type { Metric } from '../../topology/metric.js';
import { type CloudRecipe, diagramsOf, normalisedMetric } from '../cloud.js';
import { isAhead, type Lead } from '../results.js';
import { LEADING_RATIO } from '../test-names.js';
import { closingGap, directionsCloud, leadOf } from './lead.js';

function leadIn(view: Lead['view'], complex: Complex, metric: Metric, loops: Diagram): Lead {
  const lead: Lead = { view, ...leadOf(loops) };
  if (lead.ratio >= LEADING_RATIO) lead.gap = closingGap(metric, lead.birth);
  if (complex === 'rips' && isAhead(lead)) lead.angles = circularCoordinates(metric, lead);
  return lead;
}

/** `metric` and `loops` are those of the reduced states, which the caller has already. */
export async function layerLeads(
  states: Matrix,
  recipe: CloudRecipe,
  metric: Metric,
  loops: Record<Complex, Diagram>,
): Promise<Record<Complex, Lead[]>> {
  const cloud = await directionsCloud(states, recipe);
  const directions = cloud && normalisedMetric(cloud);
  const leadsIn = (complex: Complex): Lead[] => [
    leadIn('states', complex, metric, loops[complex]),
    ...(directions ? [leadIn('directions', complex, directions, diagramsOf(directions, complex)[1])] : []),
  ];
  return { rips: leadsIn('rips'), alpha: leadsIn('alpha') };
}
