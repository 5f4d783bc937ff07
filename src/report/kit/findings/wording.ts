/** What the pages and the terminal need to know of a test. */

import type { MeasureFigure } from '../../../analysis/measures/layer-measures.js';
import type { Analysis, LayerAnalysis } from '../../../analysis/results.js';

export interface TestFigure extends MeasureFigure {
  colour?: string;
  /** Below this, a layer is not tested. */
  least?: number;
}

/** A layer, with the test's effect size there. */
export type Peak = LayerAnalysis & { value: number };

export interface Wording<Measure extends string = string> {
  /** A clause such as "the classes differ in spread". Sentences add where and over what it is shown, or say that it is not. */
  claim(analysis: Analysis): string;
  /** A clause on the size of the finding in its best layer. */
  size?(best: Peak, analysis: Analysis): string;
  /** A clause that must follow the finding wherever it is stated. */
  caveat?(analysis: Analysis): string | undefined;
  /** Says why the test was not made, where the user would expect it. */
  untested?(analysis: Analysis): string | undefined;
  /** These sentences follow the verdict, whatever it is. */
  more?(analysis: Analysis): string[];
  /** Tests that give the same sentence of methods share it. */
  method(analysis: Analysis): string;
  /** The heading of its column, and what the column holds where that is not plain. */
  column: string;
  note?: string;
  figures: Record<Measure, TestFigure>;
}
