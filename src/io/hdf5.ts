/** HDF5 through h5wasm, with its errors thrown. A kill can corrupt an open file, so each is written whole or not at all. */
import { access } from 'node:fs/promises';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Dataset, File, Group } from 'h5wasm/node';
import { errorMessage, UserError } from '../core/errors.js';
import { packageFile } from '../core/package.js';
import type { HostTensor } from '../core/tensor.js';
import { atPath, buildAtomically } from './files.js';
import { halfToFloat, refuseBitPatterns } from './safetensors.js';

export type { Dataset, File as Hdf5File, Group };

/** Chunks of about this many values suit both h5py's cache and our reads of whole layers. */
const CHUNK_VALUES = 16384;

/** h5py has LZF built in, and HDF5 itself does not. */
const FILTERS = fileURLToPath(packageFile('dist/io/filters'));
const [INTEGER, FLOAT, STRING] = [0, 1, 3];
const [ASCII, UTF8] = [0, 1];

async function openFile(path: string, mode: 'r' | 'w'): Promise<File> {
  const h5wasm = await import('h5wasm/node');
  const library = await h5wasm.ready;
  library.activate_throwing_error_handler();
  if (!library.get_plugin_search_paths().includes(FILTERS)) library.insert_plugin_search_path(FILTERS, 0);
  return new h5wasm.File(resolve(path), mode);
}

/** h5wasm throws HDF5's whole stack trace. Its last entry holds the cause. */
function causeOf(error: unknown): string {
  const message = errorMessage(error);
  return /error message = '([^']+)'/.exec(message)?.[1] ?? message.trim().split('\n').at(-1)?.trim() ?? message;
}

/** When closing a file fails, the message is empty. */
function isHdf5Error(error: unknown): boolean {
  return /^$|HDF5-DIAG/.test(errorMessage(error));
}

export async function readHdf5<Result>(
  path: string,
  read: (file: File) => Result,
  remedy = 'Run the stage that wrote it again with --force.',
): Promise<Result> {
  await atPath(path, () => access(path));
  let file: File | undefined;
  try {
    file = await openFile(path, 'r');
    return read(file);
  } catch (error) {
    if (!isHdf5Error(error)) throw error;
    const [, filter] = /required filter '?(.*?)'? ?is not registered/.exec(errorMessage(error)) ?? [];
    if (filter !== undefined)
      throw new UserError(
        `${path} is compressed with a filter that is not read here${filter && ` (${filter})`}. Save it with gzip, LZF or none.`,
      );
    throw new UserError(`${path} is damaged (${causeOf(error)}). ${remedy}`);
  } finally {
    file?.close();
  }
}

export function writeHdf5(path: string, write: (file: File) => void | Promise<void>): Promise<void> {
  return buildAtomically(path, async (temporary) => {
    try {
      const file = await openFile(temporary, 'w');
      try {
        await write(file);
      } finally {
        file.close();
      }
    } catch (error) {
      if (!isHdf5Error(error)) throw error;
      throw new Error(
        `Could not write ${path} (${causeOf(error) || 'closing failed'}). Make room on the disk, then run the command again.`,
      );
    }
  });
}

export function datasetAt(file: File, name: string): Dataset {
  const found = file.get(name);
  if (found && 'shape' in found) return found as Dataset;
  throw new UserError(`${file.filename} lacks /${name}. Run the stage that wrote it again with --force.`);
}

function retyped(dataset: Dataset, metadata: Partial<Dataset['metadata']>): Dataset {
  return Object.create(dataset, { metadata: { value: { ...dataset.metadata, ...metadata } } });
}

/** Reads a list as a column's cells. h5py tags `bytes` as ASCII whatever they hold, and they are read as UTF-8. */
export function cellsOf(dataset: Dataset): string[] {
  const { type, cset, vlen } = dataset.metadata;
  const read = (source: Dataset): string[] => Array.from(source.value as ArrayLike<unknown>, String);
  if (type !== STRING || cset !== ASCII) return read(dataset);
  // Only strings of variable length come byte for byte.
  const cells = vlen
    ? read(dataset).map((cell) => Buffer.from(cell, 'latin1').toString())
    : read(retyped(dataset, { cset: UTF8 }));
  const broken = cells.findIndex((cell) => cell.includes('\uFFFD'));
  if (broken < 0) return cells;
  throw new UserError(
    `The HDF5 list ${dataset.path} has bytes that are not UTF-8, in row ${broken + 1}. Save it whole as str, with h5py.string_dtype().`,
  );
}

/** Reads a dataset's numbers, or a part of them. h5wasm has no float16, so it is told that those are integers. */
export function numbersOf(dataset: Dataset, ranges?: ([] | [number, number])[]): Float64Array {
  const { metadata } = dataset;
  const isHalf = metadata.type === FLOAT && metadata.size === 2;
  const source = isHalf ? retyped(dataset, { type: INTEGER, signed: false }) : dataset;
  const values = (ranges ? source.slice(ranges) : source.value) as ArrayLike<number>;
  if (!isHalf) refuseBitPatterns(`The HDF5 table ${dataset.path}`, values);
  return Float64Array.from(values, isHalf ? halfToFloat : Number);
}

export function writeTensor(group: Group, name: string, { shape, data }: HostTensor): Dataset {
  return group.create_dataset({ name, shape, data });
}

export function writeStrings(group: Group, name: string, values: readonly string[]): void {
  group.create_dataset({ name, data: [...values], shape: [values.length], dtype: 'S' });
}

/** Creates a float32 dataset to be filled by slices, so that it never has to be in memory. Its last two axes are a table. */
export function createFloatTable(group: Group, name: string, shape: number[]): Dataset {
  const [rows, columns] = shape.slice(-2);
  const chunkRows = Math.min(rows, Math.ceil(CHUNK_VALUES / columns));
  const dataset = group.create_dataset({
    name,
    data: new Float32Array(0),
    shape: shape.map(() => 0),
    maxshape: shape,
    chunks: [...shape.slice(0, -2).fill(1), chunkRows, columns],
  });
  dataset.resize(shape);
  return dataset;
}

/** Keeps a table's columns in an HDF5 file, as `/columns/NAME`. */
const COLUMNS = 'columns';

/** A slash or a lone dot would be a path in HDF5, so both are escaped as in an address. */
export function writeColumns(file: File, columns: ReadonlyMap<string, readonly string[]>): void {
  if (columns.size === 0) return;
  const group = file.create_group(COLUMNS);
  for (const [name, cells] of columns)
    writeStrings(group, name.replace(/[%/\0]/g, encodeURIComponent).replace(/^\.$/, '%2E'), cells);
}

export function columnsIn(file: File): Map<string, string[]> {
  const group = file.get(COLUMNS) as Group | null;
  if (group?.type !== 'Group') return new Map();
  const lists = group.keys().flatMap((key): [string, string[]][] => {
    const list = group.get(key) as Dataset;
    const name = key.replace(/%(25|2F|2E|00)/g, decodeURIComponent);
    return list.shape?.length === 1 ? [[name, cellsOf(list)]] : [];
  });
  return new Map(lists);
}
