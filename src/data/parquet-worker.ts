/** Decodes Parquet on a thread that can be stopped, since some damaged files send hyparquet into an endless loop. */
import { type FileMetaData, parquetMetadata, parquetReadObjects, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { sum } from '../core/arrays.js';

export interface ParquetTask {
  file: ArrayBuffer;
  mostBytes: number;
  mostRows: number;
}

export type ParquetOutcome =
  { tooManyRows: true } | { tooManyBytes: true } | { columns: string[]; rows: unknown[][]; huggingFace?: string };

/** A run of equal values takes no room in the file, but each takes at least this much once it is read. */
const BYTES_PER_VALUE = 4;

function sizeInIndex({ row_groups }: FileMetaData): number {
  const chunks = row_groups.flatMap(({ columns }) => columns.flatMap(({ meta_data }) => meta_data ?? []));
  return sum(
    chunks.map(({ total_uncompressed_size, num_values, size_statistics }) =>
      Math.max(
        Number(total_uncompressed_size),
        Number(num_values) * BYTES_PER_VALUE,
        Number(size_statistics?.unencoded_byte_array_data_bytes ?? 0),
      ),
    ),
  );
}

function lengthOfStrings(value: unknown): number {
  if (typeof value === 'string') return value.length;
  const isNested = typeof value === 'object' && value !== null && !ArrayBuffer.isView(value);
  return isNested ? sum(Object.values(value).map(lengthOfStrings)) : 0;
}

export async function decodeParquet({ file, mostBytes, mostRows }: ParquetTask): Promise<ParquetOutcome> {
  const metadata = parquetMetadata(file);
  const rowCount = sum(metadata.row_groups.map(({ num_rows }) => Number(num_rows)));
  if (rowCount > mostRows) return { tooManyRows: true };
  if (sizeInIndex(metadata) > mostBytes) return { tooManyBytes: true };
  const records = await parquetReadObjects({ file, metadata, compressors });
  if (records.length !== Number(metadata.num_rows))
    throw new Error(`it has ${records.length} of its ${metadata.num_rows} rows`);
  // An older index counts a dictionary's strings once. Here the rows still share them, but past this thread each has a copy.
  if (lengthOfStrings(records) > mostBytes) return { tooManyBytes: true };
  const columns = parquetSchema(metadata).children.map(({ element }) => element.name);
  return {
    columns,
    rows: records.map((record) => columns.map((name) => record[name])),
    huggingFace: metadata.key_value_metadata?.find(({ key }) => key === 'huggingface')?.value,
  };
}
