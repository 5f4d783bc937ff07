/** Renders the page of `compare`. */

import type { Measure } from '../../analysis/measures/layer-measures.js';
import type { ComparedRun, LayerChange } from '../../analysis/results.js';
import { shortened } from '../../core/words.js';
import type { Report } from '../kit/figure.js';
import { figureGrid, html, rowsTable } from '../kit/html.js';
import { DRAWN_MEASURES, measureSeries, measureTrend } from '../kit/measure-trends.js';
import { reportPage } from '../kit/page-script.js';
import { COLOURS } from '../kit/style.js';
import { drawTrends, type Trend, type TrendPoint } from '../kit/trend-chart.js';
import {
  COMPARISON_NOTE,
  comparedLayers,
  comparisonRows,
  comparisonSentences,
  isClear,
  probeScore,
} from './summary.js';

/** Blue and vermilion first: they are the easiest pair to tell apart. */
const RUN_COLOURS = [6, 5, 0, 1, 2, 3, 4, 7].map((position) => COLOURS[position]);

function changeTrends(runs: readonly ComparedRun[], names: string[]): Trend[] {
  const series = (pointOf: (change: LayerChange) => Omit<TrendPoint, 'layer'>): Trend['series'] =>
    runs.map(({ changes }, run) => ({
      name: names[run],
      colour: RUN_COLOURS[run],
      points: changes.map((change) => ({ layer: change.layer, ...pointOf(change) })),
    }));
  const gains = series(({ probeGain: gain }) => ({ ...gain, value: gain?.value, significant: gain && isClear(gain) }));
  const likeness = series(({ cka }) => ({ value: cka }));
  const none = comparedLayers(runs).map((layer) => ({ layer, value: 0 }));
  return [
    {
      name: 'change-probe',
      title: 'Probe against the run before',
      axis: `Gain in ${probeScore(runs[0])}`,
      series: [...gains, { name: 'No difference', colour: '#999999', isReference: true, points: none }],
    },
    { name: 'change-cka', title: 'Likeness to the run before', axis: 'Linear CKA', series: likeness },
    {
      name: 'change-divergence',
      title: 'Divergence from the run before',
      axis: 'RTD, in mean distances',
      series: series(({ divergence }) => ({ value: divergence })),
    },
  ];
}

/** `methods` has a paragraph for each run. */
export async function renderComparison(runs: readonly ComparedRun[], methods: readonly string[]): Promise<Report> {
  const layers = comparedLayers(runs);
  const names = runs.map(({ name }) => shortened(name, 200));
  const seriesOf = (measure: Measure): Trend['series'] =>
    runs.map(({ analysis }, run) => measureSeries(analysis, measure, names[run], RUN_COLOURS[run]));
  const sideBySide = DRAWN_MEASURES.map((measure) => measureTrend(measure, seriesOf(measure)));
  const [changes, measures] = [
    await drawTrends(changeTrends(runs, names), layers),
    await drawTrends(sideBySide, layers),
  ];
  const title = `Comparison of ${new Intl.ListFormat('en-GB').format(names)}`;
  const sections = html`
<p>Only the probes are tested against each other. That another test passes in one run and not in the next does not show that the runs differ.</p>
<h2>What changed</h2>
${figureGrid(changes)}
${rowsTable(comparisonRows(runs))}
<p class="quiet">${COMPARISON_NOTE}</p>
<h2>Side by side</h2>
${figureGrid(measures)}
<h2>Methods</h2>
${names.map((name, run) => html`<p><b>${name}.</b> ${methods[run]}</p>`)}`;
  return reportPage({ title, findings: comparisonSentences(runs), figures: [...changes, ...measures] }, sections);
}
