/** Writes CSV that a spreadsheet opens safely: it is marked as UTF-8, and only numbers may start like a formula. */
import Papa from 'papaparse';
import { inBatches } from '../core/arrays.js';

export const BYTE_ORDER_MARK = '\uFEFF';

export type Cell = string | number | boolean | null | undefined;

export function* csvChunks(rows: Iterable<Cell[]>): Generator<string> {
  yield BYTE_ORDER_MARK;
  for (const batch of inBatches(rows, 10_000))
    yield `${Papa.unparse(batch, { newline: '\n', escapeFormulae: /^(?![+-]?\d+(\.\d+)?$)[=+\-@\t\r]/ })}\n`;
}

export function toCsv(rows: Cell[][]): string {
  return [...csvChunks(rows)].join('');
}

/** The table has a column for every name in any record. */
export function recordsToCsv(records: readonly object[]): string {
  const columns = [...new Set(records.flatMap(Object.keys))];
  return toCsv([columns, ...records.map((record) => columns.map((name) => (record as Record<string, Cell>)[name]))]);
}
