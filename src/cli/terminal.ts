/** Plain text for a terminal. */

/** One line, in which a user's text cannot act as an escape sequence. */
export function printable(text: string): string {
  return text.replace(/\s*\p{Cc}+\s*/gu, ' ');
}

/** Rows in aligned columns: the first to the left, the others to the right. */
export function alignedTable(rows: string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const align = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]);
  return rows.map((row) => row.map(align).join('  ')).join('\n');
}

export function duration(seconds: number): string {
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  const minutes = Math.floor(whole / 60);
  return minutes < 60 ? `${minutes} min ${whole % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
