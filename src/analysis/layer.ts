/** Measures one layer and runs its permutation tests. The probe and the null model are apart. */

import { centred, type Matrix, squaredDistances } from '../core/matrix.js';
import { REDUCERS } from '../reduce/reducers.js';
import type { Complex, Diagram } from '../topology/diagram.js';
import type { Merge } from '../topology/merges.js';
import type { Metric } from '../topology/metric.js';
import { homologyOf } from '../topology/persistence.js';
import type { ClassComparison } from './class-tests.js';
import { cloudOf, clusterGap, clusterMerges, diagramsOf, normalisedMetric, unreducedCloud } from './cloud.js';
import { type ShuffleTask, shuffledStatistics } from './draws/shuffles.js';
import { layerLeads } from './loops/layer-leads.js';
import { describeRing, type LayerRing } from './loops/ring.js';
import { topCoordinates } from './measures/baselines.js';
import { LAYER_MEASURES, MEASURES, type MeasureInputs } from './measures/layer-measures.js';
import type { LayerAnalysis, Lead, Loop } from './results.js';

export interface LayerTask extends ShuffleTask {
  layer: string;
  /** These are the states of the layer before, unless that is one point. */
  previous?: Matrix;
}

/** This is plain data, so that it can be saved as a piece. Its rows index the analysed texts. */
export interface LayerDescription extends Omit<LayerAnalysis, 'layer' | 'tests' | 'leads'> {
  /** These statistics are tested by permutation. */
  statistics: ClassComparison['statistics'];
  /** Each complex has a lead for each view. */
  leads: Record<Complex, Lead[]>;
  ring?: LayerRing;
  /** By class and complex: the finite deaths of H0, and the bars of H1. */
  classDiagrams: Partial<Record<Complex, { deaths: number[]; loops: number[] }>>[];
}

const LONGEST_BARS = 5;

function longestLoops(metric: Metric, complex: Complex): { diagrams: Diagram[]; loops: Loop[] } {
  const { diagrams, cycles } = homologyOf(metric, { complex, maxDim: 1, cycles: LONGEST_BARS });
  const loops = cycles.map(({ bar, rows }) => ({ birth: diagrams[1][2 * bar], death: diagrams[1][2 * bar + 1], rows }));
  return { diagrams, loops };
}

function notableMerges(merges: Merge[]): Merge[] {
  const gap = clusterGap(merges);
  const isNotable = ({ death, apart }: Merge, rank: number): boolean =>
    death > 0 && (rank < LONGEST_BARS || (gap > 0 && apart === gap));
  return merges.toReversed().filter(isNotable);
}

function plainDiagrams({ diagrams }: ClassComparison): LayerDescription['classDiagrams'] {
  const plain = ([components, loops]: Diagram[]): { deaths: number[]; loops: number[] } => ({
    deaths: [...components.filter((value, at) => at % 2 === 1 && value < Infinity)],
    loops: [...loops],
  });
  return diagrams.map(({ rips, alpha }) => ({ rips: plain(rips), ...(alpha && { alpha: plain(alpha) }) }));
}

export async function describeLayer(task: LayerTask): Promise<LayerDescription> {
  const { layer, states, previous, groups, cycle, recipe, settings } = task;
  const offsets = centred(states);
  const cloud = await cloudOf(states, recipe);
  const metric = normalisedMetric(cloud);
  const [rips, alpha] = [longestLoops(metric, 'rips'), longestLoops(metric, 'alpha')];
  const merges = clusterMerges(metric);
  const { statistics, classes } = await shuffledStatistics(task);
  const fullMetric = REDUCERS[recipe.reduction.method].keepsAll
    ? undefined
    : normalisedMetric(unreducedCloud(states, recipe));
  const leads = await layerLeads(states, recipe, metric, { rips: rips.diagrams[1], alpha: alpha.diagrams[1] });
  const ring =
    cycle &&
    (await describeRing({ states, members: cycle.members, groups, strata: task.strata, layer, seed: settings.seed }));
  const inputs: MeasureInputs = {
    ...task,
    offsets,
    squared: squaredDistances(states),
    cloud,
    previousCloud: previous && (await cloudOf(previous, recipe)),
    reduced: { rips: rips.diagrams, alpha: alpha.diagrams },
    unreduced: fullMetric && { rips: diagramsOf(fullMetric, 'rips'), alpha: diagramsOf(fullMetric, 'alpha') },
    merges,
    leads,
    ring,
    classSpreads: classes?.spreads,
    statistics,
  };
  const measures = MEASURES.map((name) => [name, LAYER_MEASURES[name].compute?.(inputs)]);
  return {
    measures: Object.fromEntries(measures.filter(([, value]) => value !== undefined)),
    loops: { rips: rips.loops, alpha: alpha.loops },
    merges: notableMerges(merges),
    topCoordinates: topCoordinates(offsets).coordinates,
    classSpreads: classes?.spreads ?? [],
    statistics,
    leads,
    ring,
    classDiagrams: classes ? plainDiagrams(classes) : [],
  };
}
