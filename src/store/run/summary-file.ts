/** `summary.json` and `summary.csv`: a row for each layer and complex. */

import { join } from 'node:path';
import * as z from 'zod';
import type { SummaryRow } from '../../analysis/summary.js';
import { BYTE_ORDER_MARK, recordsToCsv } from '../../io/csv.js';
import { readJson, toJson, writeAtomically } from '../../io/files.js';
import type { Output } from '../draft.js';
import { FILES } from './folder.js';

export async function writeSummary(output: Output, rows: SummaryRow[]): Promise<void> {
  await writeAtomically(output(FILES.summaryJson), toJson(rows));
  const flat = rows.map(({ bettiCurves, ...row }) => row);
  // It is all ASCII, so no spreadsheet needs the mark.
  await writeAtomically(output(FILES.summaryCsv), recordsToCsv(flat).replace(BYTE_ORDER_MARK, ''));
}

export function readSummary(folder: string): Promise<SummaryRow[]> {
  const rows = z.array(z.custom<SummaryRow>((row) => typeof row === 'object' && row !== null));
  return readJson(join(folder, FILES.summaryJson), rows, 'Run homology again with --force.');
}
