/** What the tests find in a layer, beside their measures and verdicts. Lengths are in mean distances. */

import type { Estimate, Units } from '../stats/intervals.js';
import type { Test } from '../stats/significance.js';
import type { Complex } from '../topology/diagram.js';

export type LoopView = 'states' | 'denoised' | 'directions';

/** A layer's longest loops against the rest, in the view that shows them best. */
export interface Lead {
  view: LoopView;
  /** These are of the longest loop. */
  birth: number;
  death: number;
  /** The difference and the ratio of its length and the second's. */
  lead: number;
  ratio: number;
  /** How many loops are far enough ahead to be tested, or if the test passes, how many stand out. 0.2.0 knew of only one. */
  count?: number;
  /** The length of the last of those over that of the next. */
  drop?: number;
  /** On a significant loop, each analysed text has an angle in radians. A second and a third loop have `moreAngles`. */
  angles?: number[];
  moreAngles?: number[][];
}

/** Only one complex has angles. */
export function leadWithAngles({ leads }: LayerDetails): Lead | undefined {
  return Object.values(leads ?? {}).find(({ angles }) => angles);
}

/** Gives the angles on each loop that stands out. */
export function anglesIn(layer: LayerDetails): number[][] {
  const lead = leadWithAngles(layer);
  return lead?.angles ? [lead.angles, ...(lead.moreAngles ?? [])] : [];
}

/** `observed` says how well a column goes with a loop's angles or with the clusters, from 0 to 1. */
export interface ColumnLink extends Test {
  column: string;
  units?: Units;
  /** Where a layer has several loops, this counts them from 1. */
  loop?: number;
}

export interface Clusters {
  /** How many texts each has, largest first. */
  sizes: number[];
  /** Each analysed text's cluster, counted from 0. A text that is in none has -1. */
  members: number[];
}

/** The mean states of a cyclic column's values. */
export interface Centroids {
  /** x and y of each in turn, on the centroids' own first two principal components. */
  positions: number[];
  varianceShares: [number, number];
  /** The gap runs from this value to the next. */
  weakestLink: number;
  /** Where an ellipse fits better than a circle, this is its short axis over its long one. Otherwise it is 1. */
  roundness?: number;
  /** The 95% interval of `windingLifetime`, where every value has texts to spare. */
  windingInterval?: [number, number];
}

/** The shares of the variance between a number's centroids that a line and a logarithm explain. */
export interface NumberTrend {
  line: number;
  /** Both are absent where the two have one shape, as for years. The difference is the logarithm's share minus the line's. */
  logarithm?: number;
  difference?: Estimate;
}

/** A peak of the spectrum, in the column's own unit. */
export interface Period {
  period: number;
  /** Its power over that of the periods beside it, and the share of the centroids' variance that it has beyond theirs. */
  ratio: number;
  share: number;
  /** This is corrected across periods and layers. */
  p: number;
  significant: boolean;
  /** It goes a whole number of times into this longer period, which is significant too. */
  harmonicOf?: number;
  /** A significant period has x and y of each value in turn, on a plane that was fitted without that value. */
  plane?: number[];
}

/** How a probe that was fitted on one value of a column does on another. Classes have an `accuracy`, and numbers an `r2`. */
export interface TransferScore {
  accuracy?: number;
  r2?: number;
  interval: [number, number];
  /** The correlation of the answers with the numbers. */
  correlation?: number;
  /** The accuracy that the same answers would have if they were dealt out at random. */
  chance?: number;
  /** Whether the answers go with the labels or against them, and the p-value of that, which is corrected across pairs and layers. */
  side: 'better' | 'worse';
  p: number;
  significant: boolean;
}

export interface LayerDetails {
  trend?: NumberTrend;
  periods?: Period[];
  /** Each of the analysis's `numbers.stretch.periods` has its ratio here. */
  spectrum?: number[];
  /** This is by the value that is fitted on, and then by the one that is tested on. A value's score on itself is cross-validated. */
  transfer?: Record<string, Record<string, TransferScore>>;
  /** The 95% interval of `probeAccuracy` or `probeR2`. */
  probeInterval?: [number, number];
  /** The probe's score minus that of length alone, and of a bag of words. The intervals of all layers hold together. */
  gainOverLength?: Estimate;
  gainOverWords?: Estimate;
  leads?: Partial<Record<Complex, Lead>>;
  /** How many loops stand out, for each complex that was tested. Before 0.3.0, this held the `longestLoops`. */
  loops?: Partial<Record<Complex, number>>;
  /** These are there where the test of clusters passes. */
  clusters?: Clusters;
  /** The columns are tested against the angles and against the clusters, and the clearest comes first. */
  angleColumns?: ColumnLink[];
  clusterColumns?: ColumnLink[];
  /** How well the texts' length goes with them, as a column's `observed` says. It is not tested. */
  angleLength?: number;
  clusterLength?: number;
  /** The widest gap of the cycle, where an even ring has 1, with its 95% interval. Neither passes the number of values, which is half a turn. */
  gap?: { steps: number; interval: [number, number] };
  centroids?: Centroids;
  /** The mean distance of each of `shapeClasses` in the full states, over that of all. */
  classSpreads?: number[];
}
