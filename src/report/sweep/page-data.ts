/** Declares the data that the sweep's page hands to its script. Texts are named by their position in `texts`. */

import type { LayerMaps } from '../../analysis/maps.js';
import type { Chart } from '../kit/chart.js';
import type { PageData } from '../kit/page-script.js';
import type { TintedSpan } from '../kit/sides.js';
import type { LongBar } from './layer/longest-bars.js';
import type { DrawnBar } from './layer/longest-figure.js';
import type { Colouring, MappedText } from './layer/map-figure.js';
import type { PageDial } from './use/dial-figures.js';

export interface PageText extends MappedText {
  label: string;
  length: number;
  truncated: boolean;
  excerpt: string;
  isCut: boolean;
  /** The part of the excerpt whose tokens were pooled. */
  span?: [start: number, end: number];
  attribution?: { target: string; spans: TintedSpan[] };
}

/** One of a layer's longest bars, or else all its texts in the order of a `colouring`. */
export type PageBar = Pick<LongBar, 'name' | 'verdict' | 'isCycle'> & { texts: number[]; colouring?: string };

export interface PageLayer {
  name: string;
  summary: string;
  /** A layer that is one point has no shape. */
  shape?: { maps: LayerMaps; bars: PageBar[]; barcode: DrawnBar[]; charts: Chart[]; found: Record<string, Colouring> };
}

export interface PageTexts {
  texts: PageText[];
  lengthUnit: string;
  /** The labels come first, and then length and truncation if the texts differ in them. */
  colourings: Colouring[];
  columns: Colouring[];
  /** The model's classes, if it is a classifier. */
  classes: string[];
}

export type ExplorerData = PageData & PageTexts & { layers: PageLayer[]; dials: Record<string, PageDial> };
