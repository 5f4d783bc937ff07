/** Rows of cells, from CSV or from a spreadsheet, to a table: finds the header, and accounts for every row. */
import { UserError } from '../../core/errors.js';
import { note, type ProgressListener } from '../../core/progress.js';
import { counted } from '../../core/words.js';
import { isBlank, plainName, type Table } from '../table.js';

export const ROWS_SEARCHED_FOR_HEADER = 20;

export interface Header {
  /** Negative if the first rows are empty. */
  headerRow: number;
  width: number;
  namesText: boolean;
}

export function filledCount(cells: string[]): number {
  return cells.filter((cell) => !isBlank(cell)).length;
}

/** The header is the row that names the text column, below at most some narrower title rows. */
export function findHeader(grid: string[][], textNames: readonly string[]): Header {
  const rows = grid.slice(0, ROWS_SEARCHED_FOR_HEADER);
  const widths = rows.map(filledCount);
  const named = rows.findIndex(
    (cells, row) =>
      cells.some((cell) => textNames.includes(plainName(cell))) &&
      widths.slice(0, row).every((width) => width < widths[row]),
  );
  // Without such a row, the widest gives the names that the user can choose from.
  const headerRow = named >= 0 ? named : widths.findIndex((width) => width > 0 && width === Math.max(...widths));
  return { headerRow, width: widths[headerRow] ?? 0, namesText: named >= 0 };
}

export function requireHeader(source: string, { headerRow }: Header): void {
  if (headerRow < 0)
    throw new UserError(`${source} has no header in its first rows. Start it with one that names a "text" column.`);
}

/** `remedy` is for a row with too many or too few cells. */
export function tableOfGrid(
  source: string,
  grid: string[][],
  { headerRow, width, namesText }: Header,
  remedy: string,
  listener: ProgressListener,
): Table {
  const header = grid[headerRow];
  const table: Table = { source, columns: header.map((name) => name.trim()), rows: [] };
  // Without a text column nothing below matters, and the caller's message is the useful one.
  if (!namesText) return table;
  let skipped = grid.slice(0, headerRow).filter((cells) => filledCount(cells) > 0).length;
  const namedWidth = header.findLastIndex((name) => !isBlank(name)) + 1;
  for (let row = headerRow + 1; row < grid.length; row++) {
    const cells = grid[row];
    if (filledCount(cells) === 0) continue;
    if (width > 1 && header.every((name, column) => name === cells[column]?.replace(/^\uFEFF/, ''))) {
      skipped++;
    } else if (filledCount(cells.slice(namedWidth)) > 0 || cells.length < namedWidth) {
      throw new UserError(
        `${source}, row ${row + 1}, has ${counted(cells.length, 'cell')}, but the header names ${namedWidth}. ${remedy}.`,
      );
    } else {
      table.rows.push({ place: `row ${row + 1}`, cells });
    }
  }
  if (skipped > 0) note(listener, `Skipped ${counted(skipped, 'title or repeated header row')} of ${source}.`);
  return table;
}
