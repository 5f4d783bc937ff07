/** Renders the page of `sweep --checkpoints`. */
import type { TrajectoryStep } from '../../../analysis/trajectory/results.js';
import { range } from '../../../core/arrays.js';
import { HEAD } from '../../../core/layers.js';
import { counted } from '../../../core/words.js';
import { drawChart, type Report } from '../../kit/figure.js';
import { figureGrid, html, htmlDocument, type Markup, rowsTable } from '../../kit/html.js';
import { pageScript } from '../../kit/page-script.js';
import { pageTextsOf } from '../explorer.js';
import { methodsParagraph } from '../methods-paragraph.js';
import type { Study } from '../study.js';
import { heatMaps } from './heat-maps.js';
import { stepMapChart, type TrajectoryMaps } from './map-figure.js';
import { trajectoryRows } from './verdicts.js';

export interface TrajectoryStudy {
  model: string;
  findings: string[];
  /** `folder` holds the step's own run. */
  steps: (TrajectoryStep & { folder: string })[];
  layers: TrajectoryMaps['layers'];
  /** The maps are of the texts of this study, which is the last step's. */
  last: Study;
}

const SAVED_MAP_SIZE = 200;
/** So many maps of the last block are drawn side by side, and saved as files. */
const MOST_SAVED_MAPS = 8;

function controls({ steps, layers }: TrajectoryMaps, layer: string): Markup {
  const options = layers.map(({ name }) => html`<option${name === layer ? html` selected` : ''}>${name}</option>`);
  return html`<form class="controls">
<label>Layer <select name="layer">${options}</select></label>
<label>Step <input type="range" name="step" min="0" max="${steps.length - 1}" value="${steps.length - 1}"> <output name="shown"></output></label>
<button type="button" name="play">Play</button>
</form>`;
}

export async function renderTrajectory({ model, findings, steps, layers, last }: TrajectoryStudy): Promise<Report> {
  const { texts, colourings } = pageTextsOf(last);
  const maps: TrajectoryMaps = {
    steps: steps.map(({ step }) => step),
    texts: texts.map(({ id, label, depth, excerpt }) => ({ id, label, depth, excerpt })),
    colouring: colourings[0],
    layers,
  };
  const names = layers.map(({ name }) => name);
  const lastBlock = names.findLast((name) => name !== HEAD) as string;
  const saved = Math.min(steps.length, MOST_SAVED_MAPS);
  const strip = await Promise.all(
    range(saved).map((mark) =>
      drawChart(stepMapChart(maps, lastBlock, Math.round((mark * (steps.length - 1)) / (saved - 1)), SAVED_MAP_SIZE)),
    ),
  );
  const heat = await Promise.all(heatMaps(steps, names).map(drawChart));
  const title = `Training of ${model}`;
  const body = html`
<header><h1>${title}</h1><p class="quiet">The same ${counted(last.extraction.texts, 'text')} of ${last.extraction.input} through ${counted(steps.length, 'checkpoint')}</p></header>
<main>
<h2>In short</h2>
<ul id="findings">${findings.map((sentence) => html`<li>${sentence}</li>`)}</ul>

<h2>Step against layer</h2>
<p>Each map has its own colour scale. A dot’s test is corrected across the layers of its step, but not across steps or tests, so a lone dot may be chance.
The sentences above are corrected across their tests. They take the steps from the last one back, and stop at the first that fails, which keeps their error at 5% over all steps.
With --all-tests, a dot on a longest loop says only that it is longer than the null’s, as loops of templated texts often are. To stand out, it must also be far ahead of the layer’s other loops.</p>
${figureGrid(heat)}
${rowsTable(trajectoryRows(steps))}

<h2>The map through training</h2>
<p>Each step shows its own first two principal components, turned to match those of the next step, in units of the whole cloud’s radius. It is for looking only.</p>
<div id="stepper">${controls(maps, lastBlock)}
<div class="explained"><figure id="map"></figure><div id="reading" class="reading" aria-live="polite"></div></div></div>
${figureGrid(strip, 'four')}

<h2>Each step’s own report</h2>
<nav>${steps.map(({ step, folder }) => html`<a href="${folder}/report.html">Step ${step}</a> `)}</nav>

<h2>Methods</h2>
<p>Every step was swept as the last one was. ${methodsParagraph(last)}</p>
</main>`;
  const figures = [...heat, ...strip];
  return { html: htmlDocument(title, body, await pageScript('trajectory', figures, maps)), figures };
}
