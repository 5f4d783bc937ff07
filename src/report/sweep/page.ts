/** Renders the page of `sweep` and `report`. */

import type { LayoutName } from '../../analysis/maps.js';
import { counted } from '../../core/words.js';
import type { Chart } from '../kit/chart.js';
import { drawChart, type Figure, type Report } from '../kit/figure.js';
import { html, htmlDocument, type Markup } from '../kit/html.js';
import { named } from '../kit/layer-words.js';
import { openingOf, pageScript } from '../kit/page-script.js';
import { pageLayer, pageTextsOf } from './explorer.js';
import { findings } from './findings.js';
import { bettiAxes } from './layer/betti-figure.js';
import { longBarsChart } from './layer/longest-figure.js';
import { mapChart } from './layer/map-figure.js';
import { modelWords, siteWords } from './methods-paragraph.js';
import { headlines } from './opening/headlines.js';
import { drawOverview } from './opening/overview.js';
import type { ExplorerData, PageLayer, PageTexts } from './page-data.js';
import { sectionsOf } from './sections.js';
import type { Study } from './study.js';
import { pageDials } from './use/ring-section.js';

/** The saved maps are coloured by label, by a cycle's values, by angles and by clusters. Only the browser draws the other colourings. */
function layerCharts({ name, shape }: PageLayer, { texts, colourings, columns }: PageTexts): Chart[] {
  if (!shape) return [];
  const maps = (Object.keys(shape.maps.positions) as LayoutName[]).map((layout) =>
    mapChart(name, shape.maps, texts, colourings, { layout, colouring: colourings[0] }),
  );
  for (const colouring of [columns.find(({ kind }) => kind === 'cycle'), ...Object.values(shape.found)])
    if (colouring) maps.push(mapChart(name, shape.maps, texts, colourings, { layout: 'pca', colouring }));
  return [...maps, longBarsChart(name, shape.barcode), ...shape.charts];
}

/** Says what the headlines rest on, with whatever would change how they are read. */
function subtitleOf({ extraction, analysis: { rows, within } }: Study): string {
  const { texts, textsRead, pooling, truncated, trained } = extraction;
  return [
    `${counted(texts, 'text')}${texts < textsRead ? ` of ${textsRead.toLocaleString('en-US')}` : ''} through ${modelWords(extraction)}`,
    pooling && `${pooling} pooling`,
    extraction.site && siteWords(extraction.site),
    rows.length < texts && `${rows.length.toLocaleString('en-US')} analysed`,
    truncated > 0 && `${truncated} truncated`,
    within && `without the means of ${named(within.column)}`,
    trained.texts > 0 && !trained.excluded && 'including texts that the model learnt from',
  ]
    .filter(Boolean)
    .join(', ');
}

function explanationLinks({ explanationPages }: Study): Markup[] {
  return Object.entries(explanationPages).map(
    ([view, file]) =>
      html`<a class="other-page" href="${file}">Explanations by ${view.replace('-', ' of layer ')}</a> `,
  );
}

export async function renderReport(study: Study, onLayer: (done: number) => void): Promise<Report> {
  const [pageTexts, axes] = [pageTextsOf(study), bettiAxes(study.layers)];
  const layers = study.layers.map((layer) => pageLayer(layer, study, axes, pageTexts.colourings[0]));
  const layerFigures: Figure[][] = [];
  for (const layer of layers)
    onLayer(layerFigures.push(await Promise.all(layerCharts(layer, pageTexts).map(drawChart))));
  const [overview, sections] = [await drawOverview(study), await sectionsOf(study, pageTexts)];
  const inline = [...overview, ...sections.flatMap(({ figures }) => figures)];
  const data: Omit<ExplorerData, 'tables'> = { ...pageTexts, layers, dials: pageDials(study) };
  const exact = [...pageTexts.colourings, ...pageTexts.columns].map(({ values }) => values);
  const title = `Layer sweep of ${study.extraction.input}`;
  const body = html`
<header>
<h1>${title}</h1>
<p class="quiet">${subtitleOf(study)}</p>
<nav>${sections.map(({ id, link }) => html`<a href="#${id}">${link}</a> `)}${explanationLinks(study)}</nav>
</header>
<main>
${openingOf(overview, headlines(study), findings(study))}
${sections.map(({ id, heading, body: own }) => html`<h2 id="${id}" tabindex="-1">${heading}</h2>\n${own}\n`)}
</main>`;
  return {
    html: htmlDocument(title, body, { ...(await pageScript('explorer', inline, data)), exact }),
    figures: [...layerFigures.flat(), ...inline],
  };
}
