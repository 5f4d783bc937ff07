/** Finds the columns of a table of texts by their roles, and reads them as checked strings. */
import { positionsByKey } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { note, type ProgressListener } from '../core/progress.js';
import { counted, forShell, quoted, quotedList } from '../core/words.js';
import { cellText, NO_COLUMN, namedColumn, type Table, USUAL_COLUMNS, usualColumn } from './table.js';

export type Role = keyof typeof USUAL_COLUMNS;

export const MAX_TEXT_LENGTH = 1_000_000;
/** So few groups, with so many texts each on average, are more likely classes, such as the arms of a study. */
const CLASS_LIKE = { mostGroups: 12, leastTexts: 10 };

export function findColumn(table: Table, role: Role, choice: string | undefined): number | undefined {
  const flag = `--${role}-column`;
  if (choice === undefined) return usualColumn(table, USUAL_COLUMNS[role], flag);
  return choice === NO_COLUMN ? undefined : namedColumn(table, choice, flag);
}

export function columnValues(table: Table, column: number): string[] {
  return table.rows.map(({ place, cells }) => {
    const cell = cells[column] ?? '';
    const refuse = (fault: string): never => {
      throw new UserError(`${table.source}, ${place}: ${quoted(table.columns[column])} ${fault}.`);
    };
    if (typeof cell === 'object' && !(cell instanceof Date))
      refuse('holds a list or an object. Make it a string, or choose another column');
    if (Number.isInteger(cell) && !Number.isSafeInteger(cell)) refuse('is too large to read exactly. Put it in quotes');
    const value = cellText(cell).toWellFormed();
    if (value.includes('\0')) refuse('holds a zero character, which HDF5 cannot store. Remove it');
    if (value.length > MAX_TEXT_LENGTH)
      refuse(`is over the limit of ${counted(MAX_TEXT_LENGTH, 'character')}. Shorten it`);
    return value;
  });
}

const WITH_COMMA = /^-?(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?(\s?%)?$/;

/** `1,234` may be either of two numbers, but `1,5` is only one. */
function showsDecimalComma(cell: unknown): boolean {
  return typeof cell === 'string' && WITH_COMMA.test(cell) && /,(?!\d{3}\b)|^-?0,|\..*,/.test(cell);
}

/** A decimal comma settles how its column is read, and any other column whose numbers all fit that way of writing. */
function withDecimalPoints({ rows }: Table, cells: string[]): string[] {
  const fits =
    cells.every((cell) => !/\d/.test(cell) || WITH_COMMA.test(cell)) && cells.some((cell) => /\d[.,]\d/.test(cell));
  if (!cells.some(showsDecimalComma) && !(fits && rows.some((row) => row.cells.some(showsDecimalComma)))) return cells;
  return cells.map((cell) => (WITH_COMMA.test(cell) ? cell.replaceAll('.', '').replace(',', '.') : cell));
}

/** Reads a column of ids, labels or groups. */
export function nameValues(table: Table, column: number): string[] {
  // After a space, a quote does not open a cell, and so stays in the value.
  const names = columnValues(table, column).map((value) => value.replace(/^\s+"(.*)"$/, '$1').trim());
  return table.hasDecimalCommas ? withDecimalPoints(table, names) : names;
}

/** Returns the given ids if they are unique and none is empty, and otherwise positions counted from 1. */
export function uniqueIds(
  table: Table,
  given: string[] | undefined,
  wasChosen: boolean,
  listener: ProgressListener,
): string[] {
  const positions = table.rows.map((_, row) => String(row + 1));
  if (!given) return positions;
  const clash = [...positionsByKey(given)].find(([id, rows]) => id === '' || rows.length > 1);
  if (!clash) return given;
  const [id, rows] = clash;
  const fault = `${table.source}, ${table.rows[rows[id ? 1 : 0]].place}, ${id ? `repeats the id ${quoted(id)}` : 'has no id'}`;
  if (wasChosen) throw new UserError(`${fault}. Make the ids unique, or use --id-column ${NO_COLUMN}.`);
  note(listener, `${fault}, so texts are numbered from 1 instead.`);
  return positions;
}

/** A column that is named like groups may hold classes. Kept whole, those would drop out of samples and splits. */
export function refuseClassLikeGroups({ source }: Table, column: string, groups: string[]): void {
  const filled = groups.filter(Boolean);
  const values = [...new Set(filled)];
  if (values.length < 2 || values.length > CLASS_LIKE.mostGroups) return;
  if (filled.length < CLASS_LIKE.leastTexts * values.length) return;
  const name = forShell(column);
  throw new UserError(
    `${source}: the column ${quoted(column)} has only ${quotedList(values, 4)}, which look like classes and not like groups to keep whole. Give --label-column ${name}, --group-column ${NO_COLUMN}, or to keep them whole, --group-column ${name}.`,
  );
}
