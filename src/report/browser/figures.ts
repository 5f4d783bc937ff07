/** Lets the reader save the figures that came drawn with the page. */
import type { PageData } from '../kit/page-script.js';
import { byId } from './dom.js';
import { saveButtons } from './saving.js';

export const data: PageData = JSON.parse(byId('page-data').textContent as string);

for (const figure of document.querySelectorAll<HTMLElement>('figure[data-name]')) {
  const name = figure.dataset.name as string;
  const svg = (): string => new XMLSerializer().serializeToString(figure.querySelector('svg') as SVGElement);
  figure.append(saveButtons(name, svg, data.tables[name]));
}
