/** The finished results that a report is drawn from. */
import type { Distortion } from '../reduce/distortion.js';
import type { Layout } from '../reduce/layout.js';
import type { ReduceSettings } from '../reduce/methods.js';
import type { LayerDiagrams } from '../topology/diagram.js';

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
  reduction: ReduceSettings;
  /** The label of each text in the diagrams. */
  labels: string[];
  maxDim: number;
  /** Where the Betti table is taken, as multiples of each layer's mean distance. */
  scales: number[];
  layers: LayerResults[];
}

/** A layer in which all texts coincide has no shape to draw. */
export function hasShape(layer: LayerResults): boolean {
  return layer.diagrams.scale > 0;
}
