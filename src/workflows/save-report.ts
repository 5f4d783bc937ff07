import { join } from 'node:path';
import { writeAtomically } from '../io/files.js';
import type { Report } from '../report/figure.js';

export async function saveReport(folder: string, { html, figures }: Report, page = 'report.html'): Promise<void> {
  for (const { name, svg } of figures) await writeAtomically(join(folder, 'figures', `${name}.svg`), svg);
  await writeAtomically(join(folder, page), html);
}
