import { readFile } from 'node:fs/promises';
import type { Figure } from './figure.js';
import type { Program } from './html.js';
import type { PageData } from './page-data.js';

/** One of the scripts in `browser/`, with what it needs to save the page's `figures` as CSV. */
export async function programOf(
  script: 'explorer' | 'figures' | 'paste',
  figures: readonly Figure[],
  more = {},
): Promise<Program> {
  const data: PageData = { tables: Object.fromEntries(figures.map(({ name, table = [] }) => [name, table])), ...more };
  return { source: await readFile(new URL(`../report/${script}.bundle.js`, import.meta.url), 'utf8'), data };
}
