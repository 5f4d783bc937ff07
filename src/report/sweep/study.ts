/** The finished results that a report is drawn from. */

import type { LayerMaps } from '../../analysis/maps.js';
import type { Analysis, LayerAnalysis } from '../../analysis/results.js';
import type { AnalysisSettings } from '../../analysis/settings.js';
import { range } from '../../core/arrays.js';
import type { Site } from '../../core/layers.js';
import type { Columns } from '../../data/other-columns.js';
import type { LensLayer, TaskScore } from '../../data/task.js';
import type { LabelledText } from '../../data/texts.js';
import type { Explanation } from '../../explain/explanation.js';
import type { Interventions, RingUse } from '../../intervene/results.js';
import type { Distortion } from '../../reduce/distortion.js';
import type { ReduceSettings } from '../../reduce/settings.js';
import type { Diagram, LayerDiagrams } from '../../topology/diagram.js';

export interface LayerResults {
  name: string;
  diagrams: LayerDiagrams;
  distortion: Distortion | null;
  /** Both are absent if the layer is one point. */
  analysis?: LayerAnalysis;
  maps?: LayerMaps;
  /** Each class's Rips loops. */
  classLoops: Diagram[];
}

export interface ShownText extends LabelledText {
  /** This is the text's position in the run. */
  row: number;
  /** Length counts the tokens that the model read, or characters if the states were imported. */
  length: number;
  truncated: boolean;
  explanation?: Explanation;
}

export interface Study {
  extraction: {
    input: string;
    columns: Record<string, string>;
    model: string;
    modelRevision: string;
    /** Each imported layer's array has this name. */
    arrays?: Record<string, string>;
    /** The seed of the weights, if they were random. */
    randomWeights?: number;
    device: string;
    /** Both are null if the states were imported. */
    pooling: string | null;
    maxTokens: number | null;
    seed: number;
    textsRead: number;
    trained: { texts: number; excluded: boolean };
    texts: number;
    truncated: number;
    width: number;
    classes: string[] | null;
    site?: Site;
    task?: TaskScore & { lens: LensLayer[] };
  };
  reduction: ReduceSettings & { device: string };
  homology: { device: string; texts: number; maxDim: number; metric: 'euclidean' | 'chord' };
  testing: AnalysisSettings;
  /** Where the Betti table is taken, as multiples of each layer's mean distance. */
  scales: number[];
  tsne: boolean;
  /** This seeds the maps. */
  seed: number;
  /** How many characters of each text the page holds. */
  excerpt: number;
  analysis: Analysis;
  /** Only the analysed texts are here. */
  texts: ShownText[];
  /** Only the columns that the user chose are here, each with a cell for each of those texts. */
  columns: Columns;
  layers: LayerResults[];
  /** Each set of interventions, by the name of its files. */
  interventions: Record<string, Interventions>;
  ringUses: Record<string, RingUse>;
  /** The file name of each view's page of explanations, if it is there. */
  explanationPages: Record<string, string>;
}

/** A layer in which all texts coincide has no shape to draw. */
export function hasShape(layer: LayerResults): boolean {
  return layer.diagrams.scale > 0;
}

/** The dimensions in which the two complexes can differ. */
export function higherDimensions({ maxDim }: { maxDim: number }): number[] {
  return range(maxDim + 1).slice(1);
}

/** H0, which the complexes share, and then Rips's and Alpha's diagram of each higher dimension. */
export function distinctDiagrams({ diagrams: { rips, alpha } }: LayerResults): Diagram[] {
  return rips.flatMap((diagram, dimension) => (dimension === 0 ? [diagram] : [diagram, alpha[dimension]]));
}
