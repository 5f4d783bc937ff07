import { join } from 'node:path';
import { recordsToCsv } from '../io/csv.js';
import { writeAtomically } from '../io/files.js';
import type { Report } from '../report/figure.js';

export async function saveReport(folder: string, { html, figures }: Report, page = 'report.html'): Promise<void> {
  for (const { name, svg, table } of figures) {
    await writeAtomically(join(folder, 'figures', `${name}.svg`), svg);
    if (table) await writeAtomically(join(folder, 'figures', `${name}.csv`), recordsToCsv(table));
  }
  await writeAtomically(join(folder, page), html);
}
