/** Measures one layer and runs its permutation tests. The null model is drawn separately. */

import { range } from '../core/arrays.js';
import { centred, type Matrix, rowOf, selectRows, squaredDistances, transpose } from '../core/matrix.js';
import { seededRandom } from '../core/random.js';
import { principalLayout } from '../reduce/layout.js';
import { REDUCERS } from '../reduce/reducers.js';
import { type Statistic, statisticOf } from '../stats/significance.js';
import type { Complex, Diagram } from '../topology/diagram.js';
import type { Merge } from '../topology/merges.js';
import type { Metric } from '../topology/metric.js';
import { homologyOf } from '../topology/persistence.js';
import { type ClassComparison, compareClasses } from './class-tests.js';
import {
  type CloudRecipe,
  cloudOf,
  clusterGap,
  clusterMerges,
  diagramsOf,
  normalisedMetric,
  unreducedCloud,
} from './cloud.js';
import { labellingsOf, permutedValues, type TextFacts } from './design.js';
import { layerLeads } from './loops/layer-leads.js';
import { describeRing, type LayerRing } from './loops/ring.js';
import { betweenClassShares, explainedShare, topCoordinates } from './measures/baselines.js';
import { LAYER_MEASURES, MEASURES, type MeasureInputs } from './measures/layer-measures.js';
import { type LayerProbe, probeLayer } from './probes.js';
import { type LayerRegression, regressLayer } from './regression.js';
import type { LayerAnalysis, Lead, Loop } from './results.js';
import type { AnalysisSettings } from './settings.js';

export interface LayerTask extends TextFacts {
  layer: string;
  states: Matrix;
  /** These are the states of the layer before, unless that is one point. */
  previous?: Matrix;
  recipe: CloudRecipe;
  settings: AnalysisSettings;
}

/** This is plain data, so that it can be saved as a piece. Its rows index the analysed texts. */
export interface LayerDescription extends Omit<LayerAnalysis, 'layer' | 'tests' | 'leads'> {
  /** These statistics are tested by permutation. */
  statistics: ClassComparison['statistics'];
  probe?: LayerProbe;
  regression?: LayerRegression;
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

/** The absolute correlation of the first principal component with the texts' lengths, and with shuffled ones. */
async function lengthCorrelation(
  offsets: Matrix,
  lengths: number[],
  groups: number[],
  { permutations, seed }: AnalysisSettings,
): Promise<Statistic> {
  const data = rowOf(transpose((await principalLayout(offsets)).positions), 0);
  const random = seededRandom(seed, 'lengths');
  const all = [lengths, ...range(permutations).map(() => permutedValues(lengths, groups, random))];
  return statisticOf(all.map((own) => Math.sqrt(explainedShare({ rows: data.length, columns: 1, data }, own))));
}

function plainDiagrams({ diagrams }: ClassComparison): LayerDescription['classDiagrams'] {
  const plain = ([components, loops]: Diagram[]): { deaths: number[]; loops: number[] } => ({
    deaths: [...components.filter((value, at) => at % 2 === 1 && value < Infinity)],
    loops: [...loops],
  });
  return diagrams.map(({ rips, alpha }) => ({ rips: plain(rips), ...(alpha && { alpha: plain(alpha) }) }));
}

export async function describeLayer(task: LayerTask): Promise<LayerDescription> {
  const { layer, states, previous, groups, lengths, design, shapeDesign, regression, cycle, recipe, settings } = task;
  const offsets = centred(states);
  const cloud = await cloudOf(states, recipe);
  const metric = normalisedMetric(cloud);
  const [rips, alpha] = [longestLoops(metric, 'rips'), longestLoops(metric, 'alpha')];
  const merges = clusterMerges(metric);
  const classes =
    shapeDesign && (await compareClasses(selectRows(states, shapeDesign.rows), shapeDesign, recipe, settings));
  const betweenClasses =
    design && statisticOf(betweenClassShares(selectRows(states, design.rows), labellingsOf(design, settings)));
  const length = lengths && (await lengthCorrelation(offsets, lengths, groups, settings));
  const statistics = { ...classes?.statistics, betweenClasses, length };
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
    probe: design && probeLayer({ states, design, settings }),
    regression: regression && regressLayer({ states, design: regression, settings }),
    leads,
    ring,
    classDiagrams: classes ? plainDiagrams(classes) : [],
  };
}
