/** CSV and TSV of texts. The header decides the delimiter, since prose is full of commas and semicolons. */
import Papa from 'papaparse';
import { UserError } from '../../core/errors.js';
import type { ProgressListener } from '../../core/progress.js';
import type { Table } from '../table.js';
import { filledCount, findHeader, type Header, ROWS_SEARCHED_FOR_HEADER, requireHeader, tableOfGrid } from './grid.js';

const DELIMITERS = [',', '\t', ';', '|'];
/** No text has this character, so naming it as the quote turns quoting off. */
const NO_QUOTE = '\0';

interface Layout extends Header {
  delimiter: string;
}

function layoutFor(text: string, delimiter: string, textNames: readonly string[]): Layout {
  return {
    delimiter,
    ...findHeader(Papa.parse<string[]>(text, { delimiter, preview: ROWS_SEARCHED_FOR_HEADER }).data, textNames),
  };
}

/** For a file that was typed with a space after every delimiter. */
function spacedOut(text: string, layout: Layout): Layout {
  const delimiter = `${layout.delimiter} `;
  const rows = Papa.parse<string[]>(text, { delimiter, preview: ROWS_SEARCHED_FOR_HEADER }).data.slice(
    layout.headerRow,
  );
  const isSpaced = (cells: string[]): boolean =>
    filledCount(cells) === 0 || (cells.length === layout.width && !cells[0].includes(layout.delimiter));
  return layout.width > 1 && rows.every(isSpaced) ? { ...layout, delimiter } : layout;
}

/** The best first: one that names a text column, or else that parts an earlier row; and then the widest. */
function byMerit(a: Layout, b: Layout): number {
  const startOf = ({ namesText, width, headerRow }: Layout): number =>
    namesText ? -1 : width > 1 ? headerRow : ROWS_SEARCHED_FOR_HEADER;
  return startOf(a) - startOf(b) || b.width - a.width;
}

function parseRows(source: string, text: string, { delimiter, headerRow }: Layout): Papa.ParseResult<string[]> {
  const withQuotes = Papa.parse<string[]>(text, { delimiter });
  if (delimiter !== '\t') return withQuotes;
  // Many TSV files never quote, and there a text that opens with a quotation mark would swallow the next rows.
  const literal = Papa.parse<string[]>(text, { delimiter, quoteChar: NO_QUOTE });
  const width = literal.data[headerRow].length;
  const isRegular = literal.data.slice(headerRow).every((cells) => cells.length === width || filledCount(cells) === 0);
  if (!isRegular) return withQuotes;
  // Doubled quotes show that this file does quote, and so that its fault is one to report.
  if (withQuotes.errors.length > 0)
    return literal.data.flat().some((cell) => /^".*"".*"$/.test(cell)) ? withQuotes : literal;
  if (width === 1 || literal.data.length === withQuotes.data.length) return withQuotes;
  const row = withQuotes.data.findIndex((cells) => cells.some((cell) => cell.includes('\n'))) + 1;
  throw new UserError(
    `${source}, row ${row}, opens a quote that may or may not span the next lines. Save the file as CSV or JSON Lines.`,
  );
}

export function opensWithHeader(text: string, textNames: readonly string[]): boolean {
  const [firstLine] = text.trimStart().split(/[\r\n]/, 1);
  return DELIMITERS.some((delimiter) => layoutFor(firstLine, delimiter, textNames).namesText);
}

export function parseDelimited(
  source: string,
  saved: string,
  textNames: readonly string[],
  listener: ProgressListener,
): Table {
  const text = saved.replace(/\r\n?/g, '\n');
  // Of equally good layouts the first stays first, so a one-column .tsv is split at tabs.
  const delimiters = /\.(tsv|tab|txt)$/i.test(source) ? ['\t', ...DELIMITERS] : DELIMITERS;
  const [layout] = delimiters.map((delimiter) => layoutFor(text, delimiter, textNames)).sort(byMerit);
  requireHeader(source, layout);

  const { data, errors } = parseRows(source, text, spacedOut(text, layout));
  if (layout.namesText && errors.length > 0) {
    const row = (errors[0].row ?? 0) + 1;
    throw new UserError(
      `${source}, row ${row}, has a stray or unclosed quote. Put the cell in quotes and double those inside it.`,
    );
  }
  const remedy = `Give every row all its cells, and put a text in quotes if it holds ${JSON.stringify(layout.delimiter)} or a line break`;
  return { ...tableOfGrid(source, data, layout, remedy, listener), hasDecimalCommas: layout.delimiter !== ',' };
}
