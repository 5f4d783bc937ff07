import { inBatches } from '../core/arrays.js';
import { recordsToCsv } from '../io/csv.js';
import { writeAtomically } from '../io/files.js';
import type { Figure, Report } from '../report/kit/figure.js';
import type { Output } from './draft.js';

/** Each file waits for the disk, so they wait together. */
const SAVED_TOGETHER = 16;

export async function saveReport(output: Output, { html, figures }: Report, page = 'report.html'): Promise<void> {
  const save = async ({ name, svg, table }: Figure): Promise<void> => {
    await writeAtomically(output(`figures/${name}.svg`), svg);
    if (table) await saveTable(output, `figures/${name}.csv`, table);
  };
  for (const some of inBatches(figures, SAVED_TOGETHER)) {
    // No write may outlast a failure, or it would leave a file behind.
    const failed = (await Promise.allSettled(some.map(save))).find((outcome) => outcome.status === 'rejected');
    if (failed) throw failed.reason;
  }
  await writeAtomically(output(page), html);
}

export function saveTable(output: Output, name: string, records: readonly object[]): Promise<void> {
  return writeAtomically(output(name), recordsToCsv(records));
}
