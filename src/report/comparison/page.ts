/** Renders the page of `compare`. */

import type { ComparedRun, LayerChange, Measure } from '../../analysis/results.js';
import { inWords, shortened } from '../../core/words.js';
import { distortionTrendsOf } from '../kit/distortion-trends.js';
import type { Report } from '../kit/figure.js';
import { figureGrid, html, rowsTable } from '../kit/html.js';
import { DRAWN_MEASURES, measureSeries, measureTrend } from '../kit/measure-trends.js';
import { openingOf, reportPage } from '../kit/page-script.js';
import { OTHER_COLOURS } from '../kit/style.js';
import { cutToWidth } from '../kit/text-width.js';
import { drawPanels, drawTrends, type Trend, type TrendPoint } from '../kit/trend-chart.js';
import {
  COMPARISON_NOTE,
  comparedLayers,
  comparisonHeadlines,
  comparisonRows,
  comparisonSentences,
  differInReduction,
  isClear,
  probeScore,
} from './summary.js';

function changeTrends(runs: readonly ComparedRun[], names: string[]): Trend[] {
  const series = (pointOf: (change: LayerChange) => Omit<TrendPoint, 'layer'>): Trend['series'] =>
    runs.map(({ changes }, run) => ({
      name: names[run],
      colour: OTHER_COLOURS[run],
      points: changes.map((change) => ({ layer: change.layer, ...pointOf(change) })),
    }));
  const gains = series(({ probeGain: gain }) => ({ ...gain, value: gain?.value, significant: gain && isClear(gain) }));
  const likeness = series(({ cka }) => ({ value: cka }));
  const none = comparedLayers(runs).map((layer) => ({ layer, value: 0 }));
  // With two runs, the title can name the one that both series are set against.
  const before = runs.length === 2 ? cutToWidth(names[0], 130) : 'the run before';
  const trends: Trend[] = [
    {
      name: 'change-probe',
      title: `Probe against ${before}`,
      axis: `Gain in ${probeScore(runs[0])}`,
      series: [...gains, { name: 'No difference', colour: '#999999', isReference: true, points: none }],
    },
    { name: 'change-cka', title: `Likeness to ${before}`, axis: 'Linear CKA', series: likeness },
    {
      name: 'change-divergence',
      title: `Divergence from ${before}`,
      axis: 'RTD, in mean distances',
      series: series(({ divergence }) => ({ value: divergence })),
    },
  ];
  return trends.map((trend) => ({ ...trend, namesSeries: true }));
}

/** `methods` has a paragraph for each run. */
export async function renderComparison(runs: readonly ComparedRun[], methods: readonly string[]): Promise<Report> {
  const layers = comparedLayers(runs);
  const names = runs.map(({ name }) => shortened(name, 200));
  const seriesOf = (measure: Measure): Trend['series'] =>
    runs.map(({ analysis }, run) => measureSeries(analysis, measure, names[run], OTHER_COLOURS[run]));
  const sideBySide = DRAWN_MEASURES.map((measure) => measureTrend(measure, seriesOf(measure)));
  const ofChanges = changeTrends(runs, names);
  const ofReductions = distortionTrendsOf((measure) =>
    runs.map(({ distortion }, run) => ({
      name: names[run],
      colour: OTHER_COLOURS[run],
      points: layers.map((layer) => ({ layer, value: distortion[layer]?.[measure] })),
    })),
  );
  const leading = [
    'probe',
    'regression',
    'gap',
    'order',
    differInReduction(runs) ? 'distortion-rescaled-error' : 'change-cka',
    'rips-lead',
    'rips-loop',
  ];
  const all = [...sideBySide, ...ofChanges, ...ofReductions];
  const overview = await drawPanels(
    'overview',
    leading.flatMap((name) => all.filter((trend) => trend.name === name)),
    layers,
    3,
  );
  const [changes, measures, reductions] = await Promise.all(
    [ofChanges, sideBySide, ofReductions].map((trends) => drawTrends(trends, layers)),
  );
  const title = `Comparison of ${inWords(names)}`;
  const sections = html`
<h2>What changed</h2>
<p>${changes.some(({ name }) => name === 'change-probe') ? 'Only the probes are tested against each other. ' : ''}That a test passes in one run and not in the next does not show that the runs differ.</p>
${figureGrid(changes)}
${rowsTable(comparisonRows(runs))}
<p class="quiet">${COMPARISON_NOTE}</p>
<h2>Side by side</h2>
${figureGrid(measures)}
${reductions.length > 0 ? html`<h2>What the reductions changed</h2>${figureGrid(reductions)}` : ''}
<h2>Methods</h2>
${names.map((name, run) => html`<p><b>${name}.</b> ${methods[run]}</p>`)}`;
  const findings = openingOf(overview, comparisonHeadlines(runs), comparisonSentences(runs));
  return reportPage({ title, findings, figures: [...overview, ...changes, ...measures, ...reductions] }, sections);
}
