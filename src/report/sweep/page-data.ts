/** What a page hands to its script. Texts are named by their position in `texts`. */
import type { LayerMaps } from '../../analysis/maps.js';
import type { Chart } from '../kit/chart.js';
import type { PageData } from '../kit/page-script.js';
import type { MappedText } from './map-figure.js';

export interface PageText extends MappedText {
  label: string;
  excerpt: string;
  isCut: boolean;
  attribution?: { target: string; spans: [start: number, end: number, shap: number][] };
}

/** One of a layer's longest bars. */
export interface PageBar {
  name: string;
  /** Sentences on its length, and on the null. */
  verdict: string;
  texts: number[];
  isCycle: boolean;
}

export interface PageLayer {
  name: string;
  summary: string;
  /** Absent if the layer is one point. */
  shape?: { maps: LayerMaps; bars: PageBar[]; barsChart: Chart; charts: Chart[] };
}

export interface ExplorerData extends PageData {
  texts: PageText[];
  /** Of the legend of labels. */
  entries: string[];
  lengthUnit: string;
  layers: PageLayer[];
}
