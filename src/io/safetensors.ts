/** The safetensors format: the header's length in 8 bytes, a JSON header, then little-endian tensors end to end. */
import { type FileHandle, open, writeFile } from 'node:fs/promises';
import * as z from 'zod';
import { UserError } from '../core/errors.js';
import { bytesOf, type HostTensor, releasableBuffer, releasableTensor, sizeOf } from '../core/tensor.js';
import { atPath, buildAtomically } from './files.js';

const LENGTH_BYTES = 8;
const MAX_HEADER_BYTES = 100e6;

const count = z.int().nonnegative();
const entrySchema = z.object({ dtype: z.string(), shape: z.array(count), data_offsets: z.tuple([count, count]) });

export interface StoredTensor {
  dtype: string;
  shape: number[];
  /** The tensor's bytes lie between these offsets in the file. */
  start: number;
  end: number;
}

export interface SafetensorsIndex {
  path: string;
  tensors: Map<string, StoredTensor>;
  metadata: Record<string, string>;
}

export function halfToFloat(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 0x1f;
  const fraction = (bits & 0x3ff) / 1024;
  if (exponent === 0x1f) return fraction ? Number.NaN : sign * Infinity;
  return exponent === 0 ? sign * fraction * 2 ** -14 : sign * (1 + fraction) * 2 ** (exponent - 15);
}

/** NumPy has no bfloat16, so people save its bits as 16-bit integers. Those of any usual number are above 2 ** 13. */
export function refuseBitPatterns(source: string, values: unknown): void {
  if (!(values instanceof Int16Array || values instanceof Uint16Array)) return;
  if (values.some((value) => Math.abs(value) >= 2 ** 13))
    throw new UserError(
      `${source} holds 16-bit integers that may be the bits of bfloat16 or float16. Save the numbers themselves as float32, as with tensor.float(), or in .safetensors.`,
    );
}

const HALVES = 2 ** 16;

/** Decodes 16-bit numbers through a table. It works in ordinary arrays, which V8 reads several times faster than releasable ones. */
function widening(valueOfBits: (bits: number) => number): (buffer: ArrayBuffer) => Float32Array {
  let values: Float32Array | undefined;
  return (buffer) => {
    values ??= new Float32Array(HALVES).map((_, bits) => valueOfBits(bits));
    const [table, halves, wide] = [values, new Uint16Array(HALVES), new Float32Array(HALVES)];
    const { data } = releasableTensor([buffer.byteLength / 2]);
    for (let start = 0; start < data.length; start += HALVES) {
      const count = Math.min(HALVES, data.length - start);
      halves.set(new Uint16Array(buffer, 2 * start, count));
      for (let index = 0; index < count; index++) wide[index] = table[halves[index]];
      data.set(wide.subarray(0, count), start);
    }
    buffer.resize(0);
    return data;
  };
}

const DTYPES: Record<string, { bytes: number; decode(buffer: ArrayBuffer): HostTensor['data'] }> = {
  F64: { bytes: 8, decode: (buffer) => new Float64Array(buffer) },
  F32: { bytes: 4, decode: (buffer) => new Float32Array(buffer) },
  I32: { bytes: 4, decode: (buffer) => new Int32Array(buffer) },
  I64: { bytes: 8, decode: (buffer) => Float64Array.from(new BigInt64Array(buffer), Number) },
  BOOL: { bytes: 1, decode: (buffer) => Int32Array.from(new Uint8Array(buffer)) },
  F16: { bytes: 2, decode: widening(halfToFloat) },
  // A bfloat16 is the upper half of a float32.
  BF16: { bytes: 2, decode: widening((bits) => new Float32Array(Uint32Array.of(bits << 16).buffer)[0]) },
};

function damaged(path: string): UserError {
  return new UserError(`${path} is cut short or is not a safetensors file. Delete it, and download or save it again.`);
}

async function withFile<Result>(path: string, use: (file: FileHandle) => Promise<Result>): Promise<Result> {
  const file = await atPath(path, () => open(path));
  return use(file).finally(() => file.close());
}

async function readRange(path: string, file: FileHandle, start: number, end: number): Promise<ArrayBuffer> {
  const bytes = new Uint8Array(releasableBuffer(end - start));
  for (let filled = 0; filled < bytes.length; ) {
    const { bytesRead } = await file.read(bytes, filled, Math.min(bytes.length - filled, 1 << 30), start + filled);
    if (bytesRead === 0) throw damaged(path);
    filled += bytesRead;
  }
  return bytes.buffer;
}

/** Reads the header alone, and checks it against the file's size. */
export function indexSafetensors(path: string): Promise<SafetensorsIndex> {
  return withFile(path, async (file) => {
    const { size } = await file.stat();
    const headerBytes = Number(new DataView(await readRange(path, file, 0, LENGTH_BYTES)).getBigUint64(0, true));
    if (headerBytes > Math.min(size, MAX_HEADER_BYTES)) throw damaged(path);
    const dataStart = LENGTH_BYTES + headerBytes;
    const header = new TextDecoder().decode(await readRange(path, file, LENGTH_BYTES, dataStart));
    let entries: Record<string, z.infer<typeof entrySchema>>;
    let metadata: Record<string, string>;
    try {
      const { __metadata__, ...described } = JSON.parse(header);
      entries = z.record(z.string(), entrySchema).parse(described);
      metadata = __metadata__ ?? {};
    } catch {
      throw damaged(path);
    }
    const tensors = new Map<string, StoredTensor>();
    for (const [name, { dtype, shape, data_offsets }] of Object.entries(entries)) {
      const [start, end] = data_offsets.map((offset) => dataStart + offset);
      if (end > size || (dtype in DTYPES && end - start !== sizeOf(shape) * DTYPES[dtype].bytes)) throw damaged(path);
      tensors.set(name, { dtype, shape, start, end });
    }
    return { path, tensors, metadata };
  });
}

/** Reads the named tensors. Half-precision ones come back as float32. */
export function readTensors(
  { path, tensors }: SafetensorsIndex,
  names: Iterable<string> = tensors.keys(),
): Promise<Record<string, HostTensor>> {
  return withFile(path, async (file) => {
    const result: Record<string, HostTensor> = {};
    for (const name of names) {
      const stored = tensors.get(name);
      if (!stored) throw damaged(path);
      const { dtype, shape, start, end } = stored;
      if (!(dtype in DTYPES)) throw new UserError(`${path} holds ${name} as ${dtype}. Save it as F32, F16 or BF16.`);
      result[name] = { shape, data: DTYPES[dtype].decode(await readRange(path, file, start, end)) };
    }
    return result;
  });
}

/** Reads a list as a column's cells. A float64 would round long ids. */
export async function readCells(index: SafetensorsIndex, name: string): Promise<string[]> {
  const { path, tensors } = index;
  const { dtype, start, end } = tensors.get(name) as StoredTensor;
  const integers = { I64: BigInt64Array, U64: BigUint64Array }[dtype];
  const values: ArrayLike<number | bigint> = integers
    ? new integers(await withFile(path, (file) => readRange(path, file, start, end)))
    : (await readTensors(index, [name]))[name].data;
  return Array.from(values, String);
}

export function writeSafetensors(
  path: string,
  tensors: Record<string, HostTensor>,
  metadata: Record<string, string> = {},
): Promise<void> {
  const entries: Record<string, unknown> = { __metadata__: { format: 'pt', ...metadata } };
  let offset = 0;
  for (const [name, { shape, data }] of Object.entries(tensors)) {
    const dtype = data instanceof Int32Array ? 'I32' : data instanceof Float32Array ? 'F32' : 'F64';
    entries[name] = { dtype, shape, data_offsets: [offset, offset + data.byteLength] };
    offset += data.byteLength;
  }
  const header = Buffer.from(JSON.stringify(entries));
  // Readers that map the file into memory want the data aligned.
  const padding = Buffer.alloc(-header.length & 7, ' ');
  const length = bytesOf(BigUint64Array.of(BigInt(header.length + padding.length)));
  const body = Object.values(tensors).map(({ data }) => bytesOf(data));
  return buildAtomically(path, (temporary) => writeFile(temporary, [length, header, padding, ...body]));
}
