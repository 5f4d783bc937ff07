/** Whatever a user gives as texts, as a table. A file's kind is told by its first bytes, so pipes work too. */
import { UserError } from '../../core/errors.js';
import { note, type ProgressListener } from '../../core/progress.js';
import { statOf } from '../../io/files.js';
import { decodeProse, readBytes, STANDARD_INPUT } from '../../io/text.js';
import { isBlank, type Table } from '../table.js';
import { opensWithHeader, parseDelimited } from './delimited.js';
import { parseJson } from './json.js';
import { tableOfItems, tableOfLines } from './records.js';
import { readTextFolder } from './text-folder.js';

/** A path, `-`, an `hf://datasets/` address, or the texts themselves. */
export type TextSource = string | readonly (string | object)[];

export interface TableHints {
  /** Plain names, one of which the header has. */
  textNames: readonly string[];
  sheet?: string;
  /** Whether standard input or a .txt file without a header is read as one text to a line. */
  allowsPlainLines: boolean;
}

/** What accents and curly quotes in UTF-8 look like when they are read as Windows-1252. */
const UTF8_AS_WINDOWS = /Ã[¡-¿]|â€/;
const MARKS = { parquet: 'PAR1', zip: 'PK\x03\x04' };

async function parseText(
  source: string,
  name: string,
  bytes: Buffer,
  { textNames, allowsPlainLines }: TableHints,
  listener: ProgressListener,
): Promise<Table> {
  const { text, isUnicode } = await decodeProse(name, bytes);
  if (isBlank(text)) throw new UserError(`${name} is empty. Give a table with a "text" column.`);
  const garbled = isUnicode ? -1 : text.search(UTF8_AS_WINDOWS);
  if (garbled >= 0)
    throw new UserError(
      `${name} mixes encodings: line ${text.slice(0, garbled).split('\n').length} is UTF-8, and some other line is not. Save it all as UTF-8.`,
    );
  if (!isUnicode)
    note(listener, `${name} is not valid UTF-8 throughout, so it is read as Windows-1252. If that is wrong, mend it.`);
  if (/\.(jsonl|ndjson|json)$/i.test(source) || /^\s*(\[\s*\{|\{)\s*"|^\s*\[\s*".*"\s*\]\s*$/s.test(text))
    return parseJson(name, text, textNames);
  const mayBeLines = allowsPlainLines && (source === STANDARD_INPUT || /\.txt$/i.test(source));
  if (!mayBeLines || opensWithHeader(text, textNames)) return parseDelimited(name, text, textNames, listener);
  note(listener, `${name} has no header that names a text column, so each line is one text.`);
  return tableOfLines(name, text);
}

export async function readTable(source: TextSource, hints: TableHints, listener: ProgressListener): Promise<Table> {
  if (typeof source !== 'string') return tableOfItems('The list of texts', source);
  const path = source.startsWith('hf://')
    ? await (await import('../../io/hub/dataset.js')).datasetFile(source, listener)
    : source;
  if (path !== STANDARD_INPUT && (await statOf(path))?.isDirectory()) return readTextFolder(path, listener);
  const name = source === STANDARD_INPUT ? 'Standard input' : source;
  const bytes = await readBytes(path);
  const mark = bytes.toString('latin1', 0, 4);
  if (mark === MARKS.zip)
    return (await import('./spreadsheet.js')).parseSpreadsheet(name, bytes, hints.textNames, hints.sheet, listener);
  if (mark === MARKS.parquet) return (await import('./parquet.js')).parseParquet(name, bytes);
  return parseText(source, name, bytes, hints, listener);
}
