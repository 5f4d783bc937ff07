/** The buttons that save a figure as SVG and its values as CSV. */
import { recordsToCsv } from '../../io/csv.js';
import { element } from './dom.js';

function download(name: string, type: string, contents: string): void {
  const href = URL.createObjectURL(new Blob([contents], { type }));
  element('a', { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function saveButtons(figure: Element, name: string, table: readonly object[]): HTMLElement {
  const svg = (): string => new XMLSerializer().serializeToString(figure.querySelector('svg') as SVGElement);
  const button = (format: string, type: string, contents: () => string): HTMLElement => {
    const file = `${name}.${format.toLowerCase()}`;
    return element(
      'button',
      { type: 'button', ariaLabel: `Save ${file}`, onclick: () => download(file, type, contents()) },
      `Save ${format}`,
    );
  };
  return element(
    'div',
    { className: 'saving' },
    button('SVG', 'image/svg+xml', svg),
    button('CSV', 'text/csv', () => recordsToCsv(table)),
  );
}
