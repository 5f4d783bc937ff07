/** Declares an analysis's results. Lengths are in their cloud's mean distances. Rows are positions in the run. */

import type { Distortion } from '../reduce/distortion.js';
import type { Estimate, Units } from '../stats/intervals.js';
import type { Test } from '../stats/significance.js';
import type { Complex } from '../topology/diagram.js';
import type { Merge } from '../topology/merges.js';
import type { ClassSize, Unclassed } from './design.js';
import type { Measure } from './measures/layer-measures.js';
import { LABEL_TESTS, SHAPE_TESTS, type TestName } from './test-names.js';

/** With fewer texts than this, loops and correlations are not tested. */
export const FEWEST_TESTED = 8;

/** A measure is absent where the texts cannot define it. */
export type Measures = Partial<Record<Measure, number>>;

export interface Loop {
  birth: number;
  death: number;
  /** The texts on its cycle, in order. */
  rows: number[];
}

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

export interface LayerAnalysis {
  layer: string;
  measures: Measures;
  tests: Partial<Record<TestName, Test>>;
  /** The 95% interval of `probeAccuracy` or `probeR2`. It is absent where 0.1.0 saved the accuracy of one split. */
  probeInterval?: [number, number];
  /** The probe's score minus that of length alone, and of a bag of words. The intervals of all layers hold together. */
  gainOverLength?: Estimate;
  gainOverWords?: Estimate;
  /** Only the longest loops are kept, longest first. */
  loops: Record<Complex, Loop[]>;
  /** Each tested complex has the lead of its better view. */
  leads?: Partial<Record<Complex, Lead>>;
  /** The columns are tested against the angles, and the clearest comes first. */
  angleColumns?: AngleColumn[];
  centroids?: Centroids;
  /** These merges end the longest H0 bars, or the longest gap between two clusters. */
  merges: Merge[];
  /** The coordinates with the most variance, counted from 0. */
  topCoordinates: number[];
  /** The mean distance of each of `shapeClasses` in the full states, over that of all. */
  classSpreads: number[];
}

export interface Analysis {
  /** The texts that were analysed. */
  rows: number[];
  /** These texts were left out, since an earlier text has the same states up to rounding. */
  duplicates: number[];
  /** Analysed texts that have no class, since a duplicate has another label. */
  contradicted?: number[];
  largestGroup: number;
  /** The column that was probed, and how many texts have a value in it. */
  label?: { column: string; kind: 'classes' | 'numbers'; texts: number };
  /** The tests of the label rest on these, and that of length on its own. 0.2.0 did not look for items. */
  units?: Units;
  lengthUnits?: Units;
  /** The column whose means were taken out. A text that shares its value with no other is left out. */
  within?: { column: string; leftOut: number };
  /** The cyclic column's values in order, and how many texts each has. */
  cycle?: { column: string; period: number; values: string[]; texts: number[] };
  /** These columns could not be tested against a loop's angles. */
  unusableColumns?: { column: string; fault: string }[];
  /** These classes were compared. The list is empty if there are fewer than two. */
  classes: (ClassSize & { tooSmallForShape?: true })[];
  /** 0.1.0 did not record these. */
  unclassed?: Unclassed;
  /** How many texts of each class its diagrams and tests take. */
  classSize: number;
  /** The accuracy of always naming the commonest class, and of a probe on length alone. */
  chanceAccuracy: number | null;
  lengthAccuracy: number | null;
  /** A numeric label has this in place of `lengthAccuracy`. */
  lengthR2?: number;
  lengthInterval?: [number, number];
  /** The same probe on a bag of the texts' words gives these. */
  wordsAccuracy?: number;
  wordsR2?: number;
  wordsInterval?: [number, number];
  lengthUnit?: 'tokens' | 'characters';
  /** Layers that are one point are left out. */
  layers: LayerAnalysis[];
  /** Linear CKA of each pair of those layers. */
  cka: number[][];
}

/** Shuffles of texts would find any label that belongs to items, so where those were not the units, the label has no tests. */
export function testable<Own extends Partial<Record<TestName, unknown>>>(tests: Own, units: Units | undefined): Own {
  if (!units?.tooFew && !units?.ignored) return tests;
  return Object.fromEntries(Object.entries(tests).filter(([name]) => !LABEL_TESTS.some((own) => own === name))) as Own;
}

export function claimable(analysis: Analysis): Analysis {
  return {
    ...analysis,
    layers: analysis.layers.map((layer) => ({ ...layer, tests: testable(layer.tests, analysis.units) })),
  };
}

/** The classes that have diagrams, and tests of spread and shape. */
export function shapeClasses({ classes }: Pick<Analysis, 'classes'>): ClassSize[] {
  return classes.filter(({ tooSmallForShape }) => !tooSmallForShape);
}

export function differsInShape({ tests }: LayerAnalysis): boolean {
  return SHAPE_TESTS.some((name) => tests[name]?.significant);
}

/** Whether a bar of this length is past the test's limit. */
export function exceeds(length: number, test: Test | undefined): boolean {
  return test?.significant === true && length >= Math.min(test.limit ?? Infinity, test.observed);
}

/** One layer of a run against the same layer of the run before it. */
export interface LayerChange {
  layer: string;
  /** Linear CKA of the full states. */
  cka: number;
  /** Representation Topology Divergence of the reduced states. */
  divergence: number;
  /** The probe's accuracy minus that of the run before. All the intervals of a comparison hold together. */
  probeGain?: Estimate;
}

export interface ComparedRun {
  name: string;
  /** `blocks` is null for imported states. `revision` tells apart models of one name, and random weights from trained ones. */
  model: { name: string; revision: string; blocks: number | null };
  /** What the reduction changed in each layer. It is null where nothing could change. */
  distortion: Record<string, Distortion | null>;
  analysis: Analysis;
  /** Both compare with the run before, so the first run has none. A setting reads like "--dims 20, not 50". */
  changedSettings: string[];
  changes: LayerChange[];
  /** How many texts of its input the model had learnt from, if they were not left out. */
  learntTexts: number;
}
