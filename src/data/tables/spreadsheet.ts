/** Excel's .xlsx. */
import { strFromU8, unzipSync } from 'fflate';
import readXlsxFile, { type Sheet } from 'read-excel-file/node';
import { errorMessage, UserError } from '../../core/errors.js';
import { note, type ProgressListener } from '../../core/progress.js';
import { counted, quoted, quotedList } from '../../core/words.js';
import { MAX_BYTES } from '../../io/text.js';
import { cellText, plainName, type Table } from '../table.js';
import { filledCount, findHeader, requireHeader, tableOfGrid } from './grid.js';

/** Excel cuts a longer text to this without a word. */
const FULL_CELL = 32_767;

/** An error such as #NAME?, or a formula whose value was never saved. The reader gives both as empty cells. */
const VALUELESS_CELL = /<c r="(\w+)"(?:[^>]* t="e"|[^>]*><f\b[^<]*(?:<\/f>)?(?:<v ?\/>|<v><\/v>)?<\/c>)/g;

function valuelessCells(bytes: Buffer): string[] {
  const sheets = unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (originalSize > MAX_BYTES) throw new Error('it is over the limit of 500 MB once unpacked');
      return /^xl\/worksheets\/[^/]+\.xml$/.test(name);
    },
  });
  return Object.values(sheets).flatMap((xml) =>
    Array.from(strFromU8(xml).matchAll(VALUELESS_CELL), ([, cell]) => cell),
  );
}

function gridOf({ data }: Sheet): string[][] {
  return data.map((cells) => cells.map((cell) => cellText(cell).replace(/\r\n?/g, '\n')));
}

function chooseSheet(source: string, sheets: Sheet[], textNames: readonly string[], asked: string | undefined): Sheet {
  const filled = sheets.filter((sheet) => gridOf(sheet).some((cells) => filledCount(cells) > 0));
  const names = quotedList(filled.map(({ sheet }) => sheet));
  if (filled.length === 0) throw new UserError(`${source} is empty. Give a table with a "text" column.`);
  if (asked !== undefined) {
    const named = filled.find(({ sheet }) => plainName(sheet) === plainName(asked));
    if (!named) throw new UserError(`${source} has no filled sheet ${quoted(asked)}. Give --sheet one of ${names}.`);
    return named;
  }
  const candidates =
    filled.length === 1 ? filled : filled.filter((sheet) => findHeader(gridOf(sheet), textNames).namesText);
  if (candidates.length === 1) return candidates[0];
  throw new UserError(`${source} has the sheets ${names}. Choose one with --sheet.`);
}

export async function parseSpreadsheet(
  source: string,
  bytes: Buffer,
  textNames: readonly string[],
  asked: string | undefined,
  listener: ProgressListener,
): Promise<Table> {
  let sheets: Sheet[];
  let valueless: string[];
  try {
    valueless = valuelessCells(bytes);
    sheets = await readXlsxFile(bytes, { trim: false });
  } catch (error) {
    throw new UserError(
      `${source} is no whole .xlsx file (${errorMessage(error)}). Unpack it if it is an archive, or save it again.`,
    );
  }
  if (valueless.length > 0)
    note(
      listener,
      `${source} has ${counted(valueless.length, 'cell')} with an error or an uncalculated formula, read as empty: ${quotedList(valueless, 5)}. If texts began with "=", save them as text.`,
    );
  const sheet = chooseSheet(source, sheets, textNames, asked);
  if (sheets.length > 1) note(listener, `Reading the sheet ${quoted(sheet.sheet)} of ${source}.`);
  const grid = gridOf(sheet);
  const cut = grid.findIndex((cells) => cells.some(({ length }) => length === FULL_CELL));
  if (cut >= 0)
    note(listener, `${source}, row ${cut + 1}, fills a cell to Excel's limit, so Excel has probably cut that text.`);
  const header = findHeader(grid, textNames);
  requireHeader(source, header);
  return tableOfGrid(source, grid, header, 'Name every column that holds anything', listener);
}
