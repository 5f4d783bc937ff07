/** What the pages and the terminal need to know of a test. */

import type { MeasureFigure } from '../../../analysis/measures/layer-measures.js';
import type { Analysis, LayerAnalysis } from '../../../analysis/results.js';

export interface TestFigure extends MeasureFigure {
  colour?: string;
  /** A layer passes only on one side of this line. */
  bound?: { name: string; at(analysis: Analysis): number };
}

/** A layer, with the test's effect size there. */
export type Peak = LayerAnalysis & { value: number };

export interface Wording<Measure extends string = string> {
  /** A clause such as "the classes differ in spread". Sentences add where and over what it is shown, or say that it is not. A sentence on one run's finding gives the layers that pass. */
  claim(analysis: Analysis, found?: readonly LayerAnalysis[]): string;
  /** A clause on the size of the finding in its best layer. */
  size?(best: Peak, analysis: Analysis): string;
  /** A clause that must follow the finding wherever it is stated. */
  caveat?(analysis: Analysis): string | undefined;
  /** Says why the test was not made, where the user would expect it. */
  untested?(analysis: Analysis): string | undefined;
  /** These sentences say which texts the test left out, wherever its verdict is given. */
  leftOut?(analysis: Analysis): string[];
  /** On a page, these sentences follow the verdict, whatever it is. */
  more?(analysis: Analysis): string[];
  /** Tests that give the same sentence of methods share it. */
  method(analysis: Analysis): string;
  /** The heading of its column, and what the column holds where that is not plain. */
  column: string;
  /** What a layer's cell holds, if that is more than its effect size. */
  cell?(layer: LayerAnalysis): string | undefined;
  note?: string;
  figures: Record<Measure, TestFigure>;
}
