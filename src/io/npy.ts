/** Reads NumPy's .npy files. npyjs parses them, but heeds neither Fortran order nor a file that is cut short. */

import { unzipSync } from 'fflate';
import { parse } from 'npyjs';
import { inBatches } from '../core/arrays.js';
import { errorMessage, UserError } from '../core/errors.js';
import { type HostTensor, sizeOf } from '../core/tensor.js';
import { refuseBitPatterns } from './safetensors.js';
import { MAX_BYTES, readBytes, tooLarge } from './text.js';

/** Reorders values from Fortran order, in which the first axis changes fastest. */
function inRowOrder(data: Float64Array, shape: number[]): Float64Array {
  const strides = shape.map((_, axis) => sizeOf(shape.slice(0, axis)));
  return data.map((_, index) => {
    let [left, source] = [index, 0];
    for (let axis = shape.length - 1; axis >= 0; axis--) {
      source += (left % shape[axis]) * strides[axis];
      left = Math.floor(left / shape[axis]);
    }
    return data[source];
  });
}

/** A header is a short line of Python. */
function headerOf(bytes: Uint8Array): string {
  return Buffer.from(bytes.subarray(0, 1024)).toString('latin1');
}

/** Reads the shape alone, whatever the array holds. */
export function npyShape(bytes: Uint8Array): number[] {
  return (/'shape':\s*\(([^)]*)\)/.exec(headerOf(bytes))?.[1].match(/\d+/g) ?? []).map(Number);
}

/** Reads a list of strings or numbers, with long ids exact. npyjs would cut strings in the wrong places after an emoji. */
export function npyCells(path: string, bytes: Uint8Array): string[] {
  const length = Number(/'descr':\s*'<U(\d+)'/.exec(headerOf(bytes))?.[1]);
  if (/'descr':\s*'\|[OS]/.test(headerOf(bytes)))
    throw new UserError(`${path} holds Python's own objects or bytes. Save it with .astype(str), or give --texts.`);
  if (!length) return Array.from(storedArray(path, bytes).values, String);
  const codes = new Uint32Array(bytes.slice(-4 * length * npyShape(bytes)[0]).buffer);
  return Array.from(inBatches(codes, length), (own) =>
    own.map((code) => (code > 0 ? String.fromCodePoint(code) : '')).join(''),
  );
}

export async function readNpy(path: string, mostAxes = 2): Promise<HostTensor<Float64Array>> {
  return parseNpy(path, await readBytes(path), mostAxes);
}

function storedArray(
  path: string,
  bytes: Uint8Array,
): { shape: number[]; values: ArrayLike<number | bigint>; fortranOrder: boolean } {
  if (/'descr':\s*'.V2'/.test(headerOf(bytes)))
    throw new UserError(
      `${path} seems to be bfloat16, which NumPy saves without its name. Save it as float32, or in .safetensors.`,
    );
  const refuse = (fault: string): never => {
    throw new UserError(`${path} ${fault}. Save it again with numpy.save(path, array.astype("float64")).`);
  };
  let array: ReturnType<typeof parse>;
  try {
    array = parse(new Uint8Array(bytes).buffer);
  } catch (error) {
    return refuse(`is not a whole .npy file of little-endian numbers (${errorMessage(error)})`);
  }
  const { shape, dtype, fortranOrder } = array;
  if (!/^[fiub]\d$/.test(dtype)) refuse(`holds ${dtype}, not real numbers`);
  const values = array.data as unknown as ArrayLike<number | bigint>;
  if (values.length !== sizeOf(shape))
    refuse(`has ${values.length} of the ${sizeOf(shape)} values that its header names`);
  return { shape, values, fortranOrder };
}

export function parseNpy(path: string, bytes: Uint8Array, mostAxes: number): HostTensor<Float64Array> {
  const { shape, values, fortranOrder } = storedArray(path, bytes);
  refuseBitPatterns(path, values);
  const data = Float64Array.from(values, Number);
  if (shape.length < 1 || shape.length > mostAxes)
    throw new UserError(
      `${path} has ${shape.length} axes. Save a table with a point in each row, or one for each layer.`,
    );
  return { shape, data: fortranOrder ? inRowOrder(data, shape) : data };
}

/** Reads an .npz file, which is a zip archive of .npy files. Gives each array's bytes by its name. */
export async function readNpz(path: string): Promise<Map<string, Uint8Array>> {
  const bytes = await readBytes(path);
  let size = 0;
  try {
    const parts = unzipSync(bytes, {
      filter({ name, originalSize }) {
        size += originalSize;
        if (size > MAX_BYTES) throw tooLarge(path, true);
        return name.endsWith('.npy');
      },
    });
    return new Map(Object.entries(parts).map(([name, part]) => [name.slice(0, -'.npy'.length), part]));
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`${path} is no whole .npz file (${errorMessage(error)}). Save it again with numpy.savez.`);
  }
}
