/**
 * Tables that depend only on where tokens stand. They are computed here for each batch, since a table for a model's
 * longest text could take gigabytes, and a GPU's sine is inexact at large angles.
 */
import { range } from '../core/arrays.js';
import type { DeviceTensors, InputSpec } from '../engine/computation.js';
import type { Spec } from './spec.js';

/** Added to an attention score, this gives a weight of exactly zero. */
export const MASKED = -1e30;

interface PositionTable {
  dtype: InputSpec['dtype'];
  columns: number | 'length';
  valueAt(position: number, column: number): number;
}

/** Names the input that hides tokens from a block, unless it sees them all. */
export function maskInput({ attention }: Spec, block: number): string | undefined {
  const reach = attention.reaches?.[block];
  return attention.isCausal || reach !== undefined ? `mask/${reach ?? 'all'}` : undefined;
}

/** Names a block's cosines and sines. Blocks that turn alike share them. */
export function rotaryInputs({ positions: { rotary = [] } }: Spec, block: number): [string, string] {
  const first = rotary.findIndex((frequencies) => String(frequencies) === String(rotary[block]));
  return [`cosines/${first}`, `sines/${first}`];
}

/** MPNet, like T5, tells near distances apart exactly, and far ones up to 128 by their logarithm. */
function bucketOf(distance: number): number {
  const [side, exact] = [16, 8];
  const size = Math.abs(distance);
  const far = exact + Math.floor(2 * Math.log2(size / exact));
  return (distance > 0 ? side : 0) + (size < exact ? size : Math.min(far, side - 1));
}

function tablesOf(spec: Spec): Map<string, PositionTable> {
  const { attention, positions } = spec;
  const tables = new Map<string, PositionTable>();
  if (positions.buckets)
    tables.set('buckets', { dtype: 'int32', columns: 'length', valueAt: (query, key) => bucketOf(key - query) });
  for (const block of range(spec.blocks)) {
    const [mask, reach = Infinity] = [maskInput(spec, block), attention.reaches?.[block]];
    const ahead = attention.isCausal ? 0 : reach;
    const valueAt = (query: number, key: number): number => (key - query > ahead || query - key > reach ? MASKED : 0);
    if (mask) tables.set(mask, { dtype: 'float32', columns: 'length', valueAt });

    const frequencies = positions.rotary?.[block];
    if (!frequencies) continue;
    const half = frequencies.length;
    // PyTorch rounds each angle to float32. The first of a pair takes its partner negated.
    const angleAt = (position: number, column: number): number =>
      column < 2 * half ? Math.fround(position * frequencies[column % half]) * (column < half ? -1 : 1) : 0;
    for (const [index, name] of rotaryInputs(spec, block).entries()) {
      const wave = [Math.cos, Math.sin][index];
      tables.set(name, {
        dtype: 'float32',
        columns: attention.headWidth,
        valueAt: (position, column) => wave(angleAt(position, column)),
      });
    }
  }
  return tables;
}

export function positionInputs(spec: Spec): Record<string, InputSpec> {
  return Object.fromEntries(
    Array.from(tablesOf(spec), ([name, { dtype, columns }]) => [name, { dtype, shape: ['length', columns] }]),
  );
}

export function positionTables(spec: Spec, length: number): DeviceTensors {
  const tensors: DeviceTensors = {};
  for (const [name, { dtype, columns: declared, valueAt }] of tablesOf(spec)) {
    const columns = declared === 'length' ? length : declared;
    const data = new (dtype === 'int32' ? Int32Array : Float32Array)(length * columns);
    for (let position = 0; position < length; position++)
      for (let column = 0; column < columns; column++) data[position * columns + column] = valueAt(position, column);
    tensors[name] = { shape: [length, columns], data };
  }
  return tensors;
}
