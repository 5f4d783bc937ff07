/** The page of a training: steps its map through the checkpoints. */
import type { PageData } from '../kit/page-script.js';
import { stepMapChart, type TrajectoryMaps } from '../sweep/trajectory/map-figure.js';
import { byId, element, keepInAddress, viewInAddress } from './dom.js';
import { data as pageData } from './figures.js';
import { showChart } from './live-figure.js';

const MAP_SIZE = 400;
const FRAME_MS = 700;

const data = pageData as PageData & TrajectoryMaps;
const form = document.querySelector('#stepper form') as HTMLFormElement;
const control = (name: string): HTMLInputElement => form.elements.namedItem(name) as HTMLInputElement;
let timer: ReturnType<typeof setInterval> | undefined;

function showText({ id }: Record<string, unknown>): void {
  const text = data.texts.find((own) => own.id === id);
  if (!text) return;
  byId('reading').replaceChildren(
    element('h4', {}, `${text.id} `, element('span', { className: 'quiet' }, text.label)),
    element('p', { dir: 'auto' }, text.excerpt),
  );
}

function showMap(): void {
  const position = control('step').valueAsNumber;
  control('shown').value = control('step').ariaValueText = String(data.steps[position]);
  showChart(byId('map'), stepMapChart(data, control('layer').value, position, MAP_SIZE), { mouseover: showText });
}

function changeView(): void {
  showMap();
  keepInAddress({ layer: control('layer').value, step: control('shown').value });
}

function followAddress(): void {
  const view = viewInAddress();
  const position = data.steps.map(String).indexOf(view.get('step') ?? '');
  if (position >= 0) control('step').valueAsNumber = position;
  if (data.layers.some(({ name }) => name === view.get('layer'))) control('layer').value = view.get('layer') as string;
  showMap();
}

function stop(): void {
  clearInterval(timer);
  [timer, control('play').textContent] = [undefined, 'Play'];
}

function advance(): void {
  const position = (control('step').valueAsNumber + 1) % data.steps.length;
  control('step').valueAsNumber = position;
  changeView();
  if (position === data.steps.length - 1) stop();
}

function play(): void {
  [timer, control('play').textContent] = [setInterval(advance, FRAME_MS), 'Pause'];
  advance();
}

form.addEventListener('input', changeView);
control('play').addEventListener('click', () => (timer ? stop() : play()));
window.addEventListener('hashchange', followAddress);
byId('reading').append(element('p', { className: 'quiet' }, 'Point at a text on the map to read it.'));
followAddress();
