/** Rows of cells, from CSV or from a spreadsheet, to a table: finds the header, and accounts for every row. */
import { UserError } from '../../core/errors.js';
import { note, type ProgressListener } from '../../core/progress.js';
import { counted } from '../../core/words.js';
import { isBlank, plainName, type Table, USUAL_COLUMNS } from '../table.js';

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

function spanOf(cells: string[]): number {
  return cells.findLastIndex((cell) => !isBlank(cell)) + 1;
}

/**
 * The header is the first row that has the chief name for texts and another known name. Failing that, it is the first that
 * names a text column below nothing but narrower titles, since a row of data may hold a word such as "essay" too.
 */
export function findHeader(grid: string[][], textNames: readonly string[]): Header {
  const rows = grid.slice(0, ROWS_SEARCHED_FOR_HEADER).map((cells) => cells.map(plainName));
  const known = [...textNames.slice(1), ...USUAL_COLUMNS.label, ...USUAL_COLUMNS.id, ...USUAL_COLUMNS.group];
  const certain = rows.findIndex(
    (names) => names.includes(textNames[0]) && names.some((name) => name !== textNames[0] && known.includes(name)),
  );
  const likely = rows.findIndex(
    (names, row) =>
      names.some((name) => textNames.includes(name)) &&
      rows.slice(0, row).every((above) => spanOf(above) < spanOf(names)),
  );
  // Without either, a row is still needed for the names that the user can choose from.
  const filled = [2, 1].map((least) => rows.findIndex((names) => filledCount(names) >= least));
  const headerRow = [certain, likely, ...filled].find((row) => row >= 0) ?? -1;
  return { headerRow, width: filledCount(rows[headerRow] ?? []), namesText: certain >= 0 || likely >= 0 };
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
  const namedWidth = spanOf(header);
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
  if (skipped > 0)
    note(
      listener,
      `Skipped ${counted(skipped, 'title or repeated header row')} of ${source}. Its header is row ${headerRow + 1}.`,
    );
  return table;
}
