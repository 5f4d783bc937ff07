/** Pads texts of different lengths into the inputs of a network. */

import { maximum, range } from '../core/arrays.js';
import type { FloatTensor } from '../core/tensor.js';
import { inFittingBatches } from '../engine/batching.js';
import type { Device, DeviceTensors, InputSpec } from '../engine/computation.js';

/** Added to an attention score, this gives a weight of exactly zero. */
export const MASKED = -1e30;

export const BATCH_INPUTS: Record<string, InputSpec> = {
  ids: { dtype: 'int32', shape: ['batch', 'length'] },
  positions: { dtype: 'int32', shape: ['length'] },
  padding: { dtype: 'float32', shape: ['batch', 'length'] },
  /** Where each text's [CLS] is among all the batch's tokens. */
  clsRows: { dtype: 'int32', shape: ['batch'] },
};

export function padBatch(texts: readonly Int32Array[]): DeviceTensors {
  const length = maximum(texts.map((ids) => ids.length));
  const shape = [texts.length, length];
  const ids = new Int32Array(texts.length * length);
  const padding = new Float32Array(texts.length * length).fill(MASKED);
  texts.forEach((text, row) => {
    ids.set(text, row * length);
    padding.fill(0, row * length, row * length + text.length);
  });
  return {
    ids: { shape, data: ids },
    positions: { shape: [length], data: Int32Array.from(range(length)) },
    padding: { shape, data: padding },
    clsRows: { shape: [texts.length], data: Int32Array.from(texts, (_, row) => row * length) },
  };
}

/** Runs texts in as few batches as fit on the device, and joins each output's rows. */
export async function runFitting(
  device: Device,
  texts: readonly Int32Array[],
  run: (batch: readonly Int32Array[]) => Promise<DeviceTensors>,
): Promise<Record<string, FloatTensor>> {
  const joined: Record<string, FloatTensor> = {};
  await inFittingBatches(device, texts.length, maximum(texts.map((ids) => ids.length)), async (from, to) => {
    for (const [name, { shape, data }] of Object.entries(await run(texts.slice(from, to)))) {
      joined[name] ??= { shape: [texts.length, shape[1]], data: new Float32Array(texts.length * shape[1]) };
      joined[name].data.set(data, from * shape[1]);
    }
  });
  return joined;
}
