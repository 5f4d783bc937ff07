/** Keeps a table's columns in an HDF5 file, as `/columns/NAME`. */
import { cellsOf, type Dataset, type Group, type Hdf5File, writeStrings } from './hdf5.js';

const COLUMNS = 'columns';

/** A slash or a lone dot would be a path in HDF5, so both are escaped as in an address. */
export function writeColumns(file: Hdf5File, columns: ReadonlyMap<string, readonly string[]>): void {
  if (columns.size === 0) return;
  const group = file.create_group(COLUMNS);
  for (const [name, cells] of columns)
    writeStrings(group, name.replace(/[%/\0]/g, encodeURIComponent).replace(/^\.$/, '%2E'), cells);
}

export function columnsIn(file: Hdf5File): Map<string, string[]> {
  const group = file.get(COLUMNS) as Group | null;
  if (group?.type !== 'Group') return new Map();
  const lists = group.keys().flatMap((key): [string, string[]][] => {
    const list = group.get(key) as Dataset;
    const name = key.replace(/%(25|2F|2E|00)/g, decodeURIComponent);
    return list.shape?.length === 1 ? [[name, cellsOf(list)]] : [];
  });
  return new Map(lists);
}
