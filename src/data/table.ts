/** Users' tables as plain cells, and the finding of columns by name. */
import { UserError } from '../core/errors.js';
import { counted, quoted, quotedList } from '../core/words.js';

export interface Table {
  source: string;
  columns: string[];
  rows: TableRow[];
  /** Whether a comma in a number may be its decimal mark. */
  hasDecimalCommas?: boolean;
  /** A file may name a column's classes. They are then listed by column, in the order of their numbers. */
  classNames?: Map<string, string[]>;
  /** If the first row names no text column, it may be data. This is the column that would then hold the texts. */
  textColumnIfHeaderless?: number;
}

export interface TableRow {
  /** Tells a person where to look, as in "row 12". */
  place: string;
  cells: unknown[];
}

export const USUAL_COLUMNS: Record<'text' | 'label' | 'id' | 'group', string[]> = {
  text: [
    'text',
    'texts',
    'sentence',
    'content',
    'body',
    'document',
    'abstract',
    'essay',
    'review',
    'comment',
    'message',
    'tweet',
  ],
  label: ['label', 'labels', 'class', 'category', 'target', 'topic', 'sentiment', 'generated'],
  id: ['id', 'idx', 'uid', 'text_id', 'doc_id'],
  group: ['group', 'group_id', 'pair', 'pair_id'],
};

/** Each row takes some hundred bytes of memory, however few it takes in the file. */
export const MAX_ROWS = 5_000_000;

export function tooManyRows(source: string): UserError {
  return new UserError(`${source} is over the limit of ${counted(MAX_ROWS, 'row')}. Split it, or save a sample.`);
}

export function linesOf(source: string, text: string): string[] {
  const lines = text.split(/\r\n?|\n/, MAX_ROWS + 2);
  if (lines.length > MAX_ROWS + 1) throw tooManyRows(source);
  return lines;
}

/** Given to a column option, this turns the column off. */
export const NO_COLUMN = 'none';

/** Names that differ only in case, spaces or separators are one name. */
export function plainName(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, '_');
}

export const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

export function isBlank(cell: string): boolean {
  return cell.trim() === '';
}

/** Writes a number, a truth value or a date as a CSV file would have it. */
export function cellText(cell: unknown): string {
  if (cell instanceof Date) return (cell.toJSON() ?? '').replace('T00:00:00.000Z', '');
  if (typeof cell === 'object' && cell !== null) return '(a list or an object)';
  return Number.isNaN(cell) ? '' : String(cell ?? '');
}

/** Returns a sentence to follow a refusal, if the first row may be no header. */
export function headerlessAdvice({ textColumnIfHeaderless: column }: Pick<Table, 'textColumnIfHeaderless'>): string {
  return column ? ` If it has no header, give --no-header --text-column ${column}.` : '';
}

/** Finds the column that the user named with `flag`. */
export function namedColumn(table: Omit<Table, 'rows'>, name: string, flag: string): number {
  const { source, columns } = table;
  const positions = (matches: (column: string) => boolean): number[] =>
    columns.flatMap((column, position) => (matches(column) ? [position] : []));
  const exact = positions((column) => column === name);
  const found = exact.length > 0 ? exact : positions((column) => plainName(column) === plainName(name));
  if (found.length === 1) return found[0];
  if (found.length > 1) throw new UserError(`${source} has several columns named ${quoted(name)}. Rename all but one.`);
  throw new UserError(
    `${source} has no column ${quoted(name)}. Give ${flag} one of ${quotedList(columns)}.${headerlessAdvice(table)}`,
  );
}

/** Finds the column with a usual name. The first of those names wins, and two of the others are ambiguous. */
export function usualColumn(table: Table, usualNames: readonly string[], flag: string): number | undefined {
  const candidates = table.columns.filter((column) => usualNames.includes(plainName(column)));
  if (candidates.some((column) => plainName(column) === usualNames[0])) return namedColumn(table, usualNames[0], flag);
  if (candidates.length > 1)
    throw new UserError(`${table.source} has the columns ${quotedList(candidates)}. Choose one with ${flag}.`);
  return candidates.length === 1 ? table.columns.indexOf(candidates[0]) : undefined;
}
