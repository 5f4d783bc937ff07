/** The look of every figure, in files and in the browser. */
import type { Config as VegaConfig } from 'vega';
import type { Config } from 'vega-lite';
import type { Complex } from '../../topology/diagram.js';

export const PLOT_SIZE = { width: 290, height: 220 };

export const HOLE_NAMES = ['component', 'loop', 'void'];

/** Colours here are from Okabe and Ito's palette, which colour-blind readers can tell apart. */
export const COMPLEX_COLOURS: Record<Complex, string> = { rips: '#D55E00', alpha: '#0072B2' };
export const NEUTRAL = '#555555';
export const TOWARDS = '#D55E00';
export const AGAINST = '#0072B2';
/** Classes and runs take these colours in turn, and a shape each, so that they differ in greyscale too. */
export const COLOURS = ['#009E73', '#CC79A7', '#E69F00', '#56B4E9', '#000000', '#D55E00', '#0072B2', '#999999'];
export const SHAPES = [
  'circle',
  'triangle-up',
  'square',
  'diamond',
  'triangle-down',
  'cross',
  'triangle-right',
  'triangle-left',
];

export type TintedSpan = [start: number, end: number, shap: number];

/** Black text stays legible on this much of either colour. */
const DEEPEST_TINT = 0.6;

/** The background of a word whose value is this share of the largest, from −1 to 1. */
export function tint(strength: number): string {
  const opacity = Math.round(255 * DEEPEST_TINT * Math.abs(strength));
  return `${strength < 0 ? AGAINST : TOWARDS}${opacity.toString(16).padStart(2, '0')}`;
}

export const STYLE: Config = {
  font: 'Helvetica, Arial, sans-serif',
  background: 'white',
  // A description for each of thousands of marks would triple a file's size.
  aria: false,
  view: { stroke: null },
  // This leaves room for the widest labels, so that neighbouring plots line up.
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
export const STACKED_LEGENDS: VegaConfig = {
  legend: { layout: { bottom: { direction: 'vertical', margin: 4, offset: 10 } } },
};
