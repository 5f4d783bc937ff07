/** Parses CSV and TSV of texts, and texts that come one to a line. */

import Papa from 'papaparse';
import { UserError } from '../../core/errors.js';
import { note, type ProgressListener } from '../../core/progress.js';
import { MAX_ROWS, plainName, type Table, tooManyRows } from '../table.js';
import { type Dialect, findLayout, isPunctuation, NO_QUOTE, SEPARATOR_LINE } from './dialect.js';
import { tableOfGrid } from './grid.js';
import { filledCount, isPhrase } from './header.js';
import type { TableHints } from './hints.js';
import { isPlainLines, tableOfLines } from './plain-lines.js';

function parseRows(
  source: string,
  text: string,
  { delimiter, headerRow }: Dialect,
  quotes: boolean | undefined,
): Papa.ParseResult<string[]> {
  const parse = (quoteChar: string): Papa.ParseResult<string[]> => {
    // Beside the rows, there are the header and what follows the last line break.
    const parsed = Papa.parse<string[]>(text, { delimiter, quoteChar, fastMode: false, preview: MAX_ROWS + 3 });
    if (parsed.data.length > MAX_ROWS + 2) throw tooManyRows(source);
    return parsed;
  };
  if (quotes === false) return parse(NO_QUOTE);
  const withQuotes = parse('"');
  if (quotes || delimiter !== '\t' || headerRow < 0 || !text.includes('"')) return withQuotes;
  // Many TSV files never quote, and there a text that opens with a quotation mark would swallow the next rows.
  const literal = parse(NO_QUOTE);
  const width = literal.data[headerRow].length;
  const isRegular = literal.data.slice(headerRow).every((cells) => cells.length === width || filledCount(cells) === 0);
  if (!isRegular) return withQuotes;
  // Doubled quotes show that this file does quote, and so that its fault is one to report.
  if (withQuotes.errors.length > 0)
    return literal.data.flat().some((cell) => /^".*"".*"$/.test(cell)) ? withQuotes : literal;
  if (width === 1 || literal.data.length === withQuotes.data.length) return withQuotes;
  const row = withQuotes.data.findIndex((cells) => cells.some((cell) => cell.includes('\n'))) + 1;
  throw new UserError(
    `${source}, row ${row}, opens a quote that may or may not span the next lines. Give --no-quotes if quotation marks are part of the texts, or else --quotes.`,
  );
}

/** Where the header has a space after each delimiter, one in the same place is no part of a text either. */
function withoutTypedSpaces(grid: string[][], { headerRow, width }: Dialect): string[][] {
  if (width < 2 || !grid[headerRow].slice(1).every((name) => name.startsWith(' '))) return grid;
  // Before a quote the space stays, since it shows that the quote did not open the cell.
  return grid.map((cells) => cells.map((cell, column) => (column > 0 ? cell.replace(/^ (?!")/, '') : cell)));
}

/** In "Like, comment, share" the commas are a sentence's. Taken as a table, it would have single words for texts. */
function mayBeProse(grid: string[][], layout: Dialect, { header, isTextNamed, textNames }: TableHints): boolean {
  const { headerRow, width, namesText, isCertain, delimiter } = layout;
  if (header !== undefined || isTextNamed || !namesText || isCertain || width < 2) return false;
  const column = grid[headerRow].findIndex((name) => textNames.includes(plainName(name)));
  const isSpaced = delimiter.endsWith(' ') || isPunctuation(grid[headerRow], delimiter);
  return isSpaced && !grid.some((cells) => isPhrase(cells[column] ?? ''));
}

/** `fileName` tells by its extension what to expect, and is nothing for standard input. */
export function parseDelimited(
  source: string,
  fileName: string | undefined,
  saved: string,
  hints: TableHints,
  listener: ProgressListener,
): Table {
  const whole = saved.replace(/\r\n?/g, '\n');
  const [separatorLine = '', named] = SEPARATOR_LINE.exec(whole) ?? [];
  // Its line break stays, so that rows keep their numbers.
  const text = whole.slice(separatorLine.length);
  const layout = findLayout(fileName ?? '', text, named, hints);
  const mayBeLines = hints.allowsPlainLines && !named && (fileName === undefined || /\.txt$/i.test(fileName));
  if (mayBeLines && isPlainLines(source, text, layout, hints)) {
    note(listener, `${source} has no header that names a text column, so each line is one text.`);
    return tableOfLines(source, text);
  }

  const { data, errors } = parseRows(source, text, layout, hints.quotes);
  if ((layout.namesText || hints.header === false) && errors.length > 0) {
    const row = (errors[0].row ?? 0) + 1;
    throw new UserError(
      `${source}, row ${row}, has a stray or unclosed quote. Put the cell in quotes and double those inside it, or give --no-quotes if no cell is in quotes.`,
    );
  }
  if (mayBeProse(data, layout, hints))
    throw new UserError(
      `${source}, row ${layout.headerRow + 1}, may be a header or a text. Give --header, or save the texts in a table with a "text" column.`,
    );
  const remedy = `Give every row all its cells, and put a text in quotes if it holds ${JSON.stringify(layout.delimiter)} or a line break`;
  const grid = hints.header === false ? data : withoutTypedSpaces(data, layout);
  return { ...tableOfGrid(source, grid, layout, hints, remedy, listener), hasDecimalCommas: layout.delimiter !== ',' };
}
