/** Tells texts that come one to a line from a table, where standard input or a .txt file may be either. */
import { UserError } from '../../core/errors.js';
import { quoted, quotedList } from '../../core/words.js';
import { isBlank, linesOf, NUMBER, type Table, USUAL_COLUMNS } from '../table.js';
import { bodyOf, DELIMITERS, type Dialect, isPunctuation, isRegular, layoutFor } from './dialect.js';
import { filledCount, wordiestColumn } from './header.js';
import type { TableHints } from './hints.js';

/** A column's name has at most three words, and no sentence's punctuation. */
const COLUMN_NAME = /^([\p{L}\p{N}_.:()-]+( [\p{L}\p{N}_.()-]+){0,2})?$/u;
const FEW_LINES = 4;

function titleCount({ firstRows, headerRow }: Dialect): number {
  return firstRows.slice(0, headerRow).filter((cells) => filledCount(cells) > 0).length;
}

/** Matches names such as `review_text` or `fullText`. */
function isCompoundName(line: string): boolean {
  const parts = line.split(/_|(?<=[a-z])(?=[A-Z])/).map((part) => part.toLowerCase());
  return /^\w+$/.test(line) && parts.length > 1 && parts.some((part) => USUAL_COLUMNS.text.includes(part));
}

/** Tells whether the rows are split as prose hardly ever is, although no column has a known name. */
function resemblesTable(layout: Dialect): boolean {
  const rows = bodyOf(layout);
  const titles = titleCount(layout);
  if (rows.length < 2 || rows.length <= titles) return false;
  const [names, ...data] = rows;
  if (titles === 0 && names.some((name) => isCompoundName(name.trim()))) return true;
  const isTight = layout.width > 1 && !isPunctuation(names, layout.delimiter);
  const hasNames = isTight && names.every((name) => COLUMN_NAME.test(name));
  const isNumeric = (end: number): boolean =>
    data.length > 1 && data.every((cells) => cells.length > 1 && NUMBER.test((cells.at(end) as string).trim()));
  if (!isRegular(layout)) return titles === 0 && (hasNames || (isTight && isNumeric(-1)));
  const hasLabels = names.some((_, column) => rows.every((cells) => COLUMN_NAME.test(cells[column].trim())));
  // A few lines of prose may have as many commas by chance, and lack a space after one.
  if (isTight) return hasNames || hasLabels || layout.delimiter === '\t' || rows.length > FEW_LINES;
  return isNumeric(0) || isNumeric(-1);
}

/** `best` is the layout that the text would have as a table. Throws where the two readings are both likely. */
export function isPlainLines(source: string, text: string, best: Dialect, hints: TableHints): boolean {
  if (hints.header === false) {
    const tabbed = layoutFor(text, '\t', hints);
    if (!isRegular(tabbed) || titleCount(tabbed) > 0) return true;
    throw new UserError(
      `${source} has columns parted by tabs. Say which holds the texts, as in --text-column ${wordiestColumn(tabbed.firstRows)}.`,
    );
  }
  if (best.namesText) {
    const [names] = bodyOf(best);
    const isFirst = titleCount(best) === 0;
    const isTight = best.width > 1 && !isPunctuation(names, best.delimiter);
    const isHeader = isFirst
      ? isTight || best.isCertain || best.width === 1
      : isTight && (best.isCertain || isRegular(best));
    if (isHeader || (best.isCertain && isRegular(best))) return false;
    if (isFirst)
      throw new UserError(
        `${source} opens with ${quoted(names.join(best.delimiter.trim()))}, which may be a header or a text. Give --header, or --no-header for one text to a line.`,
      );
  }
  const table = DELIMITERS.map((delimiter) => layoutFor(text, delimiter, hints)).find(resemblesTable);
  if (!table) return true;
  throw new UserError(
    `${source} looks like a table, but has no usual text column. Give --text-column one of ${quotedList(bodyOf(table)[0].map((name) => name.trim()))}; or --no-header, with --text-column ${wordiestColumn(table.firstRows)} or alone for one text to a line.`,
  );
}

/** Each text has its line number as its id. */
export function tableOfLines(source: string, text: string): Table {
  const rows = linesOf(source, text).map((line, index) => ({ place: `line ${index + 1}`, cells: [line, index + 1] }));
  return { source, columns: ['text', 'id'], rows: rows.filter(({ cells: [line] }) => !isBlank(line as string)) };
}
