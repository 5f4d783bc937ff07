/** Pads texts of different lengths into the inputs of a network. */

import { maximum, range } from '../core/arrays.js';
import type { FloatTensor } from '../core/tensor.js';
import { inFittingBatches } from '../engine/batching.js';
import type { Device, DeviceTensors, InputSpec } from '../engine/computation.js';
import { MASKED, positionInputs, positionTables } from './positions.js';
import { isDecoder, type Spec } from './spec.js';
import type { TokenRange, Tokens } from './tokens.js';

export const SHARES_INPUT: InputSpec = { dtype: 'float32', shape: ['batch', 1, 'length'] };

export function batchInputs(spec: Spec): Record<string, InputSpec> {
  const byToken: InputSpec = { dtype: 'int32', shape: ['batch', 'length'] };
  return {
    ids: byToken,
    segments: byToken,
    positions: { dtype: 'int32', shape: ['length'] },
    padding: { dtype: 'float32', shape: ['batch', 'length'] },
    /** Each real token's place among all the batch's tokens, and the way back. Padding leads to its text's last token. */
    realRows: { dtype: 'int32', shape: ['real'] },
    realPlaces: byToken,
    /** The one token that is read of each text: its place among all the batch's tokens, and within the text. */
    readRows: { dtype: 'int32', shape: ['batch'] },
    readPositions: { dtype: 'int32', shape: ['batch'] },
    ...(spec.head.reads === 'mean' && { evenShares: SHARES_INPUT }),
    ...(spec.positions.learned?.paddingId !== undefined && { countedPositions: byToken }),
    ...positionInputs(spec),
  };
}

/** Gives each token's share in the mean over a range of its text, [batch, 1, length]. */
export function sharesIn(ranges: readonly TokenRange[], length: number): FloatTensor {
  const data = new Float32Array(ranges.length * length);
  for (const [row, [from, to]] of ranges.entries()) data.fill(1 / (to - from), row * length + from, row * length + to);
  return { shape: [ranges.length, 1, length], data };
}

export function headPosition({ head }: Spec, { ids, maskAt = 0 }: Tokens): number {
  if (head.reads !== 'last') return maskAt;
  return Math.max(
    0,
    ids.findLastIndex((id) => id !== head.paddingId),
  );
}

function countedPositions(ids: Int32Array, paddingId: number): Int32Array {
  let position = paddingId;
  return ids.map((id) => (id === paddingId ? paddingId : ++position));
}

/**
 * Numbers the tokens that must be computed. A decoder's token sees only those before it, so texts that begin alike
 * share the rows of their first `unedited` tokens.
 */
function packed(
  texts: readonly Tokens[],
  length: number,
  unedited: (text: Tokens) => number,
): Record<'realRows' | 'realPlaces', Int32Array> {
  const [realRows, realPlaces, known] = [
    [] as number[],
    new Int32Array(texts.length * length),
    new Map<string, number>(),
  ];
  for (const [row, text] of texts.entries()) {
    const shared = unedited(text);
    let place = -1;
    for (let token = 0; token < length; token++) {
      if (token < text.ids.length) {
        const key = token < shared && `${place} ${text.ids[token]}`;
        place = (key ? known.get(key) : undefined) ?? realRows.push(row * length + token) - 1;
        if (key) known.set(key, place);
      }
      realPlaces[row * length + token] = place;
    }
  }
  return { realRows: Int32Array.from(realRows), realPlaces };
}

interface Reading {
  /** Names the token that is read of a text, if that is not the head's. */
  readAt?(text: Tokens): number;
  /** Names the first token whose states the caller may change between layers. */
  editedFrom?(text: Tokens): number;
}

export function padBatch(spec: Spec, texts: readonly Tokens[], reading: Reading = {}): DeviceTensors {
  const { readAt = (text) => headPosition(spec, text), editedFrom = () => Infinity } = reading;
  const length = maximum(texts.map(({ ids }) => ids.length));
  const shape = [texts.length, length];
  const padded = (valuesOf: (text: Tokens) => Int32Array | undefined): DeviceTensors[string] => {
    const data = new Int32Array(texts.length * length);
    for (const [row, text] of texts.entries()) data.set(valuesOf(text) ?? [], row * length);
    return { shape, data };
  };
  const padding = new Float32Array(texts.length * length).fill(MASKED);
  for (const [row, { ids }] of texts.entries()) padding.fill(0, row * length, row * length + ids.length);
  const { realRows, realPlaces } = packed(texts, length, isDecoder(spec) ? editedFrom : () => 0);
  const read = Int32Array.from(texts, (text) => readAt(text));
  const paddingId = spec.positions.learned?.paddingId;
  const wholes = texts.map(({ ids }): TokenRange => [0, ids.length]);
  return {
    ids: padded(({ ids }) => ids),
    segments: padded(({ segments }) => segments),
    positions: { shape: [length], data: Int32Array.from(range(length)) },
    padding: { shape, data: padding },
    realRows: { shape: [realRows.length], data: realRows },
    realPlaces: { shape, data: realPlaces },
    readRows: { shape: [texts.length], data: read.map((position, row) => row * length + position) },
    readPositions: { shape: [texts.length], data: read },
    ...(spec.head.reads === 'mean' && { evenShares: sharesIn(wholes, length) }),
    ...(paddingId !== undefined && { countedPositions: padded(({ ids }) => countedPositions(ids, paddingId)) }),
    ...positionTables(spec, length),
  };
}

/** Runs texts in as few batches as fit on the device, and joins each output's rows. */
export async function runFitting<Text extends Tokens>(
  device: Device,
  texts: readonly Text[],
  run: (batch: readonly Text[]) => Promise<DeviceTensors>,
): Promise<Record<string, FloatTensor>> {
  const joined: Record<string, FloatTensor> = {};
  await inFittingBatches(device, texts.length, maximum(texts.map(({ ids }) => ids.length)), async (from, to) => {
    for (const [name, { shape, data }] of Object.entries(await run(texts.slice(from, to)))) {
      joined[name] ??= { shape: [texts.length, shape[1]], data: new Float32Array(texts.length * shape[1]) };
      joined[name].data.set(data, from * shape[1]);
    }
  });
  return joined;
}
