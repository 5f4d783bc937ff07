/** Turns rows of cells from CSV or a spreadsheet into a table, and accounts for every row. */
import { range } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { note, type ProgressListener } from '../../core/progress.js';
import { counted } from '../../core/words.js';
import type { Table } from '../table.js';
import { filledCount, type Header, requireHeader, usedWidth, wordiestColumn } from './header.js';
import type { TableHints } from './hints.js';

/** `remedy` is for a row with too many or too few cells. */
export function tableOfGrid(
  source: string,
  grid: string[][],
  found: Header,
  hints: TableHints,
  remedy: string,
  listener: ProgressListener,
): Table {
  if (hints.header === false) return tableWithoutHeader(source, grid, remedy);
  requireHeader(source, grid, found, hints);
  const { headerRow, width, namesText } = found;
  const header = grid[headerRow];
  const table: Table = { source, columns: header.map((name) => name.trim()), rows: [] };
  // Without a text column nothing below matters, and the caller's message is the useful one.
  if (!namesText) return { ...table, textColumnIfHeaderless: hints.header ? undefined : wordiestColumn(grid) };
  let skipped = grid.slice(0, headerRow).filter((cells) => filledCount(cells) > 0).length;
  const namedWidth = usedWidth(header);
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

function tableWithoutHeader(source: string, grid: string[][], remedy: string): Table {
  const rows = grid.flatMap((cells, row) => (filledCount(cells) > 0 ? [{ place: `row ${row + 1}`, cells }] : []));
  const odd = rows.find(({ cells }) => cells.length !== rows[0].cells.length);
  if (odd)
    throw new UserError(
      `${source}, ${odd.place}, has ${counted(odd.cells.length, 'cell')}, but ${rows[0].place} has ${rows[0].cells.length}. ${remedy}.`,
    );
  const width = rows.reduce((most, { cells }) => Math.max(most, usedWidth(cells)), 0);
  return { source, columns: range(width).map((column) => String(column + 1)), rows };
}
