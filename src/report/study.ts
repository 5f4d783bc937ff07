/** The finished results that a report is drawn from. */
import { range } from '../core/arrays.js';
import type { Distortion } from '../reduce/distortion.js';
import type { Layout } from '../reduce/layout.js';
import type { ReduceSettings } from '../reduce/methods.js';
import type { Diagram, LayerDiagrams } from '../topology/diagram.js';

export interface LayerResults {
  name: string;
  /** Of the states before reduction. */
  layout: Layout;
  diagrams: LayerDiagrams;
  distortion: Distortion | null;
}

export interface Study {
  extraction: {
    input: string;
    columns: Record<string, string>;
    model: string;
    modelRevision: string;
    device: string;
    pooling: string;
    maxTokens: number;
    seed: number;
    textsRead: number;
    trained: { texts: number; excluded: boolean };
    texts: number;
    truncated: number;
    width: number;
  };
  reduction: ReduceSettings & { device: string };
  homologyDevice: string;
  /** The label of each text in the diagrams. */
  labels: string[];
  maxDim: number;
  metric: 'euclidean' | 'chord';
  /** Where the Betti table is taken, as multiples of each layer's mean distance. */
  scales: number[];
  layers: LayerResults[];
}

/** A layer in which all texts coincide has no shape to draw. */
export function hasShape(layer: LayerResults): boolean {
  return layer.diagrams.scale > 0;
}

/** The dimensions in which the two complexes can differ. */
export function higherDimensions({ maxDim }: Pick<Study, 'maxDim'>): number[] {
  return range(maxDim + 1).slice(1);
}

/** H0, which the complexes share, and then Rips's and Alpha's diagram of each higher dimension. */
export function distinctDiagrams({ diagrams: { rips, alpha } }: LayerResults): Diagram[] {
  return rips.flatMap((diagram, dimension) => (dimension === 0 ? [diagram] : [diagram, alpha[dimension]]));
}
