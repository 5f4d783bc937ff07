import { recordsToCsv } from '../io/csv.js';
import { writeAtomically } from '../io/files.js';
import type { Report } from '../report/kit/figure.js';
import type { Output } from './draft.js';

export async function saveReport(output: Output, { html, figures }: Report, page = 'report.html'): Promise<void> {
  for (const { name, svg, table } of figures) {
    await writeAtomically(output(`figures/${name}.svg`), svg);
    if (table) await saveTable(output, `figures/${name}.csv`, table);
  }
  await writeAtomically(output(page), html);
}

export function saveTable(output: Output, name: string, records: readonly object[]): Promise<void> {
  return writeAtomically(output(name), recordsToCsv(records));
}
