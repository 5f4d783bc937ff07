/** Finds the delimiter of a table of texts. The header decides, since prose is full of commas and semicolons. */
import Papa from 'papaparse';
import { filledCount, findHeader, type Header, ROWS_SEARCHED_FOR_HEADER } from './header.js';
import type { TableHints } from './hints.js';

export const DELIMITERS = [',', '\t', ';', '|'];
/** No text has this character, so naming it as the quote turns quoting off. */
export const NO_QUOTE = '\0';
/** Excel may name the delimiter in a first line. */
export const SEPARATOR_LINE = /^"?sep=([^\n"])"?[,;\t|]*(?=\n)/i;

export interface Dialect extends Header {
  delimiter: string;
  firstRows: string[][];
}

export function layoutFor(text: string, delimiter: string, { textNames, quotes }: TableHints): Dialect {
  const quoteChar = quotes === false ? NO_QUOTE : '"';
  // Papa's fast mode would split the whole text into lines for these few.
  const { data } = Papa.parse<string[]>(text, {
    delimiter,
    quoteChar,
    fastMode: false,
    preview: 2 * ROWS_SEARCHED_FOR_HEADER,
  });
  return { delimiter, firstRows: data, ...findHeader(data, textNames) };
}

/** Returns the first rows from the header on, without empty ones. */
export function bodyOf({ firstRows, headerRow }: Dialect): string[][] {
  return firstRows.slice(Math.max(0, headerRow)).filter((cells) => filledCount(cells) > 0);
}

/** A dialect is regular if it splits all of the first rows into equally many cells. */
export function isRegular(layout: Dialect): boolean {
  const rows = bodyOf(layout);
  return layout.width > 1 && rows.every(({ length }) => length === rows[0].length);
}

/** Tells whether the marks in a row stand as they do in a sentence: before a space, or within a number such as 1,000. */
export function isPunctuation(cells: string[], delimiter: string): boolean {
  const followsProse = (cell: string, before: string): boolean =>
    /^( |$)/.test(cell) || (delimiter === ',' && /\d$/.test(before) && /^\d{3}\b/.test(cell));
  return delimiter !== '\t' && cells.slice(1).every((cell, column) => followsProse(cell, cells[column]));
}

/** Takes a space into the delimiter, if the file has one after every delimiter. */
function spacedOut(text: string, layout: Dialect, hints: TableHints): Dialect {
  const delimiter = `${layout.delimiter} `;
  const rows = bodyOf({ ...layoutFor(text, delimiter, hints), headerRow: layout.headerRow });
  const isSpaced = (cells: string[]): boolean => cells.length === layout.width && !cells[0].includes(layout.delimiter);
  return layout.width > 1 && rows.every(isSpaced) ? { ...layout, delimiter } : layout;
}

/** Prefers a dialect that names a text column, then one that splits an earlier row, then the widest. */
function byHeader(a: Dialect, b: Dialect): number {
  const startOf = ({ namesText, width, headerRow }: Dialect): number =>
    namesText ? -1 : width > 1 ? headerRow : ROWS_SEARCHED_FOR_HEADER;
  return startOf(a) - startOf(b) || b.width - a.width;
}

/** Prefers a delimiter that splits every row, then one that is not punctuation, then one that splits rows evenly. */
function byRows(a: Dialect, b: Dialect): number {
  const meritOf = (layout: Dialect): number => {
    const rows = layout.firstRows.filter((cells) => filledCount(cells) > 0);
    if (rows.some(({ length }) => length < 2)) return 0;
    if (layout.delimiter === '\t') return 4;
    return 2 * Number(rows.some((cells) => !isPunctuation(cells, layout.delimiter))) + Number(isRegular(layout));
  };
  return meritOf(b) - meritOf(a);
}

/** `named` is the delimiter from Excel's `sep=` line, which must already be cut from `text`. */
export function findLayout(fileName: string, text: string, named: string | undefined, hints: TableHints): Dialect {
  // Of equally good layouts the first stays first, so a one-column .tsv is split at tabs.
  const usual = /\.(tsv|tab|txt)$/i.test(fileName) ? ['\t', ...DELIMITERS] : DELIMITERS;
  const layouts = (named ? [named] : usual).map((delimiter) => layoutFor(text, delimiter, hints));
  return spacedOut(text, layouts.sort(hints.header === false ? byRows : byHeader)[0], hints);
}
