/** The sweep's page: draws the chosen layer, shows the texts that the reader chooses, and keeps that view in the address. */
import { range } from '../../core/arrays.js';
import { counted } from '../../core/words.js';
import { labelStyles } from '../kit/legend.js';
import { longBarsChart } from '../sweep/layer/longest-figure.js';
import { type Colouring, type MapView, mapChart } from '../sweep/layer/map-figure.js';
import type { ExplorerData, PageBar, PageLayer } from '../sweep/page-data.js';
import './dial.js';
import { byId, element, keepInAddress, viewInAddress } from './dom.js';
import { data as pageData } from './figures.js';
import { showChart } from './live-figure.js';
import { textCard, textsMatching } from './reading.js';

const HINT =
  'Point at a text on the map to read it, and click to pin it. The arrow keys step through the texts. Click a bar, or choose it above, for its texts.';
const STEPS: Record<string, number> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
/** These are the address's names for the controls. */
const KEPT = { layer: 'layer', map: 'layout', colour: 'colouring', bar: 'bar', search: 'search' };
const MOST_LISTED = 100;
/** A search waits this long for the next key, since each one draws the map again. */
const TYPING_MS = 150;

const data = pageData as ExplorerData;
const form = document.querySelector('#explorer form') as HTMLFormElement;
const control = (name: string): HTMLSelectElement => form.elements.namedItem(name) as HTMLSelectElement;
const firstView = Object.fromEntries(Object.values(KEPT).map((name) => [name, control(name).value]));
let pinned: number | undefined;

function currentLayer(): PageLayer {
  return data.layers.find(({ name }) => name === control('layer').value) as PageLayer;
}

function barPosition(): number {
  return Number.parseInt(control('bar').value, 10);
}

/** A search and a bar each choose some texts, and the later one takes the other's place. */
function chosenTexts(): PageBar | undefined {
  const words = control('search').value.trim();
  if (!words) return currentLayer().shape?.bars[barPosition()];
  const texts = textsMatching(words);
  const verdict = [
    `It finds ${texts.length} of ${counted(data.texts.length, 'text')}.`,
    texts.length > MOST_LISTED && `The first ${MOST_LISTED} follow.`,
    data.texts.some(({ isCut }) => isCut) && 'It reads only the excerpts that this page holds.',
  ];
  return { name: `Search for “${words}”`, verdict: verdict.filter(Boolean).join(' '), isCycle: false, texts };
}

/** Any other colours would be taken for angles or clusters. */
function unfound(key: string): Colouring {
  const [values, name] = [data.texts.map(() => ''), key.replace(/\d/, '')];
  const note = name === 'angle' ? 'No angles: no such loop is shown to stand out' : 'No clusters are shown here';
  return { name, kind: 'classes', values, styles: labelStyles(values, { lacking: `no ${name}` }), note };
}

function currentView(): MapView {
  const { value } = control('colouring');
  const special = data.layers.some(({ shape }) => shape?.found[value])
    ? (currentLayer().shape?.found[value] ?? unfound(value))
    : data.columns.find(({ name }) => `column:${name}` === value);
  const colouring = special ?? data.colourings.find(({ name }) => name === value) ?? data.colourings[0];
  const chosen = chosenTexts();
  return {
    layout: control('layout').value,
    colouring,
    ringed: chosen?.colouring ? undefined : chosen,
    pinned,
  } as MapView;
}

function keepView(section?: string): void {
  byId('address-note').hidden = true;
  const view = Object.entries(KEPT).map(([key, name]) => [key, control(name).value]);
  const isSaid = ([key, value]: string[]): boolean =>
    key === 'layer' || key === 'map' || value !== firstView[KEPT[key as 'bar']];
  keepInAddress({
    ...Object.fromEntries(view.filter(isSaid)),
    ...(pinned !== undefined && { text: data.texts[pinned].id }),
    ...(section && { section }),
  });
}

function pin(text: number | undefined): void {
  pinned = text;
  showTexts();
  showMap();
  keepView();
}

function card(text: number): HTMLElement {
  return textCard(text, currentLayer(), text === pinned, () => {
    pin(text === pinned ? undefined : text);
    byId('reading').focus({ preventScroll: true });
  });
}

function showTexts(): void {
  const chosen = chosenTexts();
  const listed = chosen?.texts.slice(0, control('search').value ? MOST_LISTED : undefined) ?? [];
  byId('reading').replaceChildren(
    ...(pinned === undefined ? [] : [card(pinned)]),
    ...(chosen ? [element('p', {}, element('b', {}, `${chosen.name}. `), chosen.verdict)] : []),
    ...listed.filter((text) => text !== pinned).map(card),
    ...(chosen || pinned !== undefined ? [] : [element('p', { className: 'quiet' }, HINT)]),
  );
  byId('reading').scrollTop = 0;
}

/** The mouse crosses other texts on its way to the panel, so it never replaces what the reader has chosen. */
function preview(text: number): void {
  if (pinned === undefined && !chosenTexts()) byId('reading').replaceChildren(card(text));
}

function showMap(): void {
  const { name, shape } = currentLayer();
  if (!shape) return;
  showChart(byId('map'), mapChart(name, shape.maps, data.texts, data.colourings, currentView()), {
    mouseover: ({ _text: text }) => typeof text === 'number' && preview(text),
    click: ({ _text: text }) => typeof text === 'number' && pin(text === pinned ? undefined : text),
  });
}

function showChoice(): void {
  const { name, shape } = currentLayer();
  showTexts();
  showMap();
  if (!shape) return;
  showChart(byId('longest'), longBarsChart(name, shape.barcode, barPosition() >= 0 ? barPosition() : undefined), {
    click: ({ bar }) => {
      if (typeof bar !== 'number') return;
      control('bar').value = bar === barPosition() ? '' : String(bar);
      chooseBar();
      keepView();
    },
  });
}

function chooseBar(): void {
  control('search').value = '';
  control('colouring').value = chosenTexts()?.colouring ?? control('colouring').value;
  showChoice();
}

function showLayer(bar = ''): void {
  const { summary, shape } = currentLayer();
  byId('layer-summary').textContent = summary;
  byId('layer-view').hidden = !shape;
  const options = (shape?.bars ?? []).map(({ name }, own) => new Option(name, String(own), false, String(own) === bar));
  control('bar').replaceChildren(new Option('none', ''), ...options);
  showChoice();
  for (const [position, chart] of (shape?.charts ?? []).entries()) {
    const id = `chart-${position}`;
    showChart(document.getElementById(id) ?? byId('layer-view').appendChild(element('figure', { id })), chart);
  }
}

/** The arrow keys step through the texts from left to right across the map. */
function stepThroughTexts(event: KeyboardEvent): void {
  const positions = currentLayer().shape?.maps.positions[currentView().layout];
  if (event.key === 'Escape') pin(undefined);
  if (!STEPS[event.key] || !positions || event.target !== event.currentTarget) return;
  event.preventDefault();
  const order = range(data.texts.length).sort((a, b) => positions[2 * a] - positions[2 * b]);
  const next = pinned === undefined ? 0 : order.indexOf(pinned) + STEPS[event.key];
  pin(order[(next + order.length) % order.length]);
}

/** The keyboard goes on from where the eye does. */
function goTo(section: string): void {
  const heading = document.getElementById(section);
  heading?.scrollIntoView();
  heading?.focus({ preventScroll: true });
}

function followAddress(): void {
  const view = viewInAddress();
  for (const [key, name] of Object.entries(KEPT)) {
    const wanted = view.get(key) ?? firstView[name];
    control(name).value = wanted;
    if (control(name).value !== wanted) control(name).value = firstView[name];
  }
  const position = data.texts.findIndex(({ id }) => id === view.get('text'));
  pinned = position < 0 ? undefined : position;
  showLayer(view.has('search') ? '' : (view.get('bar') ?? ''));
  const shown = {
    ...Object.fromEntries(Object.entries(KEPT).map(([key, name]) => [key, control(name).value])),
    text: data.texts[position]?.id,
  };
  const lacking = Object.entries(shown).flatMap(([key, value]) =>
    view.has(key) && view.get(key) !== value ? `${key} “${view.get(key)}”` : [],
  );
  byId('address-note').hidden = lacking.length === 0;
  byId('address-note').replaceChildren(
    element('b', {}, `This run has no ${lacking.join(' and no ')}, so this is not the view that the address names.`),
  );
  const isView = [...Object.keys(KEPT), 'text'].some((key) => view.has(key));
  goTo(view.get('section') ?? (isView ? 'layers' : ''));
}

const ON_CHANGE: Record<string, () => void> = { layer: showLayer, layout: showMap, colouring: showMap, bar: chooseBar };
let typing: ReturnType<typeof setTimeout> | undefined;

form.addEventListener('change', ({ target }) => {
  ON_CHANGE[(target as HTMLInputElement).name]?.();
  keepView();
});
form.addEventListener('submit', (event) => event.preventDefault());
control('search').addEventListener('input', () => {
  clearTimeout(typing);
  typing = setTimeout(() => {
    control('bar').value = '';
    showChoice();
    keepView();
  }, TYPING_MS);
});
byId('map').addEventListener('keydown', stepThroughTexts);
// A plain link to a section would drop the view from the address.
for (const link of document.querySelectorAll<HTMLAnchorElement>('nav a:not(.other-page)'))
  link.addEventListener('click', (event) => {
    event.preventDefault();
    goTo(link.hash.slice(1));
    keepView(link.hash.slice(1));
  });
// In a notebook's frame, the page has no folder in which other pages could lie.
for (const link of document.querySelectorAll<HTMLElement>('.other-page'))
  link.hidden = !/^(file|https?):$/.test(location.protocol);
window.addEventListener('hashchange', followAddress);
followAddress();
