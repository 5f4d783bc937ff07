/** Tests whether a layer's longest loop stands out, in either view, against that view's cloud rotated in sample space. */

import { maximum, range } from '../../core/arrays.js';
import { type Matrix, selectRows } from '../../core/matrix.js';
import type { Complex, Diagram } from '../../topology/diagram.js';
import { circularCoordinates } from '../../topology/measures/circular-coordinates.js';
import type { Metric } from '../../topology/metric.js';
import { diagramsOf, inMetric, normalisedMetric } from '../cloud.js';
import { isAhead, type Lead } from '../details.js';
import { directionsCloud, type Layer, once, topologyOf } from '../layer.js';
import { LEADING_RATIO } from '../limits.js';
import { type Rotatable, rotatable } from '../rotation.js';
import { NOT_DRAWN, type NoiseDraw, type TestMethod } from '../test-method.js';
import { closingGap, leadOf } from './lead.js';
import { distancesOf } from './open-curves.js';
import { meanOfPairs } from './winding.js';

/** Each complex has a lead for each view. */
type Leads = Record<Complex, Lead[]>;

export interface LeadModel {
  /** Each view has its cloud. If a loop there is to be tested, it may have that cloud without near copies too. */
  views: Rotatable[][];
  /** The full states are kept where the directions have a loop to be tested. */
  states?: Rotatable;
}

function leadIn(view: Lead['view'], complex: Complex, metric: Metric, loops: Diagram): Lead {
  const lead: Lead = { view, ...leadOf(loops) };
  if (lead.ratio >= LEADING_RATIO) lead.gap = closingGap(metric, lead.birth);
  if (complex === 'rips' && isAhead(lead)) lead.angles = circularCoordinates(metric, lead);
  return lead;
}

const leadsOf = once((layer: Layer): Leads => {
  const [topology, directions] = [topologyOf(layer), layer.directions && normalisedMetric(layer.directions)];
  const leadsIn = (complex: Complex): Lead[] => [
    leadIn('states', complex, topology.metric, topology[complex].diagrams[1]),
    ...(directions ? [leadIn('directions', complex, directions, diagramsOf(directions, complex)[1])] : []),
  ];
  return { rips: leadsIn('rips'), alpha: leadsIn('alpha') };
});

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

function leadModelOf({ states, reduced, directions, recipe }: Layer, { rips, alpha }: Leads): LeadModel {
  const testedIn = (view: Lead['view']): Lead | undefined =>
    [...rips, ...alpha].find((lead) => lead.view === view && isAhead(lead));
  const viewOf = (own: Matrix, cloud: Matrix, lead?: Lead): Rotatable[] =>
    [own, ...(lead ? distinctPlaces(own, cloud, lead.birth) : [])].map(rotatable);
  return {
    views: [
      viewOf(reduced, inMetric(reduced, recipe), testedIn('states')),
      ...(directions ? [viewOf(directions, directions, testedIn('directions'))] : []),
    ],
    states: testedIn('directions') && rotatable(states),
  };
}

const rotatedViews = once(async ({ turned, recipe }: NoiseDraw, model: LeadModel): Promise<Metric[][]> => {
  const [reduced, directions] = model.views;
  const views = [reduced.map((cloud) => inMetric(turned(cloud), recipe))];
  // Flat noise around the origin has a ring of directions, so the directions of rotated states must be beaten too.
  const ofNoise = model.states && (await directionsCloud(turned(model.states), recipe));
  if (directions) views.push([...directions.map((cloud) => turned(cloud)), ...(ofNoise ? [ofNoise] : [])]);
  return views.map((clouds) => clouds.map(normalisedMetric));
});

/** A layer gets the test of its better view. Only a significant loop keeps its angles. */
export function leadingLoopTest<Own extends Complex>(complex: Own): TestMethod<`${Own}LeadRatio`, Leads, LeadModel> {
  const measure = `${complex}LeadRatio` as const;
  return {
    over: 'texts',
    opens: true,
    plan: complex === 'rips' ? 'draws' : 'alphaDraws',
    measures: [measure],
    controls: { finds: ['loop'], mayFind: ['shape'] },
    prepare: leadModelOf,
    observe(layer) {
      const kept = leadsOf(layer);
      return {
        statistics: kept[complex].map((lead) => ({ observed: lead.lead, drawn: [], isRival: !isAhead(lead) })),
        measures: { [measure]: maximum([1, ...kept[complex].map(({ ratio }) => ratio)]) },
        kept,
      };
    },
    draw: async (noise, model) =>
      (await rotatedViews(noise, model)).map((metrics) =>
        maximum(metrics.map((metric) => leadOf(diagramsOf(metric, complex)[1]).lead)),
      ),
    conclude(tests, { [complex]: views }, { leads }) {
      const outcomes = views.map((lead, view) => {
        const test = tests[view];
        if (!isAhead(lead)) return { lead, test: { ...NOT_DRAWN, observed: lead.lead } };
        return { lead, test: { ...test, p: Math.min(1, views.length * test.p, test.correctedP) } };
      });
      const [{ lead, test }] = outcomes.sort(
        (a, b) =>
          a.test.correctedP - b.test.correctedP ||
          Number(isAhead(b.lead)) - Number(isAhead(a.lead)) ||
          b.lead.ratio - a.lead.ratio,
      );
      return {
        test,
        measures: { [measure]: Math.max(1, lead.ratio) },
        details: { leads: { ...leads, [complex]: { ...lead, angles: test.significant ? lead.angles : undefined } } },
      };
    },
  };
}
