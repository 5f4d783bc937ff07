/** Parses JSON in the shapes that Python and R save tables in, and JSON Lines. */
import { errorMessage, UserError } from '../../core/errors.js';
import { quoted, quotedList } from '../../core/words.js';
import { isBlank, linesOf, plainName, type Table } from '../table.js';

type Fields = Record<string, unknown>;

function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function tableOfRecords(source: string, records: readonly { place: string; record: unknown }[]): Table {
  const names = new Set<string>();
  const objects = records.map(({ place, record }) => {
    if (!isObject(record))
      throw new UserError(
        `${source}, ${place}, is not an object. Give each text as one of its own, such as {"text": "..."}.`,
      );
    for (const name of Object.keys(record)) names.add(name);
    return record;
  });
  const columns = [...names];
  return {
    source,
    columns,
    rows: objects.map((object, row) => ({
      place: records[row].place,
      cells: columns.map((name) => (Object.hasOwn(object, name) ? object[name] : undefined)),
    })),
  };
}

export function tableOfItems(source: string, items: readonly unknown[]): Table {
  return tableOfRecords(
    source,
    items.map((item, index) => ({
      place: `item ${index + 1}`,
      record: typeof item === 'string' ? { text: item } : item,
    })),
  );
}

/** Matches a string, a number, or one of the words that Python writes for what JSON has no number for. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?(?:\d[\d.eE+-]*|Infinity)|NaN/g;

/** NaN becomes null. Infinity, and integers too long for a float to hold exactly, become strings. */
function fromPython(text: string): string {
  if (!/NaN|Infinity|(?<![\d.])\d{16}/.test(text)) return text;
  return text.replace(TOKEN, (token) => {
    if (token === 'NaN') return 'null';
    return token.replace(/^(-?(?:\d{16,}|Infinity))(?:\.0+)?$/, '"$1"');
  });
}

function parsed(text: string): { value: unknown } | { fault: string } {
  try {
    return { value: JSON.parse(fromPython(text.trim())) };
  } catch (error) {
    return { fault: errorMessage(error) };
  }
}

function tableOfJsonLines(source: string, lines: string[]): Table {
  const records = lines.flatMap((line, index) => {
    if (isBlank(line)) return [];
    const [place, outcome] = [`line ${index + 1}`, parsed(line)];
    if ('value' in outcome) return [{ place, record: outcome.value }];
    throw new UserError(`${source}, ${place}, is not valid JSON. JSON Lines has one whole object on each line.`);
  });
  return tableOfRecords(source, records);
}

function tableOfColumns(source: string, lists: [string, unknown[]][]): Table {
  const [[firstName, first]] = lists;
  const odd = lists.find(([, values]) => values.length !== first.length);
  if (odd)
    throw new UserError(
      `${source} has ${first.length} items in ${quoted(firstName)}, but ${odd[1].length} in ${quoted(odd[0])}. Make them equally long, with null where one is missing.`,
    );
  const rows = first.map((_, row) => ({ place: `item ${row + 1}`, cells: lists.map(([, values]) => values[row]) }));
  return { source, columns: lists.map(([name]) => name), rows };
}

function tableOfObject(source: string, document: Fields, textNames: readonly string[]): Table {
  const fields = Object.entries(document);
  const lists = fields.filter((field): field is [string, unknown[]] => Array.isArray(field[1]));
  const { columns, data } = document;
  // pandas's orient="split".
  if (
    Array.isArray(columns) &&
    Array.isArray(data) &&
    data.every((row) => Array.isArray(row) && row.length === columns.length)
  )
    return {
      source,
      columns: columns.map(String),
      rows: data.map((cells, row) => ({ place: `item ${row + 1}`, cells })),
    };
  const isOneRecord = fields.some(
    ([name, value]) =>
      (typeof value === 'string' && textNames.includes(plainName(name))) ||
      (name === 'sentences' && 'label' in document && !Array.isArray(document.label)),
  );
  const namesText = (record: unknown): boolean =>
    Object.keys(record as Fields).some((name) => textNames.includes(plainName(name)) || name === 'sentences');
  const ofRecords = lists.filter(([, values]) => values.length > 0 && values.every(isObject));
  // A field such as "comment" may stand beside the list that is meant.
  const holdsTexts =
    ofRecords.some(([, values]) => values.some(namesText)) ||
    lists.some(([name]) => textNames.includes(plainName(name)));
  if (isOneRecord && !holdsTexts) return tableOfItems(source, [document]);

  if (ofRecords.length > 1)
    throw new UserError(
      `${source} holds the lists ${quotedList(ofRecords.map(([name]) => name))}. Save the one that you mean on its own.`,
    );
  if (ofRecords.length === 1 && !lists.some(([name]) => textNames.includes(plainName(name))))
    return tableOfItems(source, ofRecords[0][1]);
  if (lists.length > 0) return tableOfColumns(source, lists);
  if (fields.length === 0 || !fields.every(([, value]) => isObject(value))) return tableOfItems(source, [document]);

  // pandas's default has an object for each column, and its orient="index" one for each row.
  const nested = fields as [string, Fields][];
  if (namesText(nested[0][1]))
    return tableOfRecords(
      source,
      nested.map(([key, record]) => ({ place: `item ${quoted(key)}`, record })),
    );
  const keys = [...new Set(nested.flatMap(([, column]) => Object.keys(column)))];
  return tableOfColumns(
    source,
    nested.map(([name, column]) => [name, keys.map((key) => column[key])]),
  );
}

export function parseJson(source: string, text: string, textNames: readonly string[]): Table {
  const whole = parsed(text);
  if ('value' in whole) {
    if (isObject(whole.value)) return tableOfObject(source, whole.value, textNames);
    if (Array.isArray(whole.value)) return tableOfItems(source, whole.value);
  }
  const lines = linesOf(source, text);
  const opensAsLines =
    /\.(jsonl|ndjson)(\.gz)?$/i.test(source) || 'value' in parsed(lines.find((line) => !isBlank(line)) ?? '');
  if ('fault' in whole && !opensAsLines)
    throw new UserError(`${source} is not valid JSON (${whole.fault}). Mend it, or save it again.`);
  return tableOfJsonLines(source, lines);
}
