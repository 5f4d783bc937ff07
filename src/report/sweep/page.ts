/** Renders the page of `sweep` and `report`. */

import type { LayoutName } from '../../analysis/maps.js';
import { LEADING_RATIO } from '../../analysis/test-names.js';
import { counted } from '../../core/words.js';
import type { Chart } from '../kit/chart.js';
import { drawChart, type Figure, type Report } from '../kit/figure.js';
import { figureGrid, html, htmlDocument, type Markup, rowsTable } from '../kit/html.js';
import { named } from '../kit/layer-words.js';
import { pageScript } from '../kit/page-script.js';
import { drawTrends } from '../kit/trend-chart.js';
import { ckaChart, classTrends, geometryTrends, nullTrends, reductionTrends, ringTrends } from './analysis-figures.js';
import { bettiAxes } from './betti-figure.js';
import { explorerMarkup, pageLayer, pageTextsOf } from './explorer.js';
import { findings } from './findings.js';
import { mapChart } from './map-figure.js';
import { mapsSentence, methodsParagraph, modelWords } from './methods-paragraph.js';
import type { ExplorerData, PageLayer, PageTexts } from './page-data.js';
import { ringCharts } from './ring-figure.js';
import { lengthUnit, type Study } from './study.js';
import { bettiTable } from './tables.js';
import { testRows, testsNote } from './test-words.js';
import { diagramTrends, distortionTrends } from './trend-figures.js';
import { useSection } from './use/section.js';

const LOOPS_GUIDE = html`<li><b>Loops.</b> Each H1 bar is placed by its birth and by how many times its birth it lives to. Alpha fills a
triangle at most 2/√3 ≈ 1.155 times later than Rips does, so every Alpha bar above the dashed line has a Rips partner.
Below the line, Alpha’s bars are counted in cells. It finds thousands of those in pure noise too.</li>`;

const VOIDS_GUIDE = html`<li><b>Voids.</b> The same for H2 bars, which are not tested. Alpha fills a tetrahedron at most √(3/2) ≈ 1.225 times later than Rips does.</li>`;

/** The saved maps are coloured by label, and by a loop's angles. Only the browser draws the other colourings. */
function layerCharts({ name, shape }: PageLayer, { texts, colourings }: PageTexts): Chart[] {
  if (!shape) return [];
  const maps = (Object.keys(shape.maps.positions) as LayoutName[]).map((layout) =>
    mapChart(name, shape.maps, texts, colourings, { layout, colouring: colourings[0] }),
  );
  if (shape.angles)
    maps.push(mapChart(name, shape.maps, texts, colourings, { layout: 'pca', colouring: shape.angles }));
  return [...maps, shape.barsChart, ...shape.charts];
}

type Sections = Record<'centroids' | 'ring' | 'tests' | 'classes' | 'geometry' | 'diagrams' | 'reduction', Figure[]>;

async function drawSections(study: Study): Promise<Sections> {
  const { analysis, layers } = study;
  const names = layers.map(({ name }) => name);
  const cka = analysis.layers.length > 1 ? [await drawChart(ckaChart(analysis))] : [];
  return {
    centroids: await Promise.all(ringCharts(analysis).map(drawChart)),
    ring: await drawTrends(ringTrends(analysis), names),
    tests: await drawTrends(nullTrends(analysis), names),
    classes: await drawTrends(classTrends(analysis, lengthUnit(study)), names),
    geometry: [...(await drawTrends(geometryTrends(analysis), names)), ...cka],
    diagrams: await drawTrends(diagramTrends(study), names),
    reduction: await drawTrends([...distortionTrends(study), ...reductionTrends(analysis)], names),
  };
}

function ringSection({ analysis: { cycle } }: Study, { centroids, ring }: Sections): Markup | string {
  if (!cycle) return '';
  return html`<h2 id="ring">A ring in the order of ${named(cycle.column)}</h2>
<p>Each point is the mean state of one value. A line is ordered too, so a ring must also hold a cycle that goes once round, and
close more tightly than open curves fitted to the same points. The tests use all dimensions: two of them can bend an open curve into a horseshoe.</p>
${figureGrid(centroids, 'wide')}
${figureGrid(ring)}
`;
}

function pageBody(title: string, study: Study, pageTexts: PageTexts, sections: Sections, use: Markup | string): Markup {
  const { extraction, texts, analysis, homology } = study;
  const pooling = extraction.pooling ? `, ${extraction.pooling} pooling` : '';
  const sampled =
    texts.length < extraction.texts
      ? html`<p>Maps, longest bars and tests are of ${counted(texts.length, 'text')}, reduced on their own. Diagrams and Betti curves are of ${homology.texts}, reduced among all ${extraction.texts}, so no bar is ringed in them.</p>`
      : '';
  const within = analysis.within
    ? html`<p>Maps, longest bars and tests are without the means of ${named(analysis.within.column)}. Diagrams and Betti curves are of the states as they were.</p>`
    : '';
  return html`
<header>
<h1>${title}</h1>
<p class="quiet">${counted(extraction.texts, 'text')} through ${modelWords(extraction)}${pooling}</p>
<nav>${analysis.cycle ? html`<a href="#ring">Ring</a> ` : ''}${use && html`<a href="#use">Use</a> `}<a href="#layers">Layers</a> <a href="#tests">Tests</a> <a href="#classes">Classes</a> <a href="#geometry">Geometry</a> <a href="#trends">Diagrams</a> <a href="#distortion">Reduction</a> <a href="#methods">Methods</a></nav>
</header>
<main>
<h2>In short</h2>
<ul id="findings">${findings(study).map((sentence) => html`<li>${sentence}</li>`)}</ul>

${ringSection(study, sections)}${use}
<h2 id="layers">Layer by layer</h2>
${sampled}${within}${explorerMarkup(study, pageTexts)}
<ul>
<li><b>Map.</b> For looking only: UMAP and t-SNE invent rings and gaps. Homology uses the reduced states, not this picture.</li>
<li><b>Longest bars.</b> An H0 bar is named by the sizes of the parts that it joins. Most only split off an outlier.</li>
${[LOOPS_GUIDE, VOIDS_GUIDE].slice(0, homology.maxDim)}
<li><b>Betti curves.</b> How many bars of each kind are alive at each diameter. Both complexes have the same components. All layers share these axes.</li>
</ul>

<h2 id="tests">What differs from noise</h2>
<p>A loop is a finding only if it stands out: it is ${LEADING_RATIO} times as long as the layer’s second, further ahead of it than in noise, and closed without a long jump.
A long loop among many, as crossed templates make, is no ring.</p>
<p>The null keeps each layer’s covariance and its texts’ distances from the mean, and nothing else. To exceed it is to
differ from that noise, which does not make a feature meaningful. Not to exceed it shows no absence of weaker ones.</p>
${figureGrid(sections.tests)}
${rowsTable(testRows(analysis))}
<p class="quiet">${testsNote(analysis)} Lengths are in mean distances.</p>

<h2 id="classes">Classes, and length as a confound</h2>
<p>Topology says something new only where these plain measures do not. Classes that differ in the lengths of
their texts will differ in spread and shape wherever a layer tracks length. The probe’s band is each layer’s own interval, so layers whose bands overlap are not shown to differ.</p>
${figureGrid(sections.classes)}

<h2 id="geometry">Geometry, and layer against layer</h2>
<p>Where a few coordinates hold much of the variance, they decide every distance. <code>--standardize</code> evens them out.</p>
${figureGrid(sections.geometry)}

<h2 id="trends">The diagrams across layers</h2>
<p>These describe the sample, and are not tested. Totals and counts grow with the number of texts, so compare them only between runs of equal size.</p>
${figureGrid(sections.diagrams)}
<h3>Betti numbers</h3>
<p>At diameters that are multiples of each layer’s mean distance. Choose others with <code>bettiscope report RUN --force --scales 0.5,1</code>.</p>
${bettiTable(study)}

<h2 id="distortion">What the reduction changed</h2>
<p>The diagrams are of the reduced states. They speak for the full states only as far as distances, neighbours and bars were kept.</p>
${figureGrid(sections.reduction)}

<h2 id="methods">Methods</h2>
<p>${methodsParagraph(study)} ${mapsSentence(study)}</p>
</main>`;
}

export async function renderReport(study: Study, onLayer: (done: number) => void): Promise<Report> {
  const [pageTexts, axes] = [pageTextsOf(study), bettiAxes(study.layers)];
  const layers = study.layers.map((layer) => pageLayer(layer, study, axes));
  const layerFigures: Figure[][] = [];
  for (const layer of layers)
    onLayer(layerFigures.push(await Promise.all(layerCharts(layer, pageTexts).map(drawChart))));
  const sections = await drawSections(study);
  const use = await useSection(study);
  const inline = [...Object.values(sections).flat(), ...use.figures];
  const data: Omit<ExplorerData, 'tables'> = { ...pageTexts, layers };
  const title = `Layer sweep of ${study.extraction.input}`;
  return {
    html: htmlDocument(
      title,
      pageBody(title, study, pageTexts, sections, use.markup),
      await pageScript('explorer', inline, data),
    ),
    figures: [...layerFigures.flat(), ...inline],
  };
}
