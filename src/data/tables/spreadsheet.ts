/** Reads one sheet of an Excel .xlsx workbook. */
import readXlsxFile, { type Sheet } from 'read-excel-file/node';
import { errorMessage, UserError } from '../../core/errors.js';
import { note, type ProgressListener } from '../../core/progress.js';
import { counted, quoted, quotedList } from '../../core/words.js';
import { cellText, plainName, type Table, USUAL_COLUMNS } from '../table.js';
import { tableOfGrid } from './grid.js';
import { filledCount, findHeader } from './header.js';
import type { TableHints } from './hints.js';
import { checkWorkbook, columnNumber } from './workbook.js';

/** Excel silently cuts a longer text to this length. */
const FULL_CELL = 32_767;

interface Grid {
  sheet: string;
  grid: string[][];
}

function gridOf({ sheet, data }: Sheet): Grid {
  return { sheet, grid: data.map((cells) => cells.map((cell) => cellText(cell).replace(/\r\n?/g, '\n'))) };
}

function chooseSheet(source: string, sheets: Grid[], { textNames, sheet: asked }: TableHints): Grid {
  const filled = sheets.filter(({ grid }) => grid.some((cells) => filledCount(cells) > 0));
  const names = quotedList(filled.map(({ sheet }) => sheet));
  if (filled.length === 0) throw new UserError(`${source} is empty. Give a table with a "text" column.`);
  if (asked !== undefined) {
    const named = filled.find(({ sheet }) => plainName(sheet) === plainName(asked));
    if (!named) throw new UserError(`${source} has no filled sheet ${quoted(asked)}. Give --sheet one of ${names}.`);
    return named;
  }
  const candidates = filled.length === 1 ? filled : filled.filter(({ grid }) => findHeader(grid, textNames).namesText);
  if (candidates.length === 1) return candidates[0];
  throw new UserError(`${source} has the sheets ${names}. Choose one with --sheet.`);
}

export async function parseSpreadsheet(
  source: string,
  bytes: Buffer,
  hints: TableHints,
  listener: ProgressListener,
): Promise<Table> {
  let sheets: Sheet[];
  let valueless: string[];
  try {
    const workbook = checkWorkbook(source, bytes);
    valueless = workbook.valueless;
    sheets = await readXlsxFile(workbook.bytes, { trim: false });
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(
      `${source} is no whole .xlsx file (${errorMessage(error)}). Unpack it if it is an archive, or save it again.`,
    );
  }
  const { sheet, grid } = chooseSheet(source, sheets.map(gridOf), hints);
  if (sheets.length > 1) note(listener, `Reading the sheet ${quoted(sheet)} of ${source}.`);
  const cut = grid.findIndex((cells) => cells.some(({ length }) => length === FULL_CELL));
  if (cut >= 0)
    note(listener, `${source}, row ${cut + 1}, fills a cell to Excel's limit, so Excel has probably cut that text.`);
  const header = findHeader(grid, hints.textNames);
  const names = hints.header === false ? undefined : grid[header.headerRow].map(plainName);
  const needed = [...hints.textNames, ...(hints.labelColumn ? [plainName(hints.labelColumn)] : USUAL_COLUMNS.label)];
  const lost = valueless.filter((cell) => {
    const [row, column] = [Number(cell.replace(/\D/g, '')) - 1, columnNumber(cell.replace(/\d/g, '')) - 1];
    return !grid[row]?.[column] && (!names || (row > header.headerRow && needed.includes(names[column])));
  });
  const fault = (cells: string[]): string =>
    `${source} has ${counted(cells.length, 'cell')} with an error or an uncalculated formula: ${quotedList(cells, 5)}.`;
  if (lost.length > 0)
    throw new UserError(`${fault(lost)} Mend or empty them. If texts began with "=", save them as text.`);
  if (valueless.length > 0) note(listener, `${fault(valueless)} They are read as empty.`);
  return tableOfGrid(source, grid, header, hints, 'Name every column that holds anything', listener);
}
