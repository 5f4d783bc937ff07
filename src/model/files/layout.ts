/** Converts between our weights and the tensors that a family stores, which may be joined or transposed. */
import { type FloatTensor, releasableTensor } from '../../core/tensor.js';
import type { Family, StoredPart } from '../families/family.js';
import { PART_NAMES, type Weight } from '../parts.js';
import type { Spec } from '../spec.js';

/** Describes the stored tensor that holds a weight. Its name has no prefix. */
export function storedAs(family: Family, weight: Weight): StoredPart & { shape: number[] } {
  const given = family.names[weight.part] ?? PART_NAMES[weight.part];
  const { name, share, isTransposed } = typeof given === 'string' ? ({ name: given } as StoredPart) : given;
  const shape = weight.shape.with(0, weight.shape[0] * (share?.count ?? 1));
  return {
    name: `${name.replace('#', String(weight.depth))}.${weight.ending}`,
    share,
    isTransposed: isTransposed && shape.length === 2,
    shape: isTransposed ? shape.toReversed() : shape,
  };
}

/** Drops what wrappers put before a name, such as `torch.compile` and PEFT, and brings LayerNorm's old names up to date. */
export function bareName({ prefix, wrapper }: Family, stored: string): string {
  const name = stored
    .replaceAll('_orig_mod.', '')
    .replace(/^(module\.)?(base_model\.model\.)?/, '')
    .replace(wrapper ?? '', '');
  return (name.startsWith(prefix) ? name.slice(prefix.length) : name)
    .replace(/\.gamma$/, '.weight')
    .replace(/\.beta$/, '.bias');
}

/** Tiles keep both the reads and the writes within the cache. */
const TILE = 32;

export function transposed({ shape: [rows, columns], data }: FloatTensor): FloatTensor {
  const result = releasableTensor([columns, rows]);
  const target = result.data;
  for (let first = 0; first < rows; first += TILE) {
    const end = Math.min(rows, first + TILE);
    for (let column = 0; column < columns; column++)
      for (let row = first; row < end; row++) target[column * rows + row] = data[row * columns + column];
  }
  return result;
}

/** Copies one weight out of a tensor [out, in] that holds several, either end to end or taking turns by head. */
export function shareOfTensor(
  joined: FloatTensor,
  { index, count, isByHead }: NonNullable<StoredPart['share']>,
  spec: Spec,
): FloatTensor {
  const result = releasableTensor(joined.shape.with(0, joined.shape[0] / count));
  const run = result.data.length / (isByHead ? spec.attention.heads : 1);
  for (let start = 0; start < result.data.length; start += run) {
    const from = start * count + index * run;
    result.data.set(joined.data.subarray(from, from + run), start);
  }
  return result;
}

/** Gives the tensors that Python's classifier has. Only encoders are saved, and they join weights only end to end. */
export function storedTensors(
  family: Family,
  spec: Spec,
  weights: readonly Weight[],
  values: Record<string, FloatTensor>,
): Record<string, FloatTensor> {
  const headParts = ['lstm', 'classifier', ...(spec.head.pooler?.origin === 'base' ? [] : ['pooler', 'poolerNorm'])];
  const tensors: Record<string, FloatTensor> = {};
  for (const weight of weights) {
    const { name, shape, share } = storedAs(family, weight);
    const [saved, value] = [headParts.includes(weight.part) ? name : family.prefix + name, values[weight.name]];
    tensors[saved] ??= share ? releasableTensor(shape) : value;
    if (share) tensors[saved].data.set(value.data, share.index * value.data.length);
  }
  return tensors;
}
