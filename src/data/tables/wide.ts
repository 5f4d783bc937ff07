/** Reshapes a table with a column of texts for each class into one with a text in each row. */
import { UserError } from '../../core/errors.js';
import { note, type ProgressListener } from '../../core/progress.js';
import { counted, quoted } from '../../core/words.js';
import { cellText, isBlank, namedColumn, type Table } from '../table.js';

export interface ClassColumn {
  label: string;
  column: string;
}

/** An entry is a column's name, or `LABEL=COLUMN`. */
export function parseClassColumns(entries: readonly string[]): ClassColumn[] {
  return entries.map((entry) => {
    const [, label, column] = /^(?:([^=]*)=)?(.*)$/s.exec(entry) as string[];
    return { label: (label ?? column).trim(), column: column.trim() };
  });
}

/** Each row becomes a group, unless `groups` says otherwise. `ids` name the rows. */
export function wideToLong(
  wide: Table,
  classes: readonly ClassColumn[],
  ids: string[],
  groups: string[] | undefined,
  listener: ProgressListener,
): Table {
  const positions = classes.map(({ column }) => namedColumn(wide, column, '--class-columns'));
  if (new Set(positions).size < positions.length)
    throw new UserError('--class-columns names a column twice. Name each once.');
  const all = wide.rows.flatMap(({ place, cells }, row) =>
    classes.map(({ label }, entry) => {
      const column = wide.columns[positions[entry]];
      return {
        place: `${place}, column ${quoted(column)}`,
        cells: [cells[positions[entry]], label, `${ids[row]}-${column}`, groups?.[row] || ids[row]],
      };
    }),
  );
  const isEmpty = ({ cells }: (typeof all)[number]): boolean => isBlank(cellText(cells[0]));
  const empty = all.filter(isEmpty);
  if (empty.length > 0)
    note(listener, `Skipped ${counted(empty.length, 'empty cell')} of ${wide.source}, first at ${empty[0].place}.`);
  return { source: wide.source, columns: ['text', 'label', 'id', 'group'], rows: all.filter((row) => !isEmpty(row)) };
}
