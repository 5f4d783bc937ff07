/** A classifier cut in two at one layer, so that the [CLS] state can be moved there before the rest runs. */
import { range } from '../core/arrays.js';
import { HEAD } from '../core/layers.js';
import type { Matrix } from '../core/matrix.js';
import type { FloatTensor } from '../core/tensor.js';
import type { Computation, Device } from '../engine/computation.js';
import { tf } from '../engine/tfjs.js';
import { BATCH_INPUTS, padBatch } from '../model/batch.js';
import { Bert } from '../model/bert.js';
import type { ModelConfig } from '../model/config.js';

export interface SplitNetwork {
  /** One text's states at the cut, [length, width]. After the last block, there is only [CLS]. */
  statesOf(ids: Int32Array): Promise<FloatTensor>;
  /** The logits, [batch, classes], with [CLS] moved along each direction by each row of `moves` [batch, directions]. */
  logitsAfter(states: FloatTensor, moves: FloatTensor): Promise<Matrix>;
  dispose(): Promise<void>;
}

type Part = Omit<Computation, 'constants'>;

/** How many blocks come before a layer. */
export function blocksBefore(layer: string, config: ModelConfig): number {
  return layer === HEAD ? config.num_hidden_layers : Number(layer);
}

function before(layer: string, config: ModelConfig): Part {
  const depth = blocksBefore(layer, config);
  return {
    inputs: BATCH_INPUTS,
    apply({ ids, positions, padding, clsRows }, weights) {
      const bert = new Bert(config, weights);
      const embedded = bert.embed(ids, positions);
      if (depth < config.num_hidden_layers)
        return { states: range(depth).reduce((states, index) => bert.block(index, states, padding), embedded) };
      const cls = bert.lastCls(0, embedded, padding, clsRows);
      return { states: layer === HEAD ? bert.head(cls) : cls };
    },
  };
}

function after(layer: string, config: ModelConfig, directions: number): Part {
  const depth = blocksBefore(layer, config);
  const width = config.hidden_size;
  return {
    inputs: {
      states: { dtype: 'float32', shape: ['length', width] },
      isCls: { dtype: 'float32', shape: ['length', 1] },
      moves: { dtype: 'float32', shape: ['batch', directions] },
      padding: BATCH_INPUTS.padding,
      clsRows: BATCH_INPUTS.clsRows,
    },
    apply({ states, isCls, moves, padding, clsRows }, held) {
      const bert = new Bert(config, held);
      const shifts = tf.reshape(tf.matMul(moves, held.basis), [-1, 1, width]);
      const moved = tf.reshape(tf.add(states, tf.mul(isCls, shifts)), [-1, width]); // [batch × length, width]
      const cls = depth < config.num_hidden_layers ? bert.lastCls(depth, moved, padding, clsRows) : moved;
      return { logits: bert.logits(layer === HEAD ? cls : bert.head(cls)) };
    },
  };
}

/** `basis` has a direction in each row. */
export async function splitNetwork(
  device: Device,
  config: ModelConfig,
  weights: Record<string, FloatTensor>,
  layer: string,
  basis: Matrix,
): Promise<SplitNetwork> {
  const directions = { shape: [basis.rows, basis.columns], data: new Float32Array(basis.data) };
  const first = await device.compile({ ...before(layer, config), constants: weights });
  const second = await device.compile({
    ...after(layer, config, basis.rows),
    constants: { ...weights, basis: directions },
  });
  return {
    statesOf: async (ids) => (await first.run(padBatch([ids]))).states as FloatTensor,
    async logitsAfter(states, moves): Promise<Matrix> {
      const [[batch], [length]] = [moves.shape, states.shape];
      const { padding, clsRows } = padBatch(new Array(batch).fill(new Int32Array(length)));
      const isCls = { shape: [length, 1], data: new Float32Array(length).fill(1, 0, 1) };
      const { logits } = await second.run({ states, isCls, moves, padding, clsRows });
      return { rows: batch, columns: logits.shape[1], data: new Float64Array(logits.data) };
    },
    async dispose(): Promise<void> {
      await Promise.all([first.dispose(), second.dispose()]);
    },
  };
}
