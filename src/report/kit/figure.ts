/** Draws charts as SVG with Vega, all in one style. */
import * as vega from 'vega';
import { compile } from 'vega-lite';
import type { Chart } from './chart.js';
import { STACKED_LEGENDS, STYLE } from './style.js';
import { withOwnIds } from './svg.js';

export interface Figure extends Omit<Chart, 'spec'> {
  svg: string;
  table: readonly object[];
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

export async function drawChart({ name, description, spec }: Chart): Promise<Figure> {
  const view = new vega.View(vega.parse(compile(spec, { config: STYLE }).spec, STACKED_LEGENDS), { renderer: 'none' });
  const svg = await view.toSVG().finally(() => view.finalize());
  // Two decimals of a pixel are plenty. Only geometry is rounded, never text.
  const light = svg.replace(/<(path|g|line|text) [^>]*>/g, (tag) => tag.replace(/(\d\.\d\d)\d+(?![\de])/g, '$1'));
  return { name, description, svg: withOwnIds(light, name), table: spec.data.values };
}
