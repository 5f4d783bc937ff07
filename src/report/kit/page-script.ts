import { readFile } from 'node:fs/promises';
import { packageFile } from '../../core/package.js';
import type { Figure } from './figure.js';
import type { PageScript } from './html.js';

/** One of the scripts in `browser/`, with what it needs to save the page's `figures` as CSV. */
export async function pageScript(
  script: 'explorer' | 'figures' | 'paste',
  figures: readonly Figure[],
  more = {},
): Promise<PageScript> {
  const data: PageData = { tables: Object.fromEntries(figures.map(({ name, table = [] }) => [name, table])), ...more };
  return { source: await readFile(packageFile(`dist/report/${script}.bundle.js`), 'utf8'), data };
}

export interface PageData {
  /** Of the figures that are drawn already, by name. */
  tables: Record<string, readonly object[]>;
}
