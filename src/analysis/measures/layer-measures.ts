/**
 * The table of the measures that no test owns. Each entry gives a field of the analysis's JSON, a column of its CSV, and
 * figures on the pages of `sweep` and `compare`.
 */
import type { Matrix } from '../../core/matrix.js';
import type { Complex, Diagram } from '../../topology/diagram.js';
import { bottleneck } from '../../topology/measures/bottleneck.js';
import { longestBar } from '../cloud.js';
import { distinctRows } from '../copies.js';
import { groupOfRows } from '../design.js';
import type { Layer } from '../layer.js';
import { topologyDivergence } from '../similarity.js';
import {
  effectiveRank,
  explainedShare,
  intrinsicDimension,
  neighbourAccuracy,
  TOP_COORDINATES,
  topCoordinates,
} from './baselines.js';

/** A measure may read any of these, which are computed once for each layer. */
export interface MeasureInputs extends Layer {
  /** The full states minus their mean, and their squared distances [texts, texts]. */
  offsets: Matrix;
  squared: Matrix;
  /** The reduced states of this layer and of the one before. */
  cloud: Matrix;
  previousCloud?: Matrix;
  /** H0 and H1 in mean distances. `unreduced` is absent if the reducer keeps all coordinates. */
  diagrams: Record<Complex, Diagram[]>;
  unreduced?: Record<Complex, Diagram[]>;
}

/** `name` is that of the figure's files. A `free` axis need not start at 0. */
export interface MeasureFigure {
  name: string;
  title: string;
  axis: string;
  scale?: 'free' | 'log';
}

export interface LayerMeasure {
  /** Returns nothing where the texts cannot define the measure. A measure that needs all layers has no such function. */
  compute?(layer: MeasureInputs): number | undefined;
  figure?: MeasureFigure;
  /** The sweep's page draws such a measure beside the probe, and any other under Geometry. */
  isClassMeasure?: boolean;
}

export const OVER_SCALE = 'Length / mean distance';

function reductionError(complex: Complex, dimension: number): LayerMeasure['compute'] {
  return ({ diagrams, unreduced }) =>
    unreduced && bottleneck(unreduced[complex][dimension], diagrams[complex][dimension]).distance;
}

const TABLE = {
  neighbourAccuracy: {
    compute: ({ squared, design }) => design && neighbourAccuracy(squared, groupOfRows(design), design),
    figure: { name: 'neighbour', title: 'Nearest neighbour', axis: 'Accuracy', scale: 'free' },
    isClassMeasure: true,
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
  lengthShare: {
    compute: ({ offsets, lengths }) => lengths && explainedShare(offsets, lengths.labels),
    figure: { name: 'length-share', title: 'Variance that length explains', axis: 'Share' },
    isClassMeasure: true,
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
} satisfies Record<string, LayerMeasure>;

export type PlainMeasure = keyof typeof TABLE;
export const LAYER_MEASURES: Record<PlainMeasure, LayerMeasure> = TABLE;
export const PLAIN_MEASURES = Object.keys(TABLE) as PlainMeasure[];
