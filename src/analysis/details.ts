/** What the tests find in a layer, beside their measures and verdicts. Lengths are in mean distances. */

import type { Estimate, Units } from '../stats/intervals.js';
import type { Test } from '../stats/significance.js';
import type { Complex } from '../topology/diagram.js';

/** A cloud's longest loop against its second. */
export interface Lead {
  view: 'states' | 'directions';
  birth: number;
  death: number;
  /** The difference and the ratio of the two lengths. */
  lead: number;
  ratio: number;
  /** By how much its closing edge is longer than its other links. Only a loop with the ratio to stand out has this. */
  gap?: number;
  /** On a significant Rips loop, each analysed text has an angle in radians. */
  angles?: number[];
}

/** An open curve that passes near itself has one long loop too, but has to jump a gap that the loop does not outlast. */
export function isAhead({ gap, birth, death }: Lead): boolean {
  return gap !== undefined && gap < death - birth;
}

/** `observed` is the share of variance that a column and the angles have in common. */
export interface AngleColumn extends Test {
  column: string;
  units?: Units;
}

/** The mean states of a cyclic column's values. */
export interface Centroids {
  /** x and y of each in turn, on the centroids' own first two principal components. */
  positions: number[];
  varianceShares: [number, number];
  /** The longest link between neighbours starts at this value. */
  weakestLink: number;
  /** The 95% interval of `windingLifetime`, where every value has texts to spare. */
  windingInterval?: [number, number];
}

export interface LayerDetails {
  /** The 95% interval of `probeAccuracy` or `probeR2`. */
  probeInterval?: [number, number];
  /** The probe's score minus that of length alone, and of a bag of words. The intervals of all layers hold together. */
  gainOverLength?: Estimate;
  gainOverWords?: Estimate;
  /** Each tested complex has the lead of its better view. */
  leads?: Partial<Record<Complex, Lead>>;
  /** The columns are tested against the angles, and the clearest comes first. */
  angleColumns?: AngleColumn[];
  centroids?: Centroids;
  /** The mean distance of each of `shapeClasses` in the full states, over that of all. */
  classSpreads?: number[];
}
