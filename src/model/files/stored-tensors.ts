/** The tensors of a checkpoint, from one safetensors file or from its shards. */
import * as z from 'zod';
import type { FloatTensor } from '../../core/tensor.js';
import { readJson } from '../../io/files.js';
import { indexSafetensors, readTensors } from '../../io/safetensors.js';
import type { Family } from '../families/family.js';
import { PART_NAMES } from '../parts.js';
import { bareName } from './layout.js';

export const WEIGHTS_FILE = 'model.safetensors';
export const SHARD_INDEX = `${WEIGHTS_FILE}.index.json`;
export const SAVE_AGAIN = 'Save the whole model again with save_pretrained.';

export interface LazyTensor {
  /** The file that holds it. */
  path: string;
  shape: number[];
  /** Reads it as float32, into memory that can be released. */
  read(): Promise<FloatTensor>;
}

/** The keys are bare names. */
export type StoredTensors = Map<string, LazyTensor>;

/** Reads only the files' headers. */
export async function openTensors(
  paths: readonly string[],
  family: Family,
  tiesEmbeddings = false,
): Promise<StoredTensors> {
  const tensors: StoredTensors = new Map();
  for (const path of paths) {
    const index = await indexSafetensors(path);
    for (const [name, { shape }] of index.tensors) {
      const read = async (): Promise<FloatTensor> => {
        const { data } = (await readTensors(index, [name]))[name];
        return { shape, data: data instanceof Float32Array ? data : new Float32Array(data) };
      };
      tensors.set(bareName(family, name), { path, shape, read });
    }
  }
  // A file holds tied tensors once, under either name.
  const table = `${family.names.tokens ?? PART_NAMES.tokens}.weight`;
  const tied = family.outputLayer.names.map((name) => tensors.get(`${name}.weight`)).find(Boolean);
  if (tiesEmbeddings && tied && !tensors.has(table)) tensors.set(table, tied);
  return tensors;
}

// A shard's name becomes a path, so it must not lead out of the model's folder.
const indexSchema = z.object({ weight_map: z.record(z.string(), z.string().regex(/^\w[\w.-]*$/)) });

export async function shardNames(index: string): Promise<string[]> {
  return [...new Set(Object.values((await readJson(index, indexSchema, SAVE_AGAIN)).weight_map))].sort();
}
