/** Tables whose rows are objects: JSON, or records given to the library. */
import { UserError } from '../../core/errors.js';
import type { Table } from '../table.js';

export type Fields = Record<string, unknown>;

export function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function tableOfRecords(source: string, records: readonly { place: string; record: unknown }[]): Table {
  const names = new Set<string>();
  const objects = records.map(({ place, record }) => {
    if (!isObject(record))
      throw new UserError(`${source}, ${place}, is not an object. Give each text as {"text": "..."}, one to a line.`);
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
