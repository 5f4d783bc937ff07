/** Vega-Lite specifications to SVG, in one style. */
import * as vega from 'vega';
import { type Config, compile, type TopLevelSpec } from 'vega-lite';
import type { Complex } from '../topology/diagram.js';

export interface Figure {
  /** The file's name, without `.svg`. */
  name: string;
  /** For readers who cannot see it. */
  description: string;
  svg: string;
}

export interface Report {
  html: string;
  figures: Figure[];
}

interface TextMetrics {
  width(item: { fontSize?: number; text?: string }, line?: string): number;
}

export const PLOT_SIZE = { width: 290, height: 220 };

/** What a bar of each dimension is. */
export const HOLE_NAMES = ['component', 'loop', 'void'];

/** Colours here are from Okabe and Ito's palette, which colour-blind readers can tell apart. */
export const COMPLEX_COLOURS: Record<Complex, string> = { rips: '#D55E00', alpha: '#0072B2' };
export const NEUTRAL = '#555555';

const STYLE: Config = {
  font: 'Helvetica, Arial, sans-serif',
  background: 'white',
  // A description for each of thousands of marks would triple a file's size.
  aria: false,
  view: { stroke: null },
  // Room for the widest labels, so that neighbouring plots line up.
  axisY: { minExtent: 42 },
  title: { anchor: 'start', frame: 'group', fontSize: 13, subtitleFontSize: 11, subtitleColor: NEUTRAL, offset: 12 },
  axis: {
    gridColor: '#eeeeee',
    domainColor: '#999999',
    tickColor: '#999999',
    labelFontSize: 11,
    titleFontWeight: 'normal',
    titleFontSize: 12,
  },
  legend: {
    orient: 'bottom',
    labelFontSize: 11,
    titleFontWeight: 'normal',
    labelLimit: 150,
    symbolOpacity: 1,
    offset: 10,
  },
};

/** Legends go one below another. Vega-Lite has no option for that, so it goes to Vega itself. */
const STACKED_LEGENDS: vega.Config = {
  legend: { layout: { bottom: { direction: 'vertical', margin: 4, offset: 10 } } },
};

// Without a canvas, Vega takes a character to be 0.8 of the font size wide, which scatters legends.
(vega as unknown as { textMetrics: TextMetrics }).textMetrics.width = ({ fontSize = 11, text }, line = text) =>
  0.57 * fontSize * String(line ?? '').length;

export async function drawFigure(name: string, description: string, spec: TopLevelSpec): Promise<Figure> {
  const view = new vega.View(vega.parse(compile(spec, { config: STYLE }).spec, STACKED_LEGENDS), { renderer: 'none' });
  const svg = await view.toSVG().finally(() => view.finalize());
  // Two decimals of a pixel are plenty. Only geometry is rounded, never text.
  const light = svg.replace(/<(path|g|line|text) [^>]*>/g, (tag) => tag.replace(/(\d\.\d\d)\d+(?![\de])/g, '$1'));
  return { name, description, svg: light };
}
