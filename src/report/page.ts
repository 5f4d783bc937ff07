/** The sweep's report: one offline page with its figures inline. */
import { HEAD } from '../core/layers.js';
import { counted, rounded } from '../core/words.js';
import { drawBars } from './bars-figure.js';
import { type BettiAxes, bettiAxes, drawBettiCurves } from './betti-figure.js';
import type { Figure, Report } from './figure.js';
import { findings } from './findings.js';
import { figureGrid, html, htmlDocument, type Markup } from './html.js';
import { drawMap } from './map-figure.js';
import { hasShape, higherDimensions, type LayerResults, type Study } from './study.js';
import { bettiTable, settingsTable } from './tables.js';
import { drawDistortion, drawTrends } from './trend-figures.js';

async function drawLayer(layer: LayerResults, { labels, maxDim }: Study, axes: BettiAxes): Promise<Figure[]> {
  if (!hasShape(layer)) return [];
  return Promise.all([
    drawMap(layer, labels),
    ...higherDimensions({ maxDim }).map((dimension) => drawBars(layer, dimension)),
    drawBettiCurves(layer, axes),
  ]);
}

function layerSection(layer: LayerResults, figures: Figure[]): Markup {
  const role =
    layer.name === HEAD
      ? 'the vector that a classifier reads'
      : Number(layer.name) === 0
        ? 'embeddings'
        : `block ${Number(layer.name)}`;
  const size = hasShape(layer) ? ` · mean distance ${rounded(layer.diagrams.scale)}` : '';
  const contents = hasShape(layer)
    ? figureGrid(figures)
    : html`<p>Every text has the same state here: the layer is one point, with one component and no loops.</p>`;
  return html`<section id="layer-${layer.name}"><h3>Layer ${layer.name} <span class="quiet">${role}${size}</span></h3>${contents}</section>\n`;
}

const LOOPS_GUIDE = html`<li><b>Loops.</b> Each H1 bar is placed by its birth and by how many times its birth it lives to. Alpha fills a
triangle at most 2/√3 ≈ 1.155 times later than Rips does, so every Alpha bar above the dashed line has a Rips partner.
Below the line, Alpha’s bars are counted in cells.</li>`;

const VOIDS_GUIDE = html`<li><b>Voids.</b> The same for H2 bars. Alpha fills a tetrahedron at most √(3/2) ≈ 1.225 times later than Rips does.</li>`;

export async function renderReport(study: Study, onLayer: (done: number) => void): Promise<Report> {
  const { layers, extraction, labels } = study;
  const axes = bettiAxes(layers);
  const layerFigures: Figure[][] = [];
  for (const layer of layers) onLayer(layerFigures.push(await drawLayer(layer, study, axes)));
  const [trends, distortion] = layers.some(hasShape)
    ? [await drawTrends(study), await drawDistortion(study)]
    : [[], []];

  const title = `Layer sweep of ${extraction.input}`;
  const body = html`
<header>
<h1>${title}</h1>
<p class="quiet">${counted(labels.length, 'text')} through ${extraction.model}, ${extraction.pooling} pooling</p>
<nav><a href="#layers">Layers</a> <a href="#trends">Trends</a> <a href="#distortion">Distortion</a> <a href="#betti">Betti numbers</a> <a href="#settings">Settings</a></nav>
</header>
<main>
<h2>In short</h2>
<ul>${findings(study).map((sentence) => html`<li>${sentence}</li>`)}</ul>
<p>These numbers describe this sample. None has been tested against a null model, and totals and counts grow with the
number of texts, so compare them only between runs of equal size.</p>

<h2 id="layers">Layer by layer</h2>
<ul>
<li><b>Map.</b> The texts on the first two principal components of their full states. Homology uses the reduced states, not this picture.</li>
${[LOOPS_GUIDE, VOIDS_GUIDE].slice(0, study.maxDim)}
<li><b>Betti curves.</b> How many bars of each kind are alive at each diameter. Both complexes have the same components. All layers share these axes.</li>
</ul>
<nav aria-label="Layers">${layers.map(({ name }) => html`<a href="#layer-${name}">${name}</a> `)}</nav>
${layers.map((layer, position) => layerSection(layer, layerFigures[position]))}
<h2 id="trends">Trends across layers</h2>
<p>Lengths are divided by each layer’s mean distance. A long H0 bar is often one outlier, not a gap between classes.
A layer that is one point is left blank.</p>
${figureGrid(trends)}

<h2 id="distortion">What the reduction distorted</h2>
<p>The diagrams are of the reduced states. They speak for the full states only as far as distances and neighbours were kept.</p>
${figureGrid(distortion)}

<h2 id="betti">Betti numbers</h2>
<p>At diameters that are multiples of each layer’s mean distance. Choose others with <code>bettiscope report RUN --force --scales 0.5,1</code>.</p>
${bettiTable(study)}

<h2 id="settings">Settings</h2>
${settingsTable(study)}
</main>`;
  return { html: htmlDocument(title, body), figures: [...layerFigures.flat(), ...trends, ...distortion] };
}
