/** The buttons that save a figure as SVG and its values as CSV. */
import { recordsToCsv } from '../../io/csv.js';
import { element } from './dom.js';

function download(name: string, type: string, contents: string): void {
  const href = URL.createObjectURL(new Blob([contents], { type }));
  element('a', { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** `svg` gives the figure as a file of its own. */
export function saveButtons(name: string, svg: () => string | Promise<string>, table: readonly object[]): HTMLElement {
  const button = (format: string, type: string, contents: () => string | Promise<string>): HTMLElement => {
    const file = `${name}.${format.toLowerCase()}`;
    return element(
      'button',
      { type: 'button', ariaLabel: `Save ${file}`, onclick: async () => download(file, type, await contents()) },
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
