/** The sections of the sweep's page. One that does not apply to the run is left out, and so is prose about what it lacks. */
import { TEST_NAMES, TESTS } from '../../analysis/tests.js';
import { counted } from '../../core/words.js';
import { REDUCERS } from '../../reduce/reducers.js';
import { drawChart, type Figure } from '../kit/figure.js';
import { verdictOf } from '../kit/findings/sentences.js';
import { testRows, testsNote } from '../kit/findings/table.js';
import { transferTable } from '../kit/findings/transfer-words.js';
import { type Content, figureGrid, html, type Markup, rowsTable } from '../kit/html.js';
import { named } from '../kit/layer-words.js';
import { taskSentences } from '../kit/task-words.js';
import { drawTrends, type Trend } from '../kit/trend-chart.js';
import {
  ckaChart,
  classTrends,
  geometryTrends,
  reductionTrends,
  testTrends,
  transferTrends,
} from './analysis-figures.js';
import { explorerMarkup } from './explorer.js';
import { mapsSentence, methodsParagraph } from './methods-paragraph.js';
import { periodCharts } from './number-figures.js';
import type { PageTexts } from './page-data.js';
import { ringCharts } from './ring-figure.js';
import type { Study } from './study.js';
import { bettiTable } from './tables.js';
import { diagramTrends, distortionTrends, lensTrend } from './trend-figures.js';
import { useSection } from './use/section.js';

export interface Section {
  id: string;
  /** The page's links call it this. */
  link: string;
  heading: string;
  body: Markup;
  figures: Figure[];
}

const LOOPS_GUIDE = html`<li><b>Loops.</b> Each H1 bar is placed by its birth and by how many times its birth it lives to. Alpha fills a
triangle at most 2/√3 ≈ 1.155 times later than Rips does, so every Alpha bar above the dashed line has a Rips partner.
Below the line, Alpha’s bars are counted in cells. It finds thousands of those in pure noise too.</li>`;

const VOIDS_GUIDE = html`<li><b>Voids.</b> The same for H2 bars, which are not tested. Alpha fills a tetrahedron at most √(3/2) ≈ 1.225 times later than Rips does.</li>`;

const LEAD_GUIDE = html`<p>A loop is a finding only if it stands out: alone or with up to two others, it is further ahead of the layer’s other loops than in noise, clusters, lattices and open curves, and it is closed without a long jump.
A long loop among many, as crossed templates make, does not show a ring.</p>
<p>The null keeps each layer’s covariance and its texts’ distances from the mean, and nothing else. To exceed it is to
differ from that noise, which does not make a feature meaningful. Not to exceed it shows no absence of weaker ones.</p>`;

function only(isWanted: unknown, content: Content): Content {
  return isWanted ? content : '';
}

function across({ layers }: Study, trends: Trend[]): Promise<Figure[]> {
  return drawTrends(
    trends,
    layers.map(({ name }) => name),
  );
}

async function ring(study: Study): Promise<Section | undefined> {
  const { analysis } = study;
  if (!analysis.cycle) return undefined;
  const [centroids, trends] = [
    await Promise.all(ringCharts(analysis).map(drawChart)),
    await across(study, testTrends(analysis, 'cycle')),
  ];
  const body = html`<p>Each point is the mean state of one value. A line is ordered too, so a ring must also have no wide gap. Gaps are in steps between neighbours.
A value that stands apart, or values that alternate, make no gap. The tests use all dimensions: two of them can bend an open curve into a horseshoe.</p>
${figureGrid(centroids, 'wide')}
${figureGrid(trends)}`;
  const heading = `Is the order of ${named(analysis.cycle.column)} a ring?`;
  return { id: 'ring', link: 'Ring', heading, body, figures: [...centroids, ...trends] };
}

async function numbers(study: Study): Promise<Section | undefined> {
  const { analysis } = study;
  if (!analysis.numbers) return undefined;
  const charts = periodCharts(analysis);
  const [spectrum, planes] = [
    await Promise.all(charts.spectrum.map(drawChart)),
    await Promise.all(charts.planes.map(drawChart)),
  ];
  const trends = await across(study, testTrends(analysis, 'numbers'));
  const body = html`<p>${verdictOf(analysis, 'trend')} ${verdictOf(analysis, 'periods')}</p>
<p>A period is a peak that stands out from the frequencies on both sides of it, once the trend is out. Taken modulo anything, even a line is in order.</p>
${figureGrid(spectrum, 'wide')}
${figureGrid(planes, 'two')}
${figureGrid(trends)}`;
  const heading = `The shape of ${named(analysis.numbers.column)}`;
  return { id: 'numbers', link: 'Numbers', heading, body, figures: [...spectrum, ...planes, ...trends] };
}

async function transfer(study: Study): Promise<Section | undefined> {
  const { analysis } = study;
  if (!analysis.transfer) return undefined;
  const figures = await across(study, transferTrends(analysis));
  const body = html`<p>${verdictOf(analysis, 'transfer')} ${verdictOf(analysis, 'inversion')}</p>
<p>A ring or a star marks answers that are shown to go with the labels, or against them. A probe that goes against them has found a direction whose meaning turns round between the two sets of texts.</p>
${figureGrid(figures)}
${only(
  analysis.layers.some((own) => own.transfer),
  rowsTable(transferTable(analysis)),
)}`;
  return {
    id: 'transfer',
    link: 'Transfer',
    heading: `The probe across ${named(analysis.transfer.column)}`,
    body,
    figures,
  };
}

async function use(study: Study, pageTexts: PageTexts): Promise<Section | undefined> {
  if (Object.keys({ ...study.interventions, ...study.ringUses }).length === 0) return undefined;
  return { id: 'use', link: 'Use', heading: 'Does the model use it?', ...(await useSection(study, pageTexts)) };
}

async function lens(study: Study): Promise<Section | undefined> {
  const { task } = study.extraction;
  if (!task) return undefined;
  const figures = await across(study, [lensTrend(task)]);
  const body = html`<p>${taskSentences(task)}</p>
<p>The logit lens reads each layer with the model’s own head, as if it were the last. A layer may hold the answer in a form that the head cannot read.</p>
${figureGrid(figures)}`;
  return { id: 'lens', link: 'Answers', heading: 'The answers, layer by layer', body, figures };
}

function layerByLayer(study: Study, pageTexts: PageTexts): Section {
  const { extraction, texts, analysis, homology } = study;
  const sampled = html`<p>Maps, longest bars and tests are of ${counted(texts.length, 'text')}, reduced on their own. Diagrams and Betti curves are of ${homology.texts}, reduced among all ${extraction.texts}, so no bar is ringed in them.</p>`;
  const within = analysis.within
    ? html`<p>Maps, longest bars and tests are without the means of ${named(analysis.within.column)}. Diagrams and Betti curves are of the states as they were.</p>`
    : '';
  const body = html`${only(texts.length < extraction.texts, sampled)}${within}${explorerMarkup(study, pageTexts)}
<ul>
<li><b>Map.</b> For looking only${only(
    study.layers.some(({ maps }) => maps?.positions.umap),
    `: UMAP ${study.tsne ? 'and t-SNE invent' : 'invents'} rings and gaps`,
  )}. Homology uses the reduced states, not this picture.</li>
<li><b>Longest bars.</b> An H0 bar is named by the sizes of the parts that it joins. Most only split off an outlier.</li>
${[LOOPS_GUIDE, VOIDS_GUIDE].slice(0, homology.maxDim)}
<li><b>Betti curves.</b> How many bars of each kind are alive at each diameter. Both complexes have the same components. All layers share these axes.</li>
</ul>`;
  return { id: 'layers', link: 'Layers', heading: 'Layer by layer', body, figures: [] };
}

async function tests(study: Study): Promise<Section | undefined> {
  const { analysis } = study;
  if (analysis.layers.length === 0) return undefined;
  const hasNull = TEST_NAMES.some((name) => TESTS[name].draw && analysis.layers[0].tests[name]);
  const figures = await across(study, testTrends(analysis, 'texts'));
  const body = html`${hasNull ? LEAD_GUIDE : html`<p>No null was drawn, so these only describe the texts.</p>`}
${figureGrid(figures)}
${rowsTable(testRows(analysis))}
<p class="quiet">${testsNote(analysis)}</p>`;
  return {
    id: 'tests',
    link: 'Tests',
    heading: hasNull ? 'What differs from noise' : 'Loops and clusters',
    body,
    figures,
  };
}

async function classes(study: Study): Promise<Section | undefined> {
  const { analysis } = study;
  const figures = await across(study, classTrends(analysis));
  if (figures.length === 0) return undefined;
  const isProbed = figures.some(({ name }) => name === 'accuracy' || name === 'regression');
  const hasLengths = figures.some(({ name }) => name === 'length');
  const hasClasses = analysis.classes.length > 0;
  const body = html`<p>Topology says something new only where these plain measures do not.
${only(hasClasses && hasLengths, 'Classes that differ in the lengths of their texts will differ in spread and shape wherever a layer tracks length.')}
${only(isProbed, 'The probe’s band is each layer’s own interval, so layers whose bands overlap are not shown to differ.')}</p>
${figureGrid(figures)}`;
  const link = hasClasses ? 'Classes' : isProbed ? 'Probe' : 'Length';
  const heading = isProbed ? `${link}${hasLengths ? ', and length as a confound' : ''}` : 'Length as a confound';
  return { id: 'classes', link, heading, body, figures };
}

async function geometry(study: Study): Promise<Section | undefined> {
  const { analysis, reduction } = study;
  const cka = analysis.layers.length > 1 ? [await drawChart(ckaChart(analysis))] : [];
  const figures = [...(await across(study, geometryTrends(analysis))), ...cka];
  if (figures.length === 0) return undefined;
  const advice = html`<p>Where a few coordinates hold much of the variance, they decide every distance. <code>--standardize</code> evens them out.</p>`;
  const body = html`${only(!reduction.standardize, advice)}${figureGrid(figures)}`;
  return {
    id: 'geometry',
    link: 'Geometry',
    heading: `Geometry${cka.length > 0 ? ', and layer against layer' : ''}`,
    body,
    figures,
  };
}

async function diagrams(study: Study): Promise<Section> {
  const figures = await across(study, diagramTrends(study));
  const body = html`<p>These describe the sample, and are not tested. Totals and counts grow with the number of texts, so compare them only between runs of equal size.</p>
${figureGrid(figures)}
<h3>Betti numbers</h3>
<p>At diameters that are multiples of each layer’s mean distance. Choose others with <code>bettiscope report RUN --force --scales 0.5,1</code>.</p>
${bettiTable(study)}`;
  return { id: 'trends', link: 'Diagrams', heading: 'The diagrams across layers', body, figures };
}

async function distortion(study: Study): Promise<Section | undefined> {
  if (REDUCERS[study.reduction.method].keepsAll) return undefined;
  const figures = await across(study, [...distortionTrends(study), ...reductionTrends(study.analysis)]);
  if (figures.length === 0) return undefined;
  const body = html`<p>The diagrams are of the reduced states. They speak for the full states only as far as distances, neighbours and bars were kept.</p>
${figureGrid(figures)}`;
  return { id: 'distortion', link: 'Reduction', heading: 'What the reduction changed', body, figures };
}

function methods(study: Study): Section {
  const body = html`<p>${methodsParagraph(study)} ${mapsSentence(study)}</p>`;
  return { id: 'methods', link: 'Methods', heading: 'Methods', body, figures: [] };
}

export async function sectionsOf(study: Study, pageTexts: PageTexts): Promise<Section[]> {
  const sections: Section[] = [];
  for (const make of [
    numbers,
    ring,
    use,
    transfer,
    lens,
    layerByLayer,
    tests,
    classes,
    geometry,
    diagrams,
    distortion,
    methods,
  ]) {
    const section = await make(study, pageTexts);
    if (section) sections.push(section);
  }
  return sections;
}
