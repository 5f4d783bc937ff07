/** Declares an analysis's results. Lengths are in their cloud's mean distances. Rows are positions in the run. */

import type { Distortion } from '../reduce/distortion.js';
import type { Estimate, Units } from '../stats/intervals.js';
import type { Test } from '../stats/significance.js';
import type { Claim } from './claims.js';
import type { LayerDescription } from './describe.js';
import type { ClassSize, TransferDesign, Unclassed } from './design.js';
import type { LayerDetails } from './details.js';
import { PLAIN_MEASURES, type PlainMeasure } from './measures/layer-measures.js';
import type { NumbersDesign } from './numbers/number-line.js';
import type { Baselines } from './probes.js';
import { TEST_NAMES, TESTS, type TestMeasure, type TestName } from './tests.js';

export type Measure = TestMeasure | PlainMeasure;
/** A measure is absent where the texts cannot define it. */
export type Measures = Partial<Record<Measure, number>>;
export const MEASURES: Measure[] = [...TEST_NAMES.flatMap((name) => TESTS[name].measures), ...PLAIN_MEASURES];

export interface LayerAnalysis
  extends LayerDetails,
    Pick<LayerDescription, 'longestLoops' | 'merges' | 'topCoordinates'> {
  layer: string;
  measures: Measures;
  tests: Partial<Record<TestName, Test>>;
  classSpreads: number[];
}

export interface Analysis extends Baselines {
  /** The texts that were analysed. */
  rows: number[];
  /** These texts were left out, since an earlier text has the same states up to rounding. */
  duplicates: number[];
  /** Analysed texts that have no class, since a duplicate has another label. */
  contradicted?: number[];
  largestGroup: number;
  /** The column that was probed, and how many texts have a value in it. */
  label: { column: string; kind: 'classes' | 'numbers'; texts: number };
  /** The tests of the label rest on these, and that of length on its own. */
  units?: Units;
  lengthUnits?: Units;
  /** The column whose means were taken out. A text that shares its value with no other is left out. */
  within?: { column: string; leftOut: number };
  /** The cyclic column's values in order, and how many texts each has. */
  cycle?: { column: string; period: number; values: string[]; texts: number[] };
  /** The column whose shape was asked for, and its distinct numbers. The spectrum is of their `stretch`. */
  numbers?: Omit<NumbersDesign, 'members'>;
  /** The column across whose values the probe was tried. */
  transfer?: Omit<TransferDesign, 'places'>;
  /** These columns could not be tested against a loop's angles. */
  unusableColumns?: { column: string; fault: string }[];
  /** These classes were compared. The list is empty if there are fewer than two. */
  classes: (ClassSize & { tooSmallForShape?: true })[];
  unclassed: Unclassed;
  /** How many texts of each class its diagrams and tests take. */
  classSize: number;
  lengthUnit: 'tokens' | 'characters';
  /** Layers that are one point are left out. */
  layers: LayerAnalysis[];
  /** Linear CKA of each pair of those layers. */
  cka: number[][];
  /** What the summary opens with. An analysis that was saved before 0.3.0 has none. */
  claims?: (Claim & { sentence: string })[];
  /**
   * An earlier release made these tests in another form: a logistic probe on one split, loops that faced only the null,
   * loops that were held to one ratio, clusters of a tenth of the texts, and rings that an arc could pass for.
   */
  outdated?: ('probe' | 'loops' | 'leads' | 'clusters' | 'ring')[];
}

/**
 * Leaves out the tests of an earlier release that could claim what is not there: its rings, and those of a label whose items
 * were not its units, since shuffles of texts find any such label.
 */
export function claimable(analysis: Analysis): Analysis {
  const { units, outdated, layers } = analysis;
  const isUnsound = (name: TestName): boolean | undefined =>
    name === 'ring' ? outdated?.includes('ring') : units?.ignored && TESTS[name].over === 'label';
  const sound = ({ tests }: LayerAnalysis): LayerAnalysis['tests'] =>
    Object.fromEntries(Object.entries(tests).filter(([name]) => !isUnsound(name as TestName)));
  return { ...analysis, layers: layers.map((layer) => ({ ...layer, tests: sound(layer) })) };
}

/** The classes that have diagrams, and tests of spread and shape. */
export function shapeClasses({ classes }: Pick<Analysis, 'classes'>): ClassSize[] {
  return classes.filter(({ tooSmallForShape }) => !tooSmallForShape);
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
