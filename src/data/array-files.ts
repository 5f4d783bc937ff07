/** Opens the files in which Python keeps named arrays: .npz and .safetensors. */
import { UserError } from '../core/errors.js';
import { forShell } from '../core/words.js';
import { hdf5Place } from './hdf5-cloud.js';

export interface NamedArray {
  path: string;
  shape: number[];
  /** An array of one axis may hold strings. */
  read(): Promise<ArrayLike<number>>;
  cells(): Promise<string[]>;
}

const TORCH_FILE = /\.(pt|pth)$/i;
const FROM_TORCH = [
  'import sys, torch, numpy as np',
  "x = torch.load(sys.argv[1], map_location='cpu')",
  'f = lambda v: (v.detach().float() if v.is_floating_point() else v).numpy() if torch.is_tensor(v) else [f(w) for w in v] if isinstance(v, (list, tuple)) else v',
  "np.savez(sys.argv[2], **{str(k): f(v) for k, v in (x if isinstance(x, dict) else {'states': x}).items()})",
].join('; ');

/** Takes apart a path such as `acts.npz:hidden`. Returns nothing if it names no such file. */
export function arraysPlace(path: string): { file: string; name?: string } | undefined {
  const [, file, name] = /^(.*\.(?:npz|safetensors))(?::(.+))?$/i.exec(path) ?? [];
  return file ? { file, name } : undefined;
}

/** Takes apart a path into any file that holds named arrays, HDF5 included. */
export function placeOf(path: string): { file: string; name?: string } | undefined {
  return hdf5Place(path) ?? arraysPlace(path);
}

/** Leaves out the name of an array within the file. */
export function fileOf(path: string): string {
  return placeOf(path)?.file ?? path;
}

export function isStatesFile(path: unknown): path is string {
  return typeof path === 'string' && (/\.(npy(\.gz)?|pt|pth)$/i.test(path) || placeOf(path) !== undefined);
}

export function refuseTorchFile(path: string): void {
  if (!TORCH_FILE.test(path)) return;
  const files = [path, path.replace(TORCH_FILE, '.npz')].map(forShell).join(' ');
  throw new UserError(
    `${path} is a pickle, which only Python reads. Convert it with: python -c "${FROM_TORCH}" ${files}`,
  );
}

async function ofNpz(file: string): Promise<NamedArray[]> {
  const { npyCells, npyShape, parseNpy, readNpz } = await import('../io/npy.js');
  return Array.from(await readNpz(file), ([path, bytes]) => ({
    path,
    shape: npyShape(bytes),
    read: async () => parseNpy(`${file}:${path}`, bytes, 3).data,
    cells: async () => npyCells(`${file}:${path}`, bytes),
  }));
}

async function ofSafetensors(file: string): Promise<NamedArray[]> {
  const { indexSafetensors, readCells, readTensors } = await import('../io/safetensors.js');
  const index = await indexSafetensors(file);
  return Array.from(index.tensors, ([path, { shape }]) => {
    const read = async (): Promise<ArrayLike<number>> => (await readTensors(index, [path]))[path].data;
    return { path, shape, read, cells: () => readCells(index, path) };
  });
}

export function arraysIn(file: string): Promise<NamedArray[]> {
  return /\.npz$/i.test(file) ? ofNpz(file) : ofSafetensors(file);
}
