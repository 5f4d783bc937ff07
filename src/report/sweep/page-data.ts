/** Declares the data that the sweep's page hands to its script. Texts are named by their position in `texts`. */

import type { LayerMaps } from '../../analysis/maps.js';
import type { Chart } from '../kit/chart.js';
import type { PageData } from '../kit/page-script.js';
import type { TintedSpan } from '../kit/style.js';
import type { LongBar } from './longest-bars.js';
import type { MapLegend, MappedText } from './map-figure.js';

export interface PageText extends MappedText {
  label: string;
  excerpt: string;
  isCut: boolean;
  /** The part of the excerpt whose tokens were pooled. */
  span?: [start: number, end: number];
  attribution?: { target: string; spans: TintedSpan[] };
}

/** One of a layer's longest bars. */
type PageBar = Pick<LongBar, 'name' | 'verdict' | 'isCycle'> & { texts: number[] };

export interface PageLayer {
  name: string;
  summary: string;
  /** A layer that is one point has no shape. */
  shape?: { maps: LayerMaps; bars: PageBar[]; barsChart: Chart; charts: Chart[] };
}

export type PageTexts = MapLegend & { texts: PageText[] };
export type ExplorerData = PageData & PageTexts & { layers: PageLayer[] };
