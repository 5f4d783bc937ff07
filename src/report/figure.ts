/** Vega-Lite specifications to SVG, in one style. */
import { parse, type Config as VegaConfig, View } from 'vega';
import { type Config, compile, type TopLevelSpec } from 'vega-lite';
import type { Complex } from '../topology/diagram.js';

export interface Figure {
  /** The file's name, without `.svg`. */
  name: string;
  /** For readers who cannot see it. */
  description: string;
  svg: string;
}

export const PLOT_SIZE = { width: 290, height: 220 };

export const COMPLEX_NAMES: Record<Complex, string> = { rips: 'Rips', alpha: 'Alpha' };

/** Colours here are from Okabe and Ito's palette, which colour-blind readers can tell apart. */
export const COMPLEX_COLOURS: Record<Complex, string> = { rips: '#D55E00', alpha: '#0072B2' };
export const NEUTRAL = '#555555';

const STYLE: Config = {
  font: 'Helvetica, Arial, sans-serif',
  background: 'white',
  // A description for each of thousands of marks would triple a file's size.
  aria: false,
  view: { stroke: null },
  title: { anchor: 'start', fontSize: 13, subtitleFontSize: 11, subtitleColor: NEUTRAL, offset: 8 },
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
const STACKED_LEGENDS: VegaConfig = {
  legend: { layout: { bottom: { direction: 'vertical', margin: 4, offset: 10 } } },
};

export async function drawFigure(name: string, description: string, spec: TopLevelSpec): Promise<Figure> {
  const view = new View(parse(compile(spec, { config: STYLE }).spec, STACKED_LEGENDS), { renderer: 'none' });
  const svg = await view.toSVG().finally(() => view.finalize());
  // Two decimals of a pixel are plenty. Only geometry is rounded, never text.
  const light = svg.replace(/<(path|g|line|text) [^>]*>/g, (tag) => tag.replace(/(\d\.\d\d)\d+(?![\de])/g, '$1'));
  return { name, description, svg: light };
}
