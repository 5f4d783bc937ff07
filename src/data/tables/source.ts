/** Reads whatever a user gives as texts as a table. A file's kind is told by its first bytes, so pipes work too. */

import { UserError } from '../../core/errors.js';
import { note, type ProgressListener } from '../../core/progress.js';
import { statOf } from '../../io/files.js';
import { decodeProse, describeGuess, readBytes, STANDARD_INPUT, sourceName, unpackedName } from '../../io/text.js';
import { USUAL_PAIRS } from '../pairs.js';
import { isBlank, MAX_ROWS, type Table, tooManyRows } from '../table.js';
import { parseDelimited } from './delimited.js';
import { refuseUnused, type TableHints } from './hints.js';
import { parseJson, tableOfItems } from './json.js';
import { readTextFolder } from './text-folder.js';

/** A path, `-`, an `hf://datasets/` address, or the texts themselves. */
export type TextSource = string | readonly (string | object)[];

const MARKS = { parquet: 'PAR1', zip: 'PK\x03\x04' };
const OPENS_AS_JSON = /^\s*(\[\s*\{|\{)\s*"|^\s*\[\s*".*"\s*\]\s*$/s;

/** A row may span lines, so this bound is loose. It only spares the parsers a file that could never fit. */
function requireFewLines(source: string, bytes: Buffer): void {
  let lines = 0;
  for (let at = 0; at < bytes.length; at++)
    if (bytes[at] === 0x0a && ++lines > 10 * MAX_ROWS) throw tooManyRows(source);
}

async function parseText(source: string, bytes: Buffer, hints: TableHints, listener: ProgressListener): Promise<Table> {
  const name = sourceName(source);
  requireFewLines(name, bytes);
  const { text, guess } = await decodeProse(name, bytes, hints.encoding, hints.isOneOfSeveral);
  if (isBlank(text)) throw new UserError(`${name} is empty. Give a table with a "text" column.`);
  if (guess) note(listener, describeGuess(name, guess));
  const fileName = source === STANDARD_INPUT ? undefined : unpackedName(source);
  if (/\.(jsonl|ndjson|json)$/i.test(fileName ?? '') || OPENS_AS_JSON.test(text)) {
    refuseUnused(hints, ['encoding'], `${name}, which is JSON`, listener);
    return parseJson(name, text, [...hints.textNames, ...USUAL_PAIRS.map(([first]) => first)]);
  }
  refuseUnused(hints, ['encoding', 'header', 'quotes'], `${name}, which is plain text`, listener);
  return parseDelimited(name, fileName, text, hints, listener);
}

export async function readTable(source: TextSource, hints: TableHints, listener: ProgressListener): Promise<Table> {
  if (typeof source !== 'string') {
    refuseUnused(hints, [], 'a list of texts', listener);
    return tableOfItems('The list of texts', source);
  }
  const path = source.startsWith('hf://')
    ? await (await import('../../io/hub/snapshot.js')).datasetFile(source, listener)
    : source;
  if (path !== STANDARD_INPUT && (await statOf(path))?.isDirectory()) {
    refuseUnused(hints, ['encoding'], `${source}, which is a folder`, listener);
    return readTextFolder(path, hints.encoding, listener);
  }
  const name = sourceName(source);
  const bytes = await readBytes(path);
  const mark = bytes.toString('latin1', 0, 4);
  if (mark === MARKS.zip) {
    refuseUnused(hints, ['header', 'sheet'], `${name}, which is a workbook`, listener);
    return (await import('./spreadsheet.js')).parseSpreadsheet(name, bytes, hints, listener);
  }
  if (mark === MARKS.parquet) {
    refuseUnused(hints, [], `${name}, which is Parquet`, listener);
    return (await import('./parquet.js')).parseParquet(name, bytes);
  }
  return parseText(source, bytes, hints, listener);
}
