import { recordsToCsv } from '../io/csv.js';
import { writeAtomically } from '../io/files.js';
import type { Report } from '../report/figure.js';
import type { Output } from '../store/draft.js';

export async function saveReport(output: Output, { html, figures }: Report, page = 'report.html'): Promise<void> {
  for (const { name, svg, table } of figures) {
    await writeAtomically(output(`figures/${name}.svg`), svg);
    if (table) await writeAtomically(output(`figures/${name}.csv`), recordsToCsv(table));
  }
  await writeAtomically(output(page), html);
}
