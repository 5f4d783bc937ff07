/** Runs a reduction's products and selections on a device, in float32. */
import { type Matrix, rowOf, transpose, zeros } from '../core/matrix.js';
import { type FloatTensor, vectorAt } from '../core/tensor.js';
import { inFittingBatches, NUMBERS_PER_TOKEN } from '../engine/batching.js';
import type { Device, InputSpec } from '../engine/computation.js';
import { tf } from '../engine/tfjs.js';
import type { Arithmetic } from '../reduce/arithmetic.js';

const table = (rows: string, columns: string | number): InputSpec => ({ dtype: 'float32', shape: [rows, columns] });

function rowsOf({ columns, data }: Matrix, from: number, to: number): FloatTensor {
  return { shape: [to - from, columns], data: new Float32Array(data.subarray(from * columns, to * columns)) };
}

async function multiply(device: Device, left: Matrix, right: Matrix): Promise<Matrix> {
  // Only the left factor goes in batches, so it should be the larger.
  if (left.rows < right.rows) return transpose(await multiply(device, right, left));
  const product = zeros(left.rows, right.rows);
  if (right.rows === 0) return product;
  const program = await device.compile({
    inputs: { batch: table('rows', left.columns) },
    constants: { right: rowsOf(right, 0, right.rows) },
    apply: ({ batch }, held) => ({ part: tf.matMul(batch, held.right, false, true) }),
  });
  await inFittingBatches(
    device,
    left.rows,
    Math.max(left.columns, right.rows) / NUMBERS_PER_TOKEN,
    async (from, to) => {
      product.data.set((await program.run({ batch: rowsOf(left, from, to) })).part.data, from * right.rows);
    },
  ).finally(program.dispose);
  return product;
}

async function selectExtremes(device: Device, points: Matrix, top: number, bottom: number): Promise<Matrix> {
  const selected = zeros(points.rows, top + bottom);
  const program = await device.compile({
    inputs: { batch: table('rows', points.columns) },
    constants: {},
    // There are never more at the bottom than at the top.
    apply: ({ batch }) => ({
      largest: tf.topk(batch, top).values,
      smallest: tf.neg(tf.topk(tf.neg(batch), top).values),
    }),
  });
  await inFittingBatches(device, points.rows, points.columns / NUMBERS_PER_TOKEN, async (from, to) => {
    const batch = rowsOf(points, from, to);
    const { largest, smallest } = (await program.run({ batch })) as Record<string, FloatTensor>;
    for (let row = 0; row < to - from; row++) {
      rowOf(selected, from + row).set(vectorAt(largest, row));
      rowOf(selected, from + row).set(vectorAt(smallest, row).subarray(0, bottom).reverse(), top);
    }
  }).finally(program.dispose);
  return selected;
}

export function arithmeticOn(device: Device): Arithmetic {
  return {
    rowProducts: (left, right) => multiply(device, left, right),
    extremes: (points, top, bottom) => selectExtremes(device, points, top, bottom),
  };
}
