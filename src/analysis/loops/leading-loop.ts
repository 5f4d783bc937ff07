/** Tests whether up to three loops of a layer stand out, in any of its views, against those clouds rotated in sample space. */

import { maximum, range } from '../../core/arrays.js';
import { centred, columnMeans, type Matrix, selectRows } from '../../core/matrix.js';
import { seededRandom, shuffled } from '../../core/random.js';
import { COMPLEXES, type Complex } from '../../topology/diagram.js';
import { circularCoordinates } from '../../topology/measures/circular-coordinates.js';
import type { Metric } from '../../topology/metric.js';
import { type CloudRecipe, diagramsOf, inMetric, normalisedMetric } from '../cloud.js';
import type { Lead, LoopView } from '../details.js';
import { directionsCloud, LAYER_HOMOLOGY, type Layer, linkageOf, once } from '../layer.js';
import { type Rotatable, rotatable } from '../rotation.js';
import { type Findings, NOT_DRAWN, type NoiseDraw, type TestMethod } from '../test-method.js';
import { neighbourMeans, strongComponents } from './denoised.js';
import { type Bar, closedLoops, dropAfter, LEAD_RULES, leadScores, lengthOf, longestBars, placesOf } from './lead.js';

/** An open curve of fewer texts than this often closes by chance, so they get only one view, and a higher threshold. */
const AMPLE_TEXTS = 48;

/** Gives what the null rotates for each view that the layer has. Among equals, the earlier view is chosen. */
const sourcesOf = once(({ reduced, directions, recipe }: Layer): [LoopView, Matrix][] => {
  if (reduced.rows < AMPLE_TEXTS) return [['states', reduced]];
  const sources = { states: reduced, denoised: strongComponents(inMetric(reduced, recipe)), directions };
  return Object.entries(sources).flatMap(([view, points]) => (points ? [[view as LoopView, points]] : []));
});

function cloudIn(view: LoopView, source: Matrix, recipe: CloudRecipe): Matrix {
  return view === 'states' ? inMetric(source, recipe) : view === 'denoised' ? neighbourMeans(source) : source;
}

function metricIn(layer: Layer, view: LoopView): Metric {
  const [, source] = sourcesOf(layer).find(([own]) => own === view) as [LoopView, Matrix];
  return normalisedMetric(cloudIn(view, source, layer.recipe));
}

const viewsOf = once((layer: Layer): { view: LoopView; metric: Metric }[] =>
  sourcesOf(layer).map(([view]) => ({
    view,
    metric: view === 'states' ? linkageOf(layer).metric : metricIn(layer, view),
  })),
);

export interface Candidate {
  view: LoopView;
  bars: Bar[];
  /** These are for one loop and more, but only as far as the loops are closed. */
  scores: number[];
}

function countPast(scores: readonly number[], least: number): number {
  return scores.findLastIndex((score) => score >= least) + 1;
}

/** Chooses the view that has the most loops past their threshold, or if none has any, the view that comes nearest. */
function candidateOf(layer: Layer, complex: Complex): Candidate {
  const candidates = viewsOf(layer).map(({ view, metric }) => {
    const [, loops] = view === 'states' ? LAYER_HOMOLOGY[complex](layer).diagrams : diagramsOf(metric, complex);
    const [bars, rule] = [longestBars(loops), LEAD_RULES[complex][view]];
    const scores = leadScores(bars, rule).map((score) => score * Math.sqrt(Math.min(1, metric.size / AMPLE_TEXTS)));
    return { view, bars, scores: scores.slice(0, closedLoops(bars, metric, view)) };
  });
  const meritOf = ({ scores }: Candidate): number => countPast(scores, 1) || maximum([0, ...scores]);
  return candidates.reduce((best, own) => (meritOf(own) > meritOf(best) ? own : best));
}

function leadOf({ view, bars }: Candidate, count: number): Lead {
  const [first, second] = bars;
  const [ratio, drop] = [dropAfter(bars, 1), dropAfter(bars, count || 1)];
  return { view, ...first, lead: lengthOf(first) - lengthOf(second), ratio, count, drop };
}

export interface LeadModel {
  clouds: [LoopView, Rotatable][];
  /** The full states are kept where the directions have the loop that is tested. */
  states?: Rotatable;
}

/** Fewer points have longer loops by chance, so a null of this many errs on the safe side, and is quick. */
const NULL_POINTS = 100;
/** Points that are closer than this share of a loop's birth are one place to it. */
const NEAR = 1 / 4;

/** A dozen places have longer loops by chance than hundreds of points do, however many near copies each place has. */
function distinctPlaces(metric: Metric, birth: number): number[][] {
  const kept = placesOf(metric, NEAR * birth);
  return 2 * kept.length <= metric.size && kept.length < NULL_POINTS ? [kept] : [];
}

function leadModelOf(layer: Layer, { view: chosen, bars, scores }: Candidate): LeadModel {
  const { states, settings } = layer;
  const sample = shuffled(range(states.rows), seededRandom(settings.seed, 'null points')).slice(0, NULL_POINTS);
  const tested = countPast(scores, 1) > 0 && chosen;
  const clouds = sourcesOf(layer).flatMap(([view, source]) =>
    [sample, ...(view === tested ? distinctPlaces(metricIn(layer, view), bars[0].birth) : [])].map(
      (rows): [LoopView, Rotatable] => [view, rotatable(selectRows(source, rows))],
    ),
  );
  return { clouds, states: tested === 'directions' ? rotatable(states) : undefined };
}

/** An evenly filled shape has larger holes by chance than a Gaussian one. This bends each coordinate to about even, at its own variance. */
function evenlyFilled(points: Matrix): Matrix {
  const offsets = centred(points);
  const [means, spreads] = [columnMeans(points), columnMeans(offsets, 2).map(Math.sqrt)];
  const data = offsets.data.map((offset, at) => {
    const [centre, spread] = [means[at % points.columns], spreads[at % points.columns]];
    return centre + (1.77 * spread * Math.tanh((0.82 * offset) / spread) || 0);
  });
  return { ...points, data };
}

async function rotatedViews(
  { turned, recipe }: NoiseDraw,
  { clouds, states }: LeadModel,
): Promise<[LoopView, Matrix][]> {
  const views = clouds.map(([view, cloud]): [LoopView, Matrix] => [
    view,
    cloudIn(view, evenlyFilled(turned(cloud)), recipe),
  ]);
  // Flat noise around the origin has a ring of directions, so the directions of rotated states must be beaten too.
  const ofNoise = states && (await directionsCloud(turned(states), recipe));
  return ofNoise ? [...views, ['directions', ofNoise]] : views;
}

/** A draw counts as its best score in any view, which allows for the choice among them. */
export function leadingLoopTest<Own extends Complex>(
  complex: Own,
): TestMethod<`${Own}Lead` | `${Own}LeadRatio`, Candidate, LeadModel> {
  const measures = [`${complex}Lead`, `${complex}LeadRatio`] as const;
  return {
    over: 'texts',
    opens: true,
    yieldsTo: 'order',
    plan: complex === 'rips' ? 'draws' : 'alphaDraws',
    measures,
    controls: { finds: ['loop'], mayFind: ['shape'] },
    // Each complex has a candidate of its own, and so shares no model with the other.
    prepare: (layer, kept) => leadModelOf(layer, kept),
    observe(layer) {
      // A stated order is tested more keenly, and Alpha is slow on the tight clusters that its values make.
      if (complex === 'alpha' && layer.cycle && !layer.settings.allTests) return undefined;
      const kept = candidateOf(layer, complex);
      const observed = maximum([0, ...kept.scores]);
      return {
        statistics: [{ observed, drawn: [], isRival: observed < 1 }],
        measures: { [measures[0]]: observed, [measures[1]]: Math.max(1, dropAfter(kept.bars, 1)) },
        kept,
      };
    },
    async draw(noise, model) {
      const scores = (await rotatedViews(noise, model)).flatMap(([view, cloud]) =>
        leadScores(longestBars(diagramsOf(normalisedMetric(cloud), complex)[1]), LEAD_RULES[complex][view]),
      );
      return [maximum(scores)];
    },
    conclude([drawn], kept, { leads, loops }) {
      const { observed, limit, significant } = drawn;
      const test = observed < 1 ? { ...NOT_DRAWN, observed } : drawn;
      const count = countPast(kept.scores, significant ? Math.max(1, Math.min(observed, Number(limit))) : 1);
      return {
        test,
        details: {
          leads: { ...leads, [complex]: leadOf(kept, count) },
          loops: { ...loops, [complex]: test.significant ? count : 0 },
        },
      };
    },
  };
}

/** Gives angles to the complex that has more loops. They come from Rips's cocycles, so an Alpha loop needs a Rips partner. */
export function withAngles({ layer, found }: { layer: Layer; found: Findings }): Findings {
  const { leads = {}, loops = {} } = found;
  const complex = COMPLEXES.reduce((best, own) => ((loops[own] ?? 0) > (loops[best] ?? 0) ? own : best));
  const lead = leads[complex] as Lead;
  const metric = metricIn(layer, lead.view);
  const bars = longestBars(diagramsOf(metric, 'rips')[1]).slice(0, lead.count);
  if (!bars.some(({ birth, death }) => birth < lead.death && lead.birth < death)) return found;
  const [angles, ...more] = circularCoordinates(metric, bars);
  const moreAngles = more.length > 0 ? more : undefined;
  return { ...found, leads: { ...leads, [complex]: { ...lead, angles, moreAngles } } };
}
