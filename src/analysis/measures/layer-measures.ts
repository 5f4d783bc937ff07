/**
 * The table of layer measures. Each entry gives a field of the analysis's JSON, a column of its CSV (in this order), and
 * figures on the pages of `sweep` and `compare`. Terminal text imports only its types, since it loads heavy libraries.
 */
import type { Matrix } from '../../core/matrix.js';
import type { Statistic } from '../../stats/significance.js';
import { COMPLEX_NAMES, type Complex, type Diagram } from '../../topology/diagram.js';
import { bottleneck } from '../../topology/measures/bottleneck.js';
import type { Merge } from '../../topology/merges.js';
import { spreadRatio } from '../class-tests.js';
import { clusterGap, longestBar } from '../cloud.js';
import { distinctRows } from '../copies.js';
import { groupOfRows, type TextFacts } from '../design.js';
import { topologyDivergence } from '../similarity.js';
import { LEAD_TESTS, type TestName } from '../test-names.js';
import {
  effectiveRank,
  explainedShare,
  intrinsicDimension,
  neighbourAccuracy,
  TOP_COORDINATES,
  topCoordinates,
} from './baselines.js';

/** A measure may read any of these, which are computed once for each layer. */
export interface MeasureInputs extends TextFacts {
  /** The full states [texts, width], the same minus their mean, and their squared distances [texts, texts]. */
  states: Matrix;
  offsets: Matrix;
  squared: Matrix;
  /** The reduced states of this layer and of the one before. */
  cloud: Matrix;
  previousCloud?: Matrix;
  /** H0 and H1 in mean distances. `unreduced` is absent if the reducer keeps all coordinates. */
  reduced: Record<Complex, Diagram[]>;
  unreduced?: Record<Complex, Diagram[]>;
  merges: Merge[];
  leads: Record<Complex, { ratio: number }[]>;
  ring?: { order: Statistic; closure: Statistic; winding: number };
  classSpreads?: number[];
  statistics: Partial<Record<TestName, Statistic>>;
}

export interface LayerMeasure {
  /** Returns nothing where the texts cannot define the measure. A measure that needs all layers has no such function. */
  compute?(layer: MeasureInputs): number | undefined;
  /** `name` is that of the figure's files. A `free` axis need not start at 0. */
  figure?: { name: string; title: string; axis: string; scale?: 'free' | 'log' };
  /** The figures ring the layers that pass this test. */
  test?: TestName;
  /** The sweep's page places tested and class measures by hand, and draws every other figure under Geometry. */
  isClassMeasure?: boolean;
}

export const OVER_SCALE = 'Length / mean distance';

function reductionError(complex: Complex, dimension: number): LayerMeasure['compute'] {
  return ({ reduced, unreduced }) =>
    unreduced && bottleneck(unreduced[complex][dimension], reduced[complex][dimension]).distance;
}

function leadRatio(complex: Complex): LayerMeasure {
  return {
    compute: ({ leads }) => Math.max(1, ...leads[complex].map(({ ratio }) => ratio)),
    figure: {
      name: `${complex}-lead`,
      title: `Leading ${COMPLEX_NAMES[complex]} loop`,
      axis: 'Longest / next longest',
      scale: 'log',
    },
    test: LEAD_TESTS[complex],
  };
}

const TABLE = {
  probeAccuracy: {
    figure: { name: 'probe', title: 'Linear probe', axis: 'Cross-validated accuracy', scale: 'free' },
    test: 'probe',
  },
  neighbourAccuracy: {
    compute: ({ squared, design }) => design && neighbourAccuracy(squared, groupOfRows(design), design),
    figure: { name: 'neighbour', title: 'Nearest neighbour', axis: 'Accuracy', scale: 'free' },
    isClassMeasure: true,
  },
  betweenClassShare: {
    compute: ({ statistics }) => statistics.betweenClasses?.observed,
    figure: { name: 'between-classes', title: 'Variance between classes', axis: 'Share' },
    test: 'betweenClasses',
  },
  intrinsicDimension: {
    compute: ({ states, squared, groups }) => intrinsicDimension(squared, groups, distinctRows([states])),
    figure: { name: 'intrinsic-dimension', title: 'Intrinsic dimension', axis: 'TwoNN estimate' },
  },
  effectiveRank: {
    compute: ({ offsets }) => effectiveRank(offsets),
    figure: { name: 'effective-rank', title: 'Effective rank', axis: 'Directions' },
  },
  topCoordinatesShare: {
    compute: ({ offsets }) => topCoordinates(offsets).share,
    figure: { name: 'top-coordinates', title: `The top ${TOP_COORDINATES} coordinates`, axis: 'Share of variance' },
  },
  lengthCorrelation: {
    compute: ({ statistics }) => statistics.length?.observed,
    figure: { name: 'length', title: 'First component and text length', axis: 'Absolute correlation' },
    test: 'length',
  },
  lengthShare: {
    compute: ({ offsets, lengths }) => lengths && explainedShare(offsets, lengths.labels),
    figure: { name: 'length-share', title: 'Variance that length explains', axis: 'Share' },
    isClassMeasure: true,
  },
  ripsLongest: {
    compute: ({ reduced }) => longestBar(reduced.rips[1]),
    figure: { name: 'rips-loop', title: 'Longest Rips loop', axis: OVER_SCALE },
    test: 'ripsLoop',
  },
  alphaLongest: {
    compute: ({ reduced }) => longestBar(reduced.alpha[1]),
    figure: { name: 'alpha-loop', title: 'Longest Alpha loop', axis: OVER_SCALE },
    test: 'alphaLoop',
  },
  clusterGap: {
    compute: ({ merges }) => clusterGap(merges),
    figure: { name: 'cluster-gap', title: 'Gap between clusters', axis: OVER_SCALE },
    test: 'clusters',
  },
  spreadRatio: {
    compute: ({ classSpreads }) => classSpreads && spreadRatio(classSpreads),
    figure: { name: 'spread', title: 'Loosest over tightest class', axis: 'Ratio of mean distances', scale: 'free' },
    test: 'spread',
  },
  ckaWithPrevious: { figure: { name: 'cka-previous', title: 'Likeness to the layer before', axis: 'Linear CKA' } },
  divergenceFromPrevious: {
    compute: ({ previousCloud, cloud }) => previousCloud && topologyDivergence(previousCloud, cloud),
    figure: { name: 'divergence', title: 'Divergence from the layer before', axis: 'RTD, in mean distances' },
  },
  unreducedRipsLongest: { compute: ({ unreduced }) => unreduced && longestBar(unreduced.rips[1]) },
  unreducedAlphaLongest: { compute: ({ unreduced }) => unreduced && longestBar(unreduced.alpha[1]) },
  h0Bottleneck: { compute: reductionError('rips', 0) },
  ripsBottleneck: { compute: reductionError('rips', 1) },
  alphaBottleneck: { compute: reductionError('alpha', 1) },
  probeR2: {
    figure: { name: 'regression', title: 'Linear probe of the numbers', axis: 'Cross-validated R²', scale: 'free' },
    test: 'probe',
  },
  ripsLeadRatio: leadRatio('rips'),
  alphaLeadRatio: leadRatio('alpha'),
  orderliness: {
    compute: ({ ring }) => ring?.order.observed,
    figure: { name: 'order', title: 'Order: neighbours lie closer', axis: 'By this share of the mean distance' },
    test: 'order',
  },
  windingLifetime: {
    compute: ({ ring }) => ring?.winding,
    figure: { name: 'winding', title: 'Winding: a cycle goes once round', axis: 'Lifetime / mean distance' },
    test: 'ring',
  },
  closure: {
    compute: ({ ring }) => ring?.closure.observed,
    figure: { name: 'closure', title: 'Closure: the weakest link is short', axis: 'Far pairs minus that link' },
    test: 'ring',
  },
} satisfies Record<string, LayerMeasure>;

export type Measure = keyof typeof TABLE;
export const LAYER_MEASURES: Record<Measure, LayerMeasure> = TABLE;
export const MEASURES = Object.keys(TABLE) as Measure[];
