/** The part of the report in which a reader chooses a layer: its markup, and the data that its script draws from. */

import type { LayoutName } from '../../analysis/maps.js';
import { exceeds, type LayerAnalysis, shapeClasses } from '../../analysis/results.js';
import { range } from '../../core/arrays.js';
import { HEAD, isImported } from '../../core/layers.js';
import { seededRandom, shuffled } from '../../core/random.js';
import { rounded, shortened } from '../../core/words.js';
import { halvesOf, wholeText } from '../../data/pairs.js';
import { findSpan } from '../../data/spans.js';
import { barsOf, COMPLEXES } from '../../topology/diagram.js';
import { html, type Markup } from '../kit/html.js';
import { bestOf, passing } from '../kit/layer-words.js';
import { fixed, withInterval } from '../kit/numbers.js';
import type { TintedSpan } from '../kit/sides.js';
import { diagramChart } from './layer/bars-figure.js';
import { type BettiAxes, bettiChart } from './layer/betti-figure.js';
import { classChart } from './layer/class-figure.js';
import { columnColourings, labelColouring, readingColourings } from './layer/colourings.js';
import { angleBars, foundColourings } from './layer/found.js';
import { longBars } from './layer/longest-bars.js';
import { type Colouring, LAYOUT_NAMES } from './layer/map-figure.js';
import type { PageLayer, PageText, PageTexts } from './page-data.js';
import { higherDimensions, type LayerResults, type ShownText, type Study } from './study.js';

function attributionOf({ explanation }: ShownText, shown: number): PageText['attribution'] {
  if (!explanation || shown === 0) return undefined;
  const spans = explanation.players
    .filter(({ start }) => (start as number) < shown)
    .map(
      ({ start, end, shap, unseen, unknown }) =>
        [start, end, unseen ? null : Number(shap.toPrecision(3)), ...(unknown ? [0, true] : [])] as TintedSpan,
    );
  return { target: explanation.target, spans };
}

/** The excerpt starts late where it would otherwise miss the span. */
function excerptOf(
  shown: ShownText,
  { excerpt: length, extraction }: Study,
): Pick<PageText, 'excerpt' | 'isCut' | 'span' | 'attribution'> {
  const text = wholeText(shown);
  const found = extraction.pooling === 'span' && length > 0 ? findSpan(shown, shown.span as string) : undefined;
  const [start, end] = found
    ? [found.start, found.end].map((place) => place + halvesOf(shown)[found.half].offset)
    : [0, 0];
  const from = end > length ? Math.max(0, start - Math.floor(length / 2)) : 0;
  const excerpt = text.slice(from, from + length).toWellFormed();
  return {
    excerpt: from > 0 ? `…${excerpt.slice(1)}` : excerpt,
    isCut: text.length > from + length,
    span: found && [start - from, end - from],
    attribution: from > 0 ? undefined : attributionOf(shown, length),
  };
}

export function pageTextsOf(study: Study): PageTexts {
  const { texts } = study;
  const depths = shuffled(range(texts.length), seededRandom(0, 'drawing order'));
  const labels = labelColouring(study);
  return {
    colourings: [labels, ...readingColourings(study)],
    columns: columnColourings(study, labels),
    classes: study.extraction.classes ?? [],
    lengthUnit: study.analysis.lengthUnit,
    texts: texts.map((shown, position) => ({
      id: shown.id,
      label: shown.label,
      length: shown.length,
      truncated: shown.truncated,
      depth: depths[position],
      ...excerptOf(shown, study),
    })),
  };
}

function summaryOf({ name, diagrams, analysis }: LayerResults, { extraction, analysis: { within } }: Study): string {
  if (!analysis)
    return `Every text has the same state at layer ${name}${within && diagrams.scale > 0 ? ', once the means are taken out' : ''}: it is one point, with one component and no loops.`;
  const depth = Number(name) === 0 ? 'the embeddings' : `block ${Number(name)}`;
  const role =
    name === HEAD
      ? 'the vector that a classifier reads'
      : isImported(extraction)
        ? `imported${extraction.arrays?.[name] ? ` from “${extraction.arrays[name]}”` : ''}`
        : depth;
  const { probeAccuracy, intrinsicDimension } = analysis.measures;
  const probe =
    probeAccuracy === undefined ? '' : `, probe accuracy ${withInterval(probeAccuracy, analysis.probeInterval)}`;
  return `Layer ${name} is ${role}. Mean distance ${rounded(diagrams.scale)}, intrinsic dimension ${fixed(intrinsicDimension, 1)}${probe}.`;
}

/** The null is drawn for the analysed texts, so no bar is marked in the diagrams of a larger run. */
function loopsPastNull(
  { diagrams }: LayerResults,
  { tests }: LayerAnalysis,
  study: Study,
): { birth: number; death: number }[] {
  if (study.texts.length < study.extraction.texts || study.analysis.within) return [];
  // The diagrams are of states rounded to float32.
  const slack = 1 + 1e-4;
  return COMPLEXES.flatMap((complex) =>
    (tests[`${complex}Loop`]?.significant ? barsOf(diagrams[complex][1]) : [])
      .map(([birth, death]) => ({ birth: birth / diagrams.scale, death: death / diagrams.scale }))
      .filter(({ birth, death }) => exceeds((death - birth) * slack, tests[`${complex}Loop`])),
  );
}

export function pageLayer(layer: LayerResults, study: Study, axes: BettiAxes, { styles = [] }: Colouring): PageLayer {
  const { name, analysis, maps, classLoops } = layer;
  const summary = summaryOf(layer, study);
  if (!analysis || !maps) return { name, summary };
  const positions = new Map(study.texts.map(({ row }, position) => [row, position]));
  const bars = longBars(analysis);
  const classes = shapeClasses(study.analysis);
  const charts = [
    ...higherDimensions(study.homology).map((dimension) =>
      diagramChart(layer, dimension, dimension === 1 ? loopsPastNull(layer, analysis, study) : []),
    ),
    bettiChart(layer, axes),
    ...(classes.length > 0 ? [classChart(name, classLoops, classes, styles)] : []),
  ];
  const pageBars = bars.map(({ name, verdict, rows, isCycle }) => ({
    name,
    verdict,
    isCycle,
    texts: rows.map((row) => positions.get(row) as number),
  }));
  const barcode = bars.map(({ verdict, rows, isCycle, ...drawn }) => drawn);
  const found = foundColourings(analysis);
  return { name, summary, shape: { maps, bars: [...pageBars, ...angleBars(analysis)], barcode, charts, found } };
}

/** The page opens at its rarest finding. */
function firstLayer({ layers, analysis }: Study): string {
  const [best = bestOf(analysis.layers, 'probe')] = (['ring', 'leadingLoop', 'leadingAlphaLoop'] as const).flatMap(
    (test) => bestOf(passing(analysis.layers, test), test) ?? [],
  );
  return (best ?? analysis.layers.at(-1))?.layer ?? layers[0].name;
}

export function explorerMarkup(study: Study, { colourings, columns }: PageTexts): Markup {
  const { layers, analysis } = study;
  const first = firstLayer(study);
  const found = new Map(analysis.layers.flatMap((own) => Object.entries(foundColourings(own))));
  const colours = [
    ...colourings.map(({ name }) => [name, name]),
    ...columns.map(({ name }) => [`column:${name}`, shortened(name, 40)]),
    ...Array.from(found, ([key, { name }]) => [key, name]),
  ];
  const firstColour = analysis.cycle
    ? columns[0]?.kind === 'cycle'
      ? `column:${columns[0].name}`
      : 'label'
    : found.has('angle')
      ? 'angle'
      : 'label';
  const layouts = Object.keys(layers.find(({ maps }) => maps)?.maps?.positions ?? { pca: [] }) as LayoutName[];
  const choice = ({ name }: LayerResults): Markup =>
    html`<label><input type="radio" name="layer" value="${name}" ${name === first ? 'checked' : ''}><span>${name}</span></label>`;
  return html`<section id="explorer">
<form class="controls" autocomplete="off">
<fieldset><legend>Layer</legend>${layers.map(choice)}</fieldset>
<label>Map <select name="layout">${layouts.map((name) => html`<option value="${name}">${LAYOUT_NAMES[name]}</option>`)}</select></label>
<label>Colour <select name="colouring">${colours.map(([value, name]) => html`<option value="${value}" ${value === firstColour ? 'selected' : ''}>${name}</option>`)}</select></label>
<label>Bar <select name="bar"></select></label>
<label>Search <input type="search" name="search" placeholder="text, id or label"></label>
</form>
<noscript><p>Choosing a layer needs JavaScript. Every layer’s figures are also in the folder <code>figures</code>.</p></noscript>
<p id="address-note" role="status" hidden></p>
<p id="layer-summary"></p>
<div id="layer-view" class="figures">
<figure id="map" tabindex="0" role="group" aria-label="Map. The arrow keys step through its texts."></figure>
<figure id="longest"></figure>
<div id="reading" class="reading" tabindex="0" role="region" aria-label="The chosen texts" aria-live="polite"></div>
</div>
</section>`;
}
