/** The figure that opens the page: what the run has found, across its layers. */
import { asClaimed } from '../../../analysis/claims.js';
import { COMPLEX_NAMES, COMPLEXES } from '../../../topology/diagram.js';
import type { Figure } from '../../kit/figure.js';
import { measureSeries, measureTrend } from '../../kit/measure-trends.js';
import { COMPLEX_COLOURS } from '../../kit/style.js';
import { drawPanels, type Trend } from '../../kit/trend-chart.js';
import { classTrends, testTrends, transferTrends } from '../analysis-figures.js';
import type { Study } from '../study.js';
import { shiftTrend } from '../use/ring-section.js';
import { useTrends } from '../use/section.js';

/** More layers than this need wider panels, and so get three. */
const MOST_LAYERS_IN_FOUR = 20;

/** A loop is a finding by its lead over the rest. Where that was not tested, the longest loops are only shown. */
function loopsTrend(analysis: Study['analysis']): Trend {
  const isTested = !analysis.outdated?.includes('loops');
  const kind = isTested ? (analysis.outdated?.includes('leads') ? 'LeadRatio' : 'Lead') : 'Longest';
  const series = COMPLEXES.map((own) =>
    measureSeries(analysis, `${own}${kind}`, COMPLEX_NAMES[own], COMPLEX_COLOURS[own]),
  );
  return { ...measureTrend(`rips${kind}`, series), title: isTested ? 'Leading loops' : 'Longest loop' };
}

export function drawOverview(study: Study): Promise<Figure[]> {
  const { interventions, ringUses, layers } = study;
  // The sentences beside this figure are corrected across tests, so its marks are too.
  const analysis = asClaimed(study.analysis);
  const all = [...classTrends(analysis), ...testTrends(analysis, 'texts', 'cycle', 'numbers')];
  const named = (...names: string[]): Trend[] => names.flatMap((name) => all.filter((trend) => trend.name === name));
  const probes = named('accuracy', 'regression').map((trend) => ({
    ...trend,
    series: trend.series.filter(({ isReference }, place) => isReference || place === 0),
  }));
  const use = Object.entries(interventions)
    .slice(0, 1)
    .map(([name, results]) => useTrends(name, results, undefined)[0]);
  const steering = Object.entries(ringUses)
    .slice(0, 1)
    .map(([name, results]) => shiftTrend(name, results, ['whole', 'ring', 'rest', 'shuffledRing']));
  return drawPanels(
    'overview',
    [
      ...named('gap'),
      ...steering,
      ...named('periods', 'logarithm'),
      ...transferTrends(analysis).slice(0, 3),
      ...probes,
      ...use,
      loopsTrend(analysis),
      ...named('cluster-gap', 'order'),
    ],
    layers.map(({ name }) => name),
    layers.length > MOST_LAYERS_IN_FOUR ? 3 : 4,
  );
}
