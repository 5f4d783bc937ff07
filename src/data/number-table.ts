/** Separates a table's numbers from its titles, header, ids and labels. */
import { range } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { note, type ProgressListener } from '../core/progress.js';
import { counted, quoted, quotedList } from '../core/words.js';
import { type Line, parseNumber } from './number-lines.js';
import { NO_COLUMN, NUMBER, namedColumn, plainName } from './table.js';

export interface TableChoices {
  idColumn?: string;
  header?: boolean;
}

export interface NumberTable {
  rows: Float64Array[];
  lineNumbers: number[];
  /** The ids come from a column, or from the header of a distance matrix. */
  ids?: string[];
}

const MISSING_OR_INFINITE = /^([+-]?(nan|na|n\/a|inf|infinity|null)|#.*)$/i;
const ID_NAME = /^(|unnamed:_0|(.*_)?id|idx|index|name|row|(.*_)?no\.?|partno)$/;
const LABEL_NAME = /^(labels?|class|target)$/;
/** Fewer rows than this may well count up by chance. */
const FEWEST_COUNTED_ROWS = 5;

function isWord(cell: string): boolean {
  return /\p{L}/u.test(cell) && !NUMBER.test(cell) && !MISSING_OR_INFINITE.test(cell);
}

function countsUp(cells: string[]): boolean {
  return /^[01]$/.test(cells[0]) && cells.every((cell, position) => cell === String(Number(cells[0]) + position));
}

function countsRows(body: Line[]): boolean {
  return body.length >= FEWEST_COUNTED_ROWS && body[0].cells.length > 1 && countsUp(body.map(({ cells }) => cells[0]));
}

/** Separates the header, if there is one, from the numbers. Lines of words above it are titles. */
function findHeader(path: string, lines: Line[], hasHeader: boolean | undefined): { columns?: string[]; body: Line[] } {
  if (hasHeader === false) return { body: lines };
  const isWords = ({ cells }: Line): boolean => cells.some(isWord) && !cells.some((cell) => NUMBER.test(cell));
  const start = lines.findIndex((line) => !isWords(line));
  if (start < 0) throw new UserError(`${path} has no rows of numbers. Give one point per row.`);
  const { cells, number } = lines[start];
  // pandas numbers its columns from 0, and heads its index with nothing or "Unnamed: 0".
  const namesIndex = cells.length > 1 && ID_NAME.test(plainName(cells[0])) && countsUp(cells.slice(1));
  if (namesIndex || (hasHeader && start === 0)) return { columns: cells, body: lines.slice(start + 1) };
  if (start > 0 && lines[start - 1].cells.length >= cells.length)
    return { columns: lines[start - 1].cells, body: lines.slice(start) };
  // Three points on a line have such a first row of distances, but then the table is square.
  const isSquare = lines.length - start === cells.length;
  if (cells.length > 1 && cells[0] === '0' && countsUp(cells) && !isSquare) {
    throw new UserError(
      `${path}, line ${number}, counts 0, 1, ... and may be column names. Say which with --header or --no-header.`,
    );
  }
  return { body: lines.slice(start) };
}

function findIdColumn(
  path: string,
  columns: string[] | undefined,
  body: Line[],
  choice: string | undefined,
): number | undefined {
  if (choice === NO_COLUMN) return undefined;
  if (!columns) {
    if (choice === '1') return 0;
    if (choice === undefined && !countsRows(body)) return undefined;
    throw new UserError(
      choice === undefined
        ? `${path}: the first column counts the rows. Use --id-column 1 to leave it out, or --id-column ${NO_COLUMN} to keep it.`
        : `${path} has no header, so it has no column ${quoted(choice)}. Add a header, or give --id-column 1 for the first.`,
    );
  }
  if (choice !== undefined) return namedColumn({ source: path, columns }, choice, '--id-column');
  const named = columns.findIndex((name, position) => (position === 0 ? ID_NAME : /^id$/).test(plainName(name)));
  if (named >= 0) return named;
  if (countsRows(body)) {
    const name = quoted(columns[0]);
    throw new UserError(
      `${path}: the column ${name} counts the rows. Use --id-column ${name} to leave it out, or --id-column ${NO_COLUMN} to keep it.`,
    );
  }
  return undefined;
}

function parseLine(path: string, { number, cells }: Line, leftOut: number[], isDistances: boolean): Float64Array {
  const kept = leftOut.length > 0 ? cells.filter((_, column) => !leftOut.includes(column)) : cells;
  // A spreadsheet pads an upper triangle with empty cells.
  const first = isDistances ? Math.max(0, kept.findIndex(Boolean)) : 0;
  const values = new Float64Array(kept.length - first);
  for (let column = 0; column < values.length; column++) {
    values[column] = parseNumber(kept[first + column], isDistances);
    if (!Number.isNaN(values[column])) continue;
    throw new UserError(
      `${path}, line ${number}, has ${quoted(kept[first + column])} where a finite number should be. Mend it, or name a column of ids with --id-column.`,
    );
  }
  return values;
}

export function parseNumberTable(
  path: string,
  lines: Line[],
  choices: TableChoices,
  isDistances: boolean,
  listener: ProgressListener,
): NumberTable {
  const { columns, body } = findHeader(path, lines, choices.header);
  if (body.length === 0) throw new UserError(`${path} has no rows of numbers. Give one point per row.`);
  const titles = lines.length - body.length - (columns ? 1 : 0);
  if (titles > 0) note(listener, `Skipped ${counted(titles, 'title line')} of ${path}.`);
  const idColumn = findIdColumn(
    path,
    columns,
    body,
    choices.idColumn ?? (isDistances && !columns ? NO_COLUMN : undefined),
  );
  const names = columns ?? (idColumn === undefined ? [] : ['1']);
  const leftOut = range(names.length).filter(
    (column) => column === idColumn || LABEL_NAME.test(plainName(names[column])),
  );
  if (leftOut.length > 0)
    note(listener, `Not taken as coordinates: ${quotedList(leftOut.map((column) => names[column]))}.`);
  const last = body[body.length - 1];
  if (idColumn !== undefined && /^(grand )?(totals?|sum)$/i.test(last.cells[idColumn]))
    throw new UserError(`${path}, line ${last.number}, looks like a row of totals. Delete it, or give it another id.`);
  return {
    rows: body.map((line) => parseLine(path, line, leftOut, isDistances)),
    lineNumbers: body.map(({ number }) => number),
    ids: idColumn === undefined ? (isDistances ? columns : undefined) : body.map(({ cells }) => cells[idColumn] ?? ''),
  };
}
