/** A classifier cut in two at one layer, so that the [CLS] state can be moved there before the rest runs. */
import { HEAD } from '../core/layers.js';
import type { Matrix } from '../core/matrix.js';
import type { FloatTensor } from '../core/tensor.js';
import type { Computation, Device } from '../engine/computation.js';
import { tf } from '../engine/tfjs.js';
import { BATCH_INPUTS, padBatch } from '../model/batch.js';
import { Bert } from '../model/bert.js';
import { headWidth, type ModelConfig } from '../model/config.js';

export interface SplitNetwork {
  /** One text's states at the cut, [length, width]. Where nothing reads the other tokens, there is only [CLS]. */
  statesOf(ids: Int32Array): Promise<FloatTensor>;
  /** The logits, [batch, classes], with [CLS] moved along each direction by each row of `moves` [batch, directions]. */
  logitsAfter(states: FloatTensor, moves: FloatTensor): Promise<Matrix>;
  dispose(): Promise<void>;
}

type Subnetwork = Omit<Computation, 'constants'>;

/** How many blocks come before a layer. */
export function blocksBefore(layer: string, config: ModelConfig): number {
  return layer === HEAD ? config.num_hidden_layers : Number(layer);
}

/** Whether all that comes after a layer reads only one vector of each text. */
export function isOneVector(layer: string, config: ModelConfig): boolean {
  return layer === HEAD || (Number(layer) === config.num_hidden_layers && !config.bilstm);
}

function lowerHalf(layer: string, config: ModelConfig): Subnetwork {
  return {
    inputs: BATCH_INPUTS,
    apply(batch, weights) {
      const bert = new Bert(config, weights);
      const embedded = bert.embed(batch.ids, batch.positions);
      if (!isOneVector(layer, config)) return { states: bert.blocks(0, Number(layer), embedded, batch.padding) };
      return { states: layer === HEAD ? bert.headFrom(0, embedded, batch) : bert.lastCls(0, embedded, batch) };
    },
  };
}

function upperHalf(layer: string, config: ModelConfig, directions: number): Subnetwork {
  const width = layer === HEAD ? headWidth(config) : config.hidden_size;
  return {
    inputs: {
      states: { dtype: 'float32', shape: ['length', width] },
      isCls: { dtype: 'float32', shape: ['length', 1] },
      moves: { dtype: 'float32', shape: ['batch', directions] },
      positions: BATCH_INPUTS.positions,
      padding: BATCH_INPUTS.padding,
      clsRows: BATCH_INPUTS.clsRows,
    },
    apply({ states, isCls, moves, ...batch }, weights) {
      const bert = new Bert(config, weights);
      const shifts = tf.reshape(tf.matMul(moves, weights.basis), [-1, 1, width]);
      const moved = tf.reshape(tf.add(states, tf.mul(isCls, shifts)), [-1, width]); // [batch × length, width]
      if (!isOneVector(layer, config)) return { logits: bert.logits(bert.headFrom(Number(layer), moved, batch)) };
      return { logits: bert.logits(layer === HEAD ? moved : bert.head(moved)) };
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
  const first = await device.compile({ ...lowerHalf(layer, config), constants: weights });
  const second = await device.compile({
    ...upperHalf(layer, config, basis.rows),
    constants: { ...weights, basis: directions },
  });
  return {
    statesOf: async (ids) => (await first.run(padBatch([ids]))).states as FloatTensor,
    async logitsAfter(states, moves): Promise<Matrix> {
      const [[batch], [length]] = [moves.shape, states.shape];
      const { positions, padding, clsRows } = padBatch(new Array(batch).fill(new Int32Array(length)));
      const isCls = { shape: [length, 1], data: new Float32Array(length).fill(1, 0, 1) };
      const { logits } = await second.run({ states, isCls, moves, positions, padding, clsRows });
      return { rows: batch, columns: logits.shape[1], data: new Float64Array(logits.data) };
    },
    async dispose(): Promise<void> {
      await Promise.all([first.dispose(), second.dispose()]);
    },
  };
}
