/** Apache Parquet. */
import { parquetMetadata, parquetReadObjects, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { sum } from '../../core/arrays.js';
import { errorMessage, UserError } from '../../core/errors.js';
import { MAX_BYTES } from '../../io/text.js';
import type { Table } from '../table.js';

export async function parseParquet(source: string, bytes: Buffer): Promise<Table> {
  const file = new Uint8Array(bytes).buffer;
  try {
    const metadata = parquetMetadata(file);
    if (sum(metadata.row_groups.map((group) => Number(group.total_byte_size))) > MAX_BYTES)
      throw new UserError(`${source} is over the limit of 500 MB once unpacked. Split it.`);
    const records = await parquetReadObjects({ file, metadata, compressors });
    if (records.length !== Number(metadata.num_rows))
      throw new Error(`it has ${records.length} of its ${metadata.num_rows} rows`);
    const columns = parquetSchema(metadata).children.map(({ element }) => element.name);
    return {
      source,
      columns,
      rows: records.map((record, row) => ({ place: `row ${row + 1}`, cells: columns.map((name) => record[name]) })),
    };
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`${source} is no whole Parquet file (${errorMessage(error)}). Save or copy it again.`);
  }
}
