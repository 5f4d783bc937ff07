/** The columns of a table that have no role. A run keeps them, so that its analysis can take any of them later. */
import { UserError } from '../core/errors.js';
import { note, type ProgressListener } from '../core/progress.js';
import { quotedList } from '../core/words.js';
import { sha256OfJson } from '../io/files.js';
import { nameValues } from './column-values.js';
import { isBlank, type Table } from './table.js';

/** Each column has a cell for each text. */
export type Columns = ReadonlyMap<string, readonly string[]>;

/** A column that cannot be kept is no reason to refuse the texts. One without a name is an index, as pandas writes it. */
export function otherColumns(
  table: Table,
  taken: readonly (string | undefined)[],
  listener: ProgressListener,
): Columns {
  const [kept, lost] = [new Map<string, string[]>(), new Set<string>()];
  for (const [column, name] of table.columns.entries()) {
    if (taken.includes(name) || isBlank(name)) continue;
    try {
      if (table.columns.filter((other) => other === name).length > 1) lost.add(name);
      else kept.set(name, nameValues(table, column));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      lost.add(name);
    }
  }
  if (lost.size > 0)
    note(listener, `The run keeps only plain columns with names of their own, so not ${quotedList([...lost])}.`);
  return kept;
}

export function columnsAt(columns: Columns, rows: readonly number[]): Columns {
  return new Map(Array.from(columns, ([name, cells]) => [name, rows.map((row) => cells[row])]));
}

export function hashOfColumns(columns: Columns): string | undefined {
  if (columns.size === 0) return undefined;
  return sha256OfJson(Array.from(columns, ([name, cells]) => sha256OfJson([name, cells.map(sha256OfJson)])).sort());
}

/** Adds the labels and groups, under the names that `roles` gives them. */
export function withRoles(
  others: Columns,
  texts: readonly { label: string; group: string }[],
  roles: Record<string, string>,
): Columns {
  const present = (['label', 'group'] as const).filter((role) => roles[role] || texts.some((text) => text[role]));
  return new Map([
    ...present.map((role) => [roles[role] ?? role, texts.map((text) => text[role])] as const),
    ...others,
  ]);
}
