/** Finds the row that names a table's columns, and refuses one that may as well be data. */

import { UserError } from '../../core/errors.js';
import { quoted } from '../../core/words.js';
import { PAIR_NAMES, USUAL_PAIRS } from '../pairs.js';
import { isBlank, NUMBER, plainName, USUAL_COLUMNS } from '../table.js';
import type { TableHints } from './hints.js';

export const ROWS_SEARCHED_FOR_HEADER = 20;

export interface Header {
  /** This is negative if the first rows are empty. */
  headerRow: number;
  width: number;
  namesText: boolean;
  /** A header is certain if it has a second known name, which a row of data hardly ever does. */
  isCertain: boolean;
}

export function filledCount(cells: string[]): number {
  return cells.filter((cell) => !isBlank(cell)).length;
}

export function usedWidth(cells: string[]): number {
  return cells.findLastIndex((cell) => !isBlank(cell)) + 1;
}

/**
 * The header is the first row that has the chief name for texts and another known name. Failing that, it is the first that
 * names a text column below nothing but narrower titles, since a row of data may hold a word such as "essay" too.
 */
export function findHeader(grid: string[][], textNames: readonly string[]): Header {
  const rows = grid.slice(0, ROWS_SEARCHED_FOR_HEADER).map((cells) => cells.map(plainName));
  const known = [...textNames, ...USUAL_COLUMNS.label, ...USUAL_COLUMNS.id, ...USUAL_COLUMNS.group, ...PAIR_NAMES];
  const isPair = (names: string[]): boolean => USUAL_PAIRS.some((pair) => pair.every((name) => names.includes(name)));
  const hasSecondName = (names: string[]): boolean =>
    isPair(names) || new Set(names.filter((name) => known.includes(name))).size > 1;
  const chief = rows.findIndex((names) => (names.includes(textNames[0]) || isPair(names)) && hasSecondName(names));
  const likely = rows.findIndex(
    (names, row) =>
      names.some((name) => textNames.includes(name)) &&
      rows.slice(0, row).every((above) => usedWidth(above) < usedWidth(names)),
  );
  // Without either, a row is still needed for the names that the user can choose from.
  const filled = [2, 1].map((least) => rows.findIndex((names) => filledCount(names) >= least));
  const headerRow = [chief, likely, ...filled].find((row) => row >= 0) ?? -1;
  const names = rows[headerRow] ?? [];
  return {
    headerRow,
    width: filledCount(names),
    namesText: chief >= 0 || likely >= 0,
    isCertain: hasSecondName(names),
  };
}

/** Finds the column with the most text, counting from 1. */
export function wordiestColumn(grid: string[][]): number {
  const lengths: number[] = [];
  for (const cells of grid.slice(0, ROWS_SEARCHED_FOR_HEADER))
    for (const [column, { length }] of cells.entries()) lengths[column] = (lengths[column] ?? 0) + length;
  return 1 + lengths.indexOf(lengths.reduce((most, length) => Math.max(most, length), 0));
}

export function isPhrase(cell: string): boolean {
  return /\S\s+\S|.{30}/.test(cell);
}

function isSentence(cell: string): boolean {
  return cell.trim().split(/\s+/).length > 3;
}

function isNumber(cell: string): boolean {
  return NUMBER.test(cell.trim());
}

/** Tells whether the name in a column of the first row may be a label, such as "essay" or 1, and that row one of data. */
function mayBeData([names, ...rows]: string[][], column: number, isTextNamed: boolean): boolean {
  const others = names.filter((name, position) => position !== column && !isBlank(name));
  // pandas numbers all of its columns, but a header hardly ever numbers some.
  if (isTextNamed) return isNumber(names[column]) && !others.every(isNumber);
  const below = rows.filter((cells) => String(cells) !== String(names)).map((cells) => cells[column] ?? '');
  if (others.length === 0) return false;
  const isRepeated = below.includes(names[column]);
  const wordiest = wordiestColumn([names, ...rows]) - 1;
  // A label such as "news article" is a phrase too, but then the texts are in another column, and start in this row.
  if (below.some(isPhrase)) return wordiest !== column && (isRepeated || isSentence(names[wordiest] ?? ''));
  const isAmongLabels = below.some((cell) => USUAL_COLUMNS.text.includes(plainName(cell)));
  return isRepeated || isAmongLabels || others.some((name) => isPhrase(name) || isNumber(name));
}

export function requireHeader(source: string, grid: string[][], header: Header, hints: TableHints): void {
  const { headerRow, namesText, isCertain } = header;
  if (headerRow < 0)
    throw new UserError(`${source} has no header in its first rows. Start it with one that names a "text" column.`);
  if (!namesText || isCertain || hints.header) return;
  const rows = grid.slice(headerRow);
  const column = rows[0].findIndex((name) => hints.textNames.includes(plainName(name)));
  if (column >= 0 && mayBeData(rows, column, hints.isTextNamed))
    throw new UserError(
      `${source}, row ${headerRow + 1}, may be a header or data with the label ${quoted(rows[0][column])}. Give --header, or --no-header --text-column ${wordiestColumn(rows)}.`,
    );
}
