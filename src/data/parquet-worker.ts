/** Decodes Parquet on a thread that can be stopped, since some damaged files send hyparquet into an endless loop. */
import { parquetMetadata, parquetReadObjects, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';

/** Nothing, if it would unpack to more than `mostBytes`. */
export async function decodeParquet({
  file,
  mostBytes,
}: {
  file: ArrayBuffer;
  mostBytes: number;
}): Promise<{ columns: string[]; rows: unknown[][] } | undefined> {
  const metadata = parquetMetadata(file);
  if (metadata.row_groups.reduce((total, group) => total + Number(group.total_byte_size), 0) > mostBytes)
    return undefined;
  const records = await parquetReadObjects({ file, metadata, compressors });
  if (records.length !== Number(metadata.num_rows))
    throw new Error(`it has ${records.length} of its ${metadata.num_rows} rows`);
  const columns = parquetSchema(metadata).children.map(({ element }) => element.name);
  return { columns, rows: records.map((record) => columns.map((name) => record[name])) };
}
