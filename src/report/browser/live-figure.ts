/** Draws a chart in the browser, so that the reader can point at its marks. */

import { parse, View } from 'vega';
import { expressionInterpreter } from 'vega-interpreter';
import { compile } from 'vega-lite';
import type { Chart } from '../kit/chart.js';
import { STACKED_LEGENDS, STYLE } from '../kit/style.js';
import { withOwnIds } from '../kit/svg.js';
import { element } from './dom.js';
import { saveButtons } from './saving.js';

/** Maps the name of a mouse event to a listener, which gets the table row that was pointed at. */
export type Listeners = Record<string, (row: Record<string, unknown>) => void>;

const views = new WeakMap<HTMLElement, View>();

export async function showChart(figure: HTMLElement, chart: Chart, listeners: Listeners = {}): Promise<void> {
  const container = element('div');
  // The page's policy forbids compiling expressions, so they are interpreted.
  const runtime = parse(compile(chart.spec, { config: STYLE }).spec, STACKED_LEGENDS, { ast: true });
  const view = new View(runtime, { renderer: 'svg', container, hover: true, expr: expressionInterpreter });
  for (const [event, listener] of Object.entries(listeners))
    view.addEventListener(event, (_, item) => item?.datum && listener(item.datum));
  views.get(figure)?.finalize();
  views.set(figure, view);
  await view.runAsync();
  if (views.get(figure) !== view) return;
  Object.assign(container, { role: 'img', ariaLabel: chart.description });
  // What is on the page points to its gradients by the page's own address, so the file is drawn afresh.
  const svg = async (): Promise<string> => withOwnIds(await view.toSVG(), chart.name);
  figure.replaceChildren(container, saveButtons(chart.name, svg, chart.spec.data.values));
}
