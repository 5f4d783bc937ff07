/** Plans inference: texts of like length go together, so that little work goes into padding. */

import { positionsByKey } from '../core/arrays.js';
import { type Matrix, zeros } from '../core/matrix.js';
import type { FloatTensor } from '../core/tensor.js';
import { keyOfTokens, type Tokens } from './tokens.js';

/** Texts with equal tokens are computed once, which also makes their states exactly equal. */
export interface DistinctText extends Tokens {
  rows: number[];
}

const MOST_PADDING = 1.1;

/** Batches the distinct texts, longest first. */
export function planBatches(texts: readonly Tokens[], batchTokens: number): DistinctText[][] {
  const distinct = [...positionsByKey(texts.map(keyOfTokens)).values()]
    .map((rows) => ({ ...texts[rows[0]], rows }))
    .sort((a, b) => b.ids.length - a.ids.length);
  const batches: DistinctText[][] = [];
  for (const text of distinct) {
    const batch = batches.at(-1);
    const length = batch?.[0].ids.length ?? 0;
    const padded = (batch?.length ?? 0) * length;
    // A small batch runs so inefficiently that padding it is the lesser waste.
    const isAlike = length <= MOST_PADDING * text.ids.length || padded < batchTokens / 4;
    if (batch && padded + length <= batchTokens && isAlike) batch.push(text);
    else batches.push([text]);
  }
  return batches;
}

/** Copies each vector of a batch's output to the rows of all the texts that it stands for. */
export function scatterBatch(batch: readonly DistinctText[], output: ArrayLike<number>, target: Matrix): void {
  const { columns, data } = target;
  for (const [index, { rows }] of batch.entries()) {
    for (const row of rows)
      for (let column = 0; column < columns; column++) data[row * columns + column] = output[index * columns + column];
  }
}

/** Scatters each of a batch's outputs to the matrix of its name, which is made when first met, with a row for each of `texts`. */
export function scatterOutputs(
  batch: readonly DistinctText[],
  outputs: Record<string, FloatTensor>,
  targets: Record<string, Matrix>,
  texts: number,
): void {
  for (const [name, { shape, data }] of Object.entries(outputs)) {
    targets[name] ??= zeros(texts, shape[1]);
    scatterBatch(batch, data, targets[name]);
  }
}
