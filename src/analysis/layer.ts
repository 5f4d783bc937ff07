/** All that is measured of one layer, but for the draws of the null. */

import { range } from '../core/arrays.js';
import { centred, type Matrix, rowOf, selectRows, squaredDistances, transpose } from '../core/matrix.js';
import { seededRandom } from '../core/random.js';
import { principalLayout } from '../reduce/layout.js';
import { REDUCERS } from '../reduce/reducers.js';
import { type Statistic, statisticOf } from '../stats/significance.js';
import type { Complex, Diagram } from '../topology/diagram.js';
import { bottleneck } from '../topology/measures/bottleneck.js';
import type { Merge } from '../topology/merges.js';
import type { Metric } from '../topology/metric.js';
import { homologyOf } from '../topology/persistence.js';
import {
  betweenClassShares,
  effectiveRank,
  explainedShare,
  intrinsicDimension,
  neighbourAccuracy,
  topCoordinates,
} from './baselines.js';
import { type ClassComparison, compareClasses, spreadRatio } from './class-tests.js';
import {
  type CloudRecipe,
  cloudOf,
  clusterGap,
  clusterMerges,
  diagramsOf,
  longestBar,
  normalisedMetric,
  unreducedCloud,
} from './cloud.js';
import { distinctRows } from './copies.js';
import { type Design, labellingsOf, permutedValues } from './design.js';
import { type LayerProbe, probeLayer } from './probes.js';
import type { LayerAnalysis, Loop, Measures } from './results.js';
import type { AnalysisSettings } from './settings.js';
import { topologyDivergence } from './similarity.js';

export interface TextFacts {
  /** Texts with one number are of one group, or duplicates. */
  groups: number[];
  /** Absent if they are unknown or all the same. */
  lengths?: number[];
  design?: Design;
  /** Of the classes that are large enough for the tests of spread and shape. */
  shapeDesign?: Design;
}

export interface LayerTask extends TextFacts {
  states: Matrix;
  /** Those of the layer before, unless that is one point. */
  previous?: Matrix;
  recipe: CloudRecipe;
  settings: AnalysisSettings;
}

/** Plain data, so that it can be saved as a piece. Its rows count among the analysed texts. */
export interface LayerDescription extends Omit<LayerAnalysis, 'layer' | 'tests'> {
  /** Those that are tested by shuffling. */
  statistics: ClassComparison['statistics'];
  probe?: LayerProbe;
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

/** What the reduction did to the diagrams. */
function reductionMeasures(unreduced: Matrix, reduced: Record<Complex, Diagram[]>): Measures {
  const metric = normalisedMetric(unreduced);
  const [rips, alpha] = [diagramsOf(metric, 'rips'), diagramsOf(metric, 'alpha')];
  return {
    unreducedRipsLongest: longestBar(rips[1]),
    unreducedAlphaLongest: longestBar(alpha[1]),
    h0Bottleneck: bottleneck(rips[0], reduced.rips[0]).distance,
    ripsBottleneck: bottleneck(rips[1], reduced.rips[1]).distance,
    alphaBottleneck: bottleneck(alpha[1], reduced.alpha[1]).distance,
  };
}

function plainDiagrams({ diagrams }: ClassComparison): LayerDescription['classDiagrams'] {
  const plain = ([components, loops]: Diagram[]): { deaths: number[]; loops: number[] } => ({
    deaths: [...components.filter((value, at) => at % 2 === 1 && value < Infinity)],
    loops: [...loops],
  });
  return diagrams.map(({ rips, alpha }) => ({ rips: plain(rips), ...(alpha && { alpha: plain(alpha) }) }));
}

export async function describeLayer(task: LayerTask): Promise<LayerDescription> {
  const { states, previous, groups, lengths, design, shapeDesign, recipe, settings } = task;
  const [offsets, squared] = [centred(states), squaredDistances(states)];
  const cloud = await cloudOf(states, recipe);
  const metric = normalisedMetric(cloud);
  const [rips, alpha] = [longestLoops(metric, 'rips'), longestLoops(metric, 'alpha')];
  const merges = clusterMerges(metric);
  const top = topCoordinates(offsets);
  const classes =
    shapeDesign && (await compareClasses(selectRows(states, shapeDesign.rows), shapeDesign, recipe, settings));
  const betweenClasses =
    design && statisticOf(betweenClassShares(selectRows(states, design.rows), labellingsOf(design, settings)));
  const length = lengths && (await lengthCorrelation(offsets, lengths, groups, settings));
  return {
    measures: {
      neighbourAccuracy: design && neighbourAccuracy(squared, groups, design),
      betweenClassShare: betweenClasses?.observed,
      intrinsicDimension: intrinsicDimension(squared, groups, distinctRows([states])),
      effectiveRank: effectiveRank(offsets),
      topCoordinatesShare: top.share,
      lengthCorrelation: length?.observed,
      lengthShare: lengths && explainedShare(offsets, lengths),
      ripsLongest: longestBar(rips.diagrams[1]),
      alphaLongest: longestBar(alpha.diagrams[1]),
      clusterGap: clusterGap(merges),
      spreadRatio: classes && spreadRatio(classes.spreads),
      divergenceFromPrevious: previous && topologyDivergence(await cloudOf(previous, recipe), cloud),
      ...(!REDUCERS[recipe.reduction.method].keepsAll &&
        reductionMeasures(unreducedCloud(states, recipe), { rips: rips.diagrams, alpha: alpha.diagrams })),
    },
    loops: { rips: rips.loops, alpha: alpha.loops },
    merges: notableMerges(merges),
    topCoordinates: top.coordinates,
    classSpreads: classes?.spreads ?? [],
    statistics: { ...classes?.statistics, betweenClasses, length },
    probe: design && probeLayer({ states, design, settings }),
    classDiagrams: classes ? plainDiagrams(classes) : [],
  };
}
