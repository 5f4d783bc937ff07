/** The part of the sweep's page that sets steering along a ring beside its gap, with a dial to turn. */
import { counted } from '../../../core/words.js';
import { type RingUse, SHIFTS, type Shift } from '../../../intervene/results.js';
import { drawChart, type Figure } from '../../kit/figure.js';
import { figureGrid, html, type Markup, rowsTable } from '../../kit/html.js';
import { named } from '../../kit/layer-words.js';
import { ALPHA_BLUE, LABEL_COLOURS, NEUTRAL, RIPS_ORANGE } from '../../kit/style.js';
import { taskSentences } from '../../kit/task-words.js';
import { drawTrends, type Series, type Trend } from '../../kit/trend-chart.js';
import { testTrends } from '../analysis-figures.js';
import type { PageText } from '../page-data.js';
import type { Study } from '../study.js';
import { type PageDial, turnsChart } from './dial-figures.js';
import { bestRingLayer, EFFECT_WORDS, ringVerdicts, SHIFT_NAMES, shiftTable, steeredWords } from './ring-verdicts.js';
import { variantWords } from './verdicts.js';

const LINES: Record<Shift, Pick<Series, 'colour' | 'isReference'>> = {
  whole: { colour: NEUTRAL },
  ring: { colour: RIPS_ORANGE },
  rest: { colour: ALPHA_BLUE },
  shuffledRing: { colour: '#999999', isReference: true },
  random: { colour: '#000000', isReference: true },
  unseen: { colour: LABEL_COLOURS[4], isReference: true },
};

export function shiftTrend(name: string, { layers }: RingUse, shifts: readonly Shift[] = SHIFTS): Trend {
  const series = shifts.map((shift) => ({
    name: SHIFT_NAMES[shift].replace(/^./, (first) => first.toUpperCase()),
    ...LINES[shift],
    points: layers.map((own) => ({
      layer: own.layer,
      value: own[shift].effect,
      interval: LINES[shift].isReference ? undefined : own[shift].interval,
      significant: shift === 'ring' ? own.usesRing : undefined,
    })),
  }));
  return { name, title: 'Steering along the ring', axis: 'Share of the way', series };
}

function dialOn({ cycle, dial: { id, ...dial } }: RingUse): PageDial {
  return { cycle, ...dial };
}

export function pageDials({ ringUses }: Study): Record<string, PageDial> {
  return Object.fromEntries(Object.entries(ringUses).map(([name, results]) => [name, dialOn(results)]));
}

function dialMarkup(name: string, { dial }: RingUse, best: string, text: PageText | undefined): Markup {
  const options = Object.keys(dial.layers)
    .sort()
    .map((layer) => html`<option${layer === best ? html` selected` : ''}>${layer}</option>`);
  const subject = text?.excerpt ? html`<q dir="auto">${text.excerpt}${text.isCut ? '…' : ''}</q>` : 'one text';
  return html`<p>Drag the hand to turn the ring under ${subject}, whose value is ${named(dial.value)}. The rest of its state stays as it was. Of all templates, its answers depend most on the value.</p>
<form class="controls" data-dial="${name}" style="position: static">
<label>Layer <select name="layer">${options}</select></label>
<label>Turn to <input type="range" name="turn" min="0" max="${dial.layers[best].length - 1}" value="0"></label> <output name="shown"></output>
</form>
<div class="figures"><figure style="cursor: pointer; user-select: none"></figure><figure></figure></div>`;
}

export async function ringUsePart(
  { analysis, layers, texts }: Study,
  pageTexts: readonly PageText[],
  name: string,
  results: RingUse,
): Promise<{ body: Markup; figures: Figure[] }> {
  const best = bestRingLayer(results)?.layer;
  const gap = testTrends(analysis, 'cycle').filter(
    (trend) => trend.name === 'gap' && analysis.cycle?.column === results.column,
  );
  const trends = [shiftTrend(name, results), ...gap.map((trend) => ({ ...trend, name: `${name}-gap` }))];
  const figures = [
    ...(await drawTrends(trends, [
      ...new Set([...layers.map((own) => own.name), ...results.layers.map(({ layer }) => layer)]),
    ])),
    ...(best ? [await drawChart(turnsChart(name, dialOn(results), best))] : []),
  ];
  const text = pageTexts[texts.findIndex(({ id }) => id === results.dial.id)];
  const body = html`<h3>The ${steeredWords(results, 'ring')}${variantWords(results)}</h3>
<p>${[...taskSentences(results.task), ...ringVerdicts(results)].join(' ')}</p>
${figureGrid(figures)}
${best ? dialMarkup(name, results, best, text) : ''}
${rowsTable(shiftTable(results))}
<p class="quiet">${EFFECT_WORDS} That is the share of their Kullback-Leibler divergence that it removes, over ${counted(results.texts, 'text')}. ${results.tokens === 'span' ? 'The span’s' : 'All'} tokens move towards a value at least a quarter turn away, by the centroids of other templates.
<b>Whole</b> is the difference of the two centroids, <b>ring</b> its part in the order’s first harmonic, and <b>rest</b> the remainder. <b>Shuffled ring</b> and <b>random</b> are as long as the ring’s shift. <b>Unseen</b> goes to the midpoint of the target’s neighbours.</p>`;
  return { body, figures };
}
