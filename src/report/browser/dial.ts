/** Lets the reader turn a ring at a layer, and shows what the model then answers. */
import type { ExplorerData } from '../sweep/page-data.js';
import { dialCharts, turnName } from '../sweep/use/dial-figures.js';
import { data } from './figures.js';
import { showChart } from './live-figure.js';

for (const form of document.querySelectorAll<HTMLFormElement>('form[data-dial]')) {
  const name = form.dataset.dial as string;
  const dial = (data as ExplorerData).dials[name];
  const control = (own: string): HTMLInputElement => form.elements.namedItem(own) as HTMLInputElement;
  const figures = (form.nextElementSibling as HTMLElement).querySelectorAll('figure');
  const turn = control('turn');
  const show = (): void => {
    control('shown').value = turn.ariaValueText = turnName(dial, turn.valueAsNumber);
    for (const [place, chart] of dialCharts(name, dial, control('layer').value, turn.valueAsNumber).entries())
      showChart(figures[place], chart);
  };
  const follow = ({ buttons, clientX, clientY }: PointerEvent): void => {
    const face = figures[0].querySelector('.mark-arc')?.getBoundingClientRect();
    if (buttons !== 1 || !face) return;
    const [across, up] = [clientX - face.x - face.width / 2, face.y + face.height / 2 - clientY];
    if (Math.hypot(across, up) > 0.7 * face.width) return;
    const turns = Number(turn.max) + 1;
    const share = Math.atan2(across, up) / (2 * Math.PI) - dial.cycle.indexOf(dial.value) / dial.cycle.length;
    const next = Math.round((share + 2) * turns) % turns;
    if (next === turn.valueAsNumber) return;
    turn.valueAsNumber = next;
    show();
  };
  form.addEventListener('input', show);
  for (const event of ['pointerdown', 'pointermove'] as const) figures[0].addEventListener(event, follow);
  show();
}
