/** What a statistical test of a layer must say of itself. `tests.ts` lists them, and `report/kit/findings/test-words.ts` has their words. */

import type { Matrix } from '../core/matrix.js';
import type { Statistic, Test } from '../stats/significance.js';
import type { CloudRecipe } from './cloud.js';
import type { Draws } from './design.js';
import type { LayerDetails } from './details.js';
import type { Layer } from './layer.js';
import type { Rotatable } from './rotation.js';

/** What a control of the bank may hold. */
type Structure =
  | 'order'
  | 'ring'
  | 'loop'
  | 'clusters'
  | 'lattice'
  | 'curve'
  | 'label'
  | 'spread'
  | 'shape'
  | 'length'
  | 'trend'
  | 'period'
  | 'transfer'
  | 'inversion';

type Numbers = Partial<Record<string, number>>;

/** This is plain data, so that it can be saved as a piece. */
export interface Observation<Kept = unknown> {
  /** Each is large where there is something to find. */
  statistics: Statistic[];
  measures?: Numbers;
  details?: LayerDetails;
  /** The test's later steps need this, and the results do not hold it. */
  kept?: Kept;
}

/** A layer's results so far. */
export interface Findings extends LayerDetails {
  measures: Numbers;
  tests: Partial<Record<string, Test>>;
}

/** One layer's part in a draw of noise. All layers are turned alike. */
export interface NoiseDraw {
  turned(cloud: Rotatable, norms?: number[], copies?: number[]): Matrix;
  recipe: CloudRecipe;
}

export interface TestMethod<Measure extends string = string, Kept = unknown, Model = unknown> {
  /** The independent units are those of the label or of the lengths, the values of the cycle or of a column of numbers, or the texts. */
  over: 'label' | 'length' | 'cycle' | 'numbers' | 'texts';
  /** It is made only where the user has given this setting. */
  needs?: 'transferColumn' | 'allTests';
  /** A summary opens with the verdicts of such tests, which are corrected for each other. */
  opens?: true;
  /** It does not open a summary where the test of this name, which asks the same more keenly, was made. */
  yieldsTo?: string;
  /** It passes only where the opening test of this name does, and so takes that one's place in the correction. */
  after?: string;
  /** The setting that plans its draws, or else their fixed number. */
  plan: 'draws' | 'alphaDraws' | 'permutations' | number;
  /** Setting up costs more than drawing, so the planned draws are made at once. */
  isCheap?: true;
  /** Tests of one family are corrected together. Otherwise a test's statistics in all layers are one family. */
  family?: string;
  /** Each of its statistics is a family of its own. */
  areApart?: true;
  /** A statistic that is mostly zero has no deviation to speak of. */
  studentise?: false;
  /** The first of these that a layer has is the effect size. */
  measures: readonly Measure[];
  /** The best layer is that with the smallest effect size. */
  isLowBest?: true;
  /** The best layer is that whose effect size is furthest from 0. */
  isSigned?: true;
  /** It must fire on the controls that hold what it `finds`, and stay quiet on all others, unless they hold what it `mayFind`. */
  controls: { finds: readonly [Structure, ...Structure[]]; mayFind?: readonly Structure[] };
  /** Gives nothing where the test does not apply. A test that shuffles gives these `draws` with its statistics. */
  observe(
    layer: Layer,
    draws: Draws,
    model?: Model,
  ): Promise<Observation<Kept> | undefined> | Observation<Kept> | undefined;
  /** Does the work that a layer's further draws share. Tests with one such function share its result too. */
  prepare?(layer: Layer, kept: Kept): Model | Promise<Model>;
  /** A test against rotated states gives each statistic's value in one draw. */
  draw?(noise: NoiseDraw, model: Model): Promise<number[]>;
  /** Makes one verdict of those on its statistics, after the tests before it in the table. By default it is the first. `layers` counts those that were tested. */
  conclude?(
    tests: Test[],
    kept: Kept,
    found: Findings,
    layers: number,
  ): { test: Test; measures?: Numbers; details?: LayerDetails };
}

/** This is the plan of a test whose statistics bring their own p-values. */
export const NO_DRAWS_NEEDED = 1;

/** The verdict on a statistic that no draw could make a finding. */
export const NOT_DRAWN: Omit<Test, 'observed'> = {
  nullMean: null,
  effect: null,
  p: 1,
  correctedP: 1,
  significant: false,
  limit: null,
  draws: 0,
};
