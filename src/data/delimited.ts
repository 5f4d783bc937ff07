/** CSV and TSV of texts. The header decides the delimiter, since prose is full of commas and semicolons. */
import Papa from 'papaparse';
import { UserError } from '../core/errors.js';
import { note, type ProgressListener } from '../core/progress.js';
import { counted } from '../core/words.js';
import { isBlank, plainName, type Table } from './table.js';

const DELIMITERS = [',', '\t', ';', '|'];
const ROWS_SEARCHED_FOR_HEADER = 20;
/** No text has this character, so naming it as the quote turns quoting off. */
const NO_QUOTE = '\0';

interface Layout {
  delimiter: string;
  headerRow: number;
  width: number;
  namesText: boolean;
}

function filledCount(cells: string[]): number {
  return cells.filter((cell) => !isBlank(cell)).length;
}

/** The header is the row that names the text column, below at most some narrower title rows. */
function layoutFor(text: string, delimiter: string, textNames: readonly string[]): Layout {
  const rows = Papa.parse<string[]>(text, { delimiter, preview: ROWS_SEARCHED_FOR_HEADER }).data;
  const widths = rows.map(filledCount);
  const named = rows.findIndex(
    (cells, row) =>
      cells.some((cell) => textNames.includes(plainName(cell))) &&
      widths.slice(0, row).every((width) => width < widths[row]),
  );
  const headerRow = named >= 0 ? named : widths.findIndex((width) => width > 0);
  return { delimiter, headerRow, width: widths[headerRow] ?? 0, namesText: named >= 0 };
}

function parseRows(source: string, text: string, { delimiter, headerRow }: Layout): Papa.ParseResult<string[]> {
  const withQuotes = Papa.parse<string[]>(text, { delimiter });
  if (delimiter !== '\t') return withQuotes;
  // Many TSV files never quote, and there a text that opens with a quotation mark would swallow the next rows.
  const literal = Papa.parse<string[]>(text, { delimiter, quoteChar: NO_QUOTE });
  const width = literal.data[headerRow].length;
  const isRegular = literal.data.slice(headerRow).every((cells) => cells.length === width || filledCount(cells) === 0);
  if (!isRegular) return withQuotes;
  if (withQuotes.errors.length > 0) return literal;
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
  const [layout] = delimiters
    .map((delimiter) => layoutFor(text, delimiter, textNames))
    .sort((a, b) => Number(b.namesText) - Number(a.namesText) || b.width - a.width);
  if (layout.headerRow < 0)
    throw new UserError(`${source} has no header in its first rows. Start it with one that names a "text" column.`);

  const { data, errors } = parseRows(source, text, layout);
  const header = data[layout.headerRow];
  const table: Table = { source, columns: header.map((name) => name.trim()), rows: [] };
  // Without a text column nothing below matters, and the caller's message is the useful one.
  if (!layout.namesText) return table;
  if (errors.length > 0) {
    const row = (errors[0].row ?? 0) + 1;
    throw new UserError(
      `${source}, row ${row}, has a stray or unclosed quote. Put the cell in quotes and double those inside it.`,
    );
  }

  let skipped = data.slice(0, layout.headerRow).filter((cells) => filledCount(cells) > 0).length;
  const namedWidth = header.findLastIndex((name) => !isBlank(name)) + 1;
  for (let row = layout.headerRow + 1; row < data.length; row++) {
    const cells = data[row];
    if (filledCount(cells) === 0) continue;
    if (layout.width > 1 && header.every((name, column) => name === cells[column]?.replace(/^\uFEFF/, ''))) {
      skipped++;
    } else if (filledCount(cells.slice(namedWidth)) > 0 || cells.length < namedWidth) {
      throw new UserError(
        `${source}, row ${row + 1}, has ${counted(cells.length, 'cell')}, but the header names ${namedWidth}. Give every row all its cells, and put a text in quotes if it holds ${JSON.stringify(layout.delimiter)} or a line break.`,
      );
    } else {
      table.rows.push({ place: `row ${row + 1}`, cells });
    }
  }
  if (skipped > 0) note(listener, `Skipped ${counted(skipped, 'title or repeated header row')} of ${source}.`);
  return table;
}
