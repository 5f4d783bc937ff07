/** Plain text for a terminal. */
import type * as z from 'zod';
import { maximum } from '../core/arrays.js';

/** Puts a text on one line, where it cannot act as an escape sequence. */
export function printable(text: string): string {
  return text.replace(/\s*\p{Cc}+\s*/gu, ' ');
}

/** Aligns columns to the right, except for `leftColumns`. */
export function alignedTable(rows: string[][], leftColumns = [0]): string {
  const widths = rows[0].map((_, column) => maximum(rows.map((row) => row[column].length)));
  const align = (cell: string, column: number): string =>
    leftColumns.includes(column) ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return rows.map((row) => row.map(align).join('  ').trimEnd()).join('\n');
}

export interface CommandOutput {
  text(): string;
  json(): unknown;
}

export interface Runnable {
  /** The command's flags are the options of these that have help. */
  schemas: z.ZodObject[];
  /** The options are as the user typed them. The work is imported here, so that `--help` does not wait for it. */
  run(options: object, ...positional: string[]): Promise<CommandOutput>;
}

export function commandOutput(result: unknown, ...paragraphs: string[]): CommandOutput {
  return { text: () => paragraphs.join('\n\n'), json: () => result };
}
