/** The sweep's page: draws the chosen layer, and shows the texts that the reader points at. */
import { range } from '../../core/arrays.js';
import { type MapView, mapChart } from '../sweep/map-figure.js';
import type { ExplorerData, PageLayer } from '../sweep/page-data.js';
import { byId, element } from './dom.js';
import { data as pageData } from './figures.js';
import { showChart } from './live-figure.js';
import { tintedText } from './tinted-text.js';

const HINT =
  'Point at a text on the map, or step through them with the arrow keys. Click a bar, or choose it above, for its texts.';
const STEPS: Record<string, number> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

const data = pageData as ExplorerData;
const form = document.querySelector('#explorer form') as HTMLFormElement;
const control = (name: string): HTMLSelectElement => form.elements.namedItem(name) as HTMLSelectElement;
/** These texts are ringed on the map. */
let chosen: MapView['chosen'];

function currentLayer(): PageLayer {
  return data.layers.find(({ name }) => name === control('layer').value) as PageLayer;
}

function currentView(): MapView {
  const { value } = control('colouring');
  const special = value === 'angle' ? currentLayer().shape?.angles : data.columns[Number(value)];
  // A layer without a loop has no angles, and shows the labels.
  const colouring = special ?? data.colourings.find(({ name }) => name === value) ?? data.colourings[0];
  return { layout: control('layout').value, colouring, chosen } as MapView;
}

function textCard(position: number): HTMLElement {
  const text = data.texts[position];
  const { id, label, length, truncated, isCut, attribution } = text;
  const angle = currentLayer().shape?.angles?.values[position];
  const facts = [
    label,
    angle !== undefined && `angle ${Number(angle).toFixed(2)}`,
    length > 0 && `${length} ${data.lengthUnit}`,
    truncated && 'truncated',
  ]
    .filter(Boolean)
    .join(' · ');
  const key = attribution
    ? [element('p', { className: 'quiet' }, `SHAP: orange is for “${attribution.target}”, and blue against.`)]
    : [];
  return element(
    'article',
    {},
    element('h4', {}, `${id} `, element('span', { className: 'quiet' }, facts)),
    ...key,
    element('p', { dir: 'auto' }, ...tintedText(text.excerpt, attribution?.spans ?? [], text.span), isCut ? '…' : ''),
  );
}

function showTexts(texts: number[], ...before: HTMLElement[]): void {
  byId('reading').replaceChildren(...before, ...texts.map(textCard));
  byId('reading').scrollTop = 0;
}

function showTextsOfBar(): void {
  const bar = currentLayer().shape?.bars[Number.parseInt(control('bar').value, 10)];
  if (bar) showTexts(bar.texts, element('p', {}, element('b', {}, `${bar.name}. `), bar.verdict));
}

function showMap(): void {
  const { name, shape } = currentLayer();
  if (!shape) return;
  showChart(byId('map'), mapChart(name, shape.maps, data.texts, data.colourings, currentView()), {
    mouseover: ({ text }) => typeof text === 'number' && showTexts([text]),
  });
}

function showBar(): void {
  const bar = currentLayer().shape?.bars[Number.parseInt(control('bar').value, 10)];
  chosen = bar?.isByAngle ? undefined : bar;
  if (bar?.isByAngle) control('colouring').value = 'angle';
  showTexts([], element('p', { className: 'quiet' }, HINT));
  showTextsOfBar();
  showMap();
}

function showLayer(): void {
  const { summary, shape } = currentLayer();
  byId('layer-summary').textContent = summary;
  byId('layer-view').hidden = !shape;
  const options = (shape?.bars ?? []).map(({ name }, bar) => new Option(name, String(bar)));
  control('bar').replaceChildren(new Option('none', ''), ...options);
  showBar();
  if (!shape) return;
  showChart(byId('longest'), shape.barsChart, {
    click: ({ bar }) => {
      if (typeof bar !== 'number') return;
      control('bar').value = String(bar);
      showBar();
    },
  });
  for (const [position, chart] of shape.charts.entries()) {
    const id = `chart-${position}`;
    showChart(document.getElementById(id) ?? byId('layer-view').appendChild(element('figure', { id })), chart);
  }
}

/** The arrow keys step through the texts from left to right across the map. */
function stepThroughTexts(event: KeyboardEvent): void {
  const positions = currentLayer().shape?.maps.positions[currentView().layout];
  if (!STEPS[event.key] || !positions || event.target !== event.currentTarget) return;
  event.preventDefault();
  const order = range(data.texts.length).sort((a, b) => positions[2 * a] - positions[2 * b]);
  const next = chosen ? order.indexOf(chosen.texts[0]) + STEPS[event.key] : 0;
  chosen = { texts: [order[(next + order.length) % order.length]], isCycle: false };
  control('bar').value = '';
  showTexts(chosen.texts);
  showMap();
}

const ON_CHANGE: Record<string, () => void> = { layer: showLayer, layout: showMap, colouring: showMap, bar: showBar };
form.addEventListener('change', ({ target }) => ON_CHANGE[(target as HTMLInputElement).name]());
byId('map').addEventListener('keydown', stepThroughTexts);
byId('map').addEventListener('mouseleave', showTextsOfBar);
showLayer();
