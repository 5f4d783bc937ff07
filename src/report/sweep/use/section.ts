/** The section of the sweep's page that sets interventions beside the probe. */
import type { Analysis } from '../../../analysis/results.js';
import { counted } from '../../../core/words.js';
import { type Effect, INTERVENTIONS, type Intervention, type Interventions } from '../../../intervene/results.js';
import type { Figure } from '../../kit/figure.js';
import { figureGrid, html, type Markup, rowsTable } from '../../kit/html.js';
import { named } from '../../kit/layer-words.js';
import { measureSeries } from '../../kit/measure-trends.js';
import { ALPHA_BLUE, NEUTRAL, RIPS_ORANGE } from '../../kit/style.js';
import { taskSentences } from '../../kit/task-words.js';
import { drawTrends, type Series, type Trend, type TrendPoint } from '../../kit/trend-chart.js';
import type { PageTexts } from '../page-data.js';
import type { Study } from '../study.js';
import { ringUsePart } from './ring-section.js';
import { probeOf, untouchedAccuracy, useRows, useVerdicts, variantWords } from './verdicts.js';

const LINES: Record<Intervention, Omit<Series, 'points'>> = {
  steered: { name: 'Steered', colour: RIPS_ORANGE },
  erased: { name: 'Erased', colour: NEUTRAL },
  random: { name: 'Random', colour: '#000000', isReference: true },
  shuffled: { name: 'Shuffled labels', colour: '#999999', isReference: true },
};

export function useTrends(name: string, results: Interventions, analysis: Analysis | undefined): Trend[] {
  const lines = (pointOf: (effect: Effect) => Omit<TrendPoint, 'layer'>, isTested = false): Series[] =>
    INTERVENTIONS.map((own) => ({
      ...LINES[own],
      points: results.layers.map((layer) => {
        const { value, interval } = pointOf(layer[own]);
        const significant = isTested && own === 'steered' ? layer.used : undefined;
        return { layer: layer.layer, value, interval: LINES[own].isReference ? undefined : interval, significant };
      }),
    }));
  const changed = lines((effect) => ({ value: effect.changed, interval: effect.changedInterval }), true);
  const probed = probeOf(results, analysis);
  const [measure, score] =
    probed?.label.kind === 'numbers' ? (['probeR2', 'R²'] as const) : (['probeAccuracy', 'accuracy'] as const);
  const probe = probed ? [measureSeries(probed, measure, `Probe’s ${score}`, ALPHA_BLUE)] : [];
  return [
    {
      name,
      title: probed ? 'Held and used' : 'Predictions that change',
      axis: probed ? `Share changed; probe’s ${score}` : 'Share changed',
      series: [...changed, ...probe],
    },
    {
      name: `${name}-margin`,
      title: 'Margin of the predicted class',
      axis: 'Mean change, in log odds',
      series: lines((effect) => ({ value: effect.marginChange, interval: effect.marginChangeInterval })),
    },
    {
      name: `${name}-accuracy`,
      title: 'The model’s accuracy',
      axis: 'Change',
      series: lines((effect) => ({
        value: effect.accuracyChange,
        interval: effect.accuracyChangeInterval ?? undefined,
      })),
    },
  ];
}

function describeTrial(results: Interventions): string {
  const { classes, texts, groups, direction } = results;
  const tokens = results.tokens === 'span' ? 'The span’s' : 'All';
  const fitted = direction === 'mean' ? 'their mean' : 'the run’s pooled states';
  const values = classes.length > 4 ? `${classes.length} values` : classes.map(({ name }) => named(name)).join(', ');
  return `${counted(texts, 'text')}${groups < texts ? ` in ${counted(groups, 'group')}` : ''}, with ${values}. ${tokens} tokens are changed, along directions from ${fitted}.${untouchedAccuracy(results)} The table gives the share of predictions that change, and the mean change in margin.`;
}

const COLUMN_GUIDE = html`<p>A probe shows only that a layer holds a column. Here one layer is changed, and the model runs on. <b>Steering</b> adds the difference
from the text’s class mean to another’s, and <b>erasing</b> sets the coordinates along those differences to their mean. Each direction is fitted on other texts.
A layer counts as using the column if steering changes more predictions than a <b>random</b> direction of the same length, and moves the margin further than the direction of <b>shuffled labels</b> does by chance.</p>`;

export async function useSection(study: Study, { texts }: PageTexts): Promise<{ body: Markup; figures: Figure[] }> {
  const { interventions, ringUses, analysis, layers } = study;
  const [parts, figures]: [Markup[], Figure[]] = [[], []];
  for (const [name, results] of Object.entries(ringUses)) {
    const part = await ringUsePart(study, texts, name, results);
    parts.push(part.body);
    figures.push(...part.figures);
  }
  if (Object.keys(interventions).length > 0) parts.push(COLUMN_GUIDE);
  for (const [name, results] of Object.entries(interventions)) {
    const own = await drawTrends(useTrends(name, results, analysis), [
      ...new Set([...layers.map((layer) => layer.name), ...results.layers.map(({ layer }) => layer)]),
    ]);
    figures.push(...own);
    parts.push(html`<h3>${named(results.column)}${variantWords(results)}</h3>
<p>${[...taskSentences(results.task), ...useVerdicts(results, analysis)].join(' ')}</p>
${figureGrid(own)}
${rowsTable(useRows(results))}
<p class="quiet">${describeTrial(results)}</p>`);
  }
  return { body: html`${parts}`, figures };
}
