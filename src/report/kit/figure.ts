/** Vega-Lite specifications to SVG, in one style. */
import * as vega from 'vega';
import { compile, type TopLevelSpec } from 'vega-lite';
import { type Chart, tableOf } from './chart.js';
import { STACKED_LEGENDS, STYLE } from './style.js';

export interface Figure {
  /** The file's name, without `.svg`. */
  name: string;
  /** For readers who cannot see it. */
  description: string;
  svg: string;
  /** The values that it shows. */
  table?: readonly object[];
}

export interface Report {
  html: string;
  figures: Figure[];
}

interface TextMetrics {
  width(item: { fontSize?: number; text?: string }, line?: string): number;
}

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

export async function drawChart(chart: Chart): Promise<Figure> {
  return { ...(await drawFigure(chart.name, chart.description, chart.spec)), table: tableOf(chart) };
}
