/** The look of every figure, in files and in the browser. */
import type { Config as VegaConfig } from 'vega';
import type { Config } from 'vega-lite';
import type { Complex } from '../../topology/diagram.js';

export const PLOT_SIZE = { width: 290, height: 220 };

export const HOLE_NAMES = ['component', 'loop', 'void'];

/** These two and the first four of the labels' are from Okabe and Ito's palette, which colour-blind readers can tell apart. */
export const RIPS_ORANGE = '#D55E00';
export const ALPHA_BLUE = '#0072B2';
export const COMPLEX_COLOURS: Record<Complex, string> = { rips: RIPS_ORANGE, alpha: ALPHA_BLUE };
export const NEUTRAL = '#555555';
/** Labels and classes take these in turn on every page, and nothing else there does. Each has a shape too, so that they differ in greyscale. */
export const LABEL_COLOURS = [
  ...['#56B4E9', '#E69F00', '#009E73', '#CC79A7', '#332288', '#882255'],
  ...['#999933', '#8C5A2B', '#A64DFF', '#0B4F3F', '#FF4F79', '#00CFC8'],
];
/** Runs and the values of other columns take these, which reach the commonest labels' colours last. */
export const OTHER_COLOURS = [ALPHA_BLUE, RIPS_ORANGE, '#000000', ...LABEL_COLOURS.toReversed()];
export const SHAPES = [
  ...['circle', 'triangle-up', 'square', 'diamond', 'triangle-down', 'cross', 'triangle-right', 'triangle-left'],
  // A star, a saltire, a bow tie and an hourglass.
  'M0,-1.3L.35,-.45L1.25,-.4L.55,.2L.8,1.1L0,.6L-.8,1.1L-.55,.2L-1.25,-.4L-.35,-.45Z',
  'M0,-.5L.65,-1.15L1.15,-.65L.5,0L1.15,.65L.65,1.15L0,.5L-.65,1.15L-1.15,.65L-.5,0L-1.15,-.65L-.65,-1.15Z',
  'M-1.1,-1L1.1,1V-1L-1.1,1Z',
  'M-1,-1.1L1,1.1H-1L1,-1.1Z',
];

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
    labelSeparation: 3,
    titleFontWeight: 'normal',
    titleFontSize: 12,
  },
  legend: {
    orient: 'bottom',
    labelFontSize: 11,
    titleFontWeight: 'normal',
    labelLimit: 0,
    titleLimit: 0,
    symbolOpacity: 1,
    offset: 10,
  },
};

/** Legends go one below another. Vega-Lite has no option for that, so it goes to Vega itself. */
export const STACKED_LEGENDS: VegaConfig = {
  legend: { layout: { bottom: { direction: 'vertical', margin: 4, offset: 10 } } },
};
