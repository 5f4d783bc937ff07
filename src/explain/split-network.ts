/** A classifier cut in two at one layer, so that the [CLS] state can be moved there before the rest runs. */
import { HEAD } from '../core/layers.js';
import type { Matrix } from '../core/matrix.js';
import type { FloatTensor } from '../core/tensor.js';
import type { Computation, Device } from '../engine/computation.js';
import { tf } from '../engine/tfjs.js';
import { batchInputs, padBatch } from '../model/batch.js';
import type { HeldWeights } from '../model/memory.js';
import { classifierWidth, readsOneToken, type Spec } from '../model/spec.js';
import type { Tokens } from '../model/tokens.js';
import { Transformer } from '../model/transformer.js';

export interface SplitNetwork {
  /** One text's states at the cut, [length, width]. Where nothing reads the other tokens, there is only [CLS]. */
  statesOf(text: Tokens): Promise<FloatTensor>;
  /** The logits, [batch, classes], with [CLS] moved along each direction by each row of `moves` [batch, directions]. */
  logitsAfter(states: FloatTensor, moves: FloatTensor): Promise<Matrix>;
  dispose(): Promise<void>;
}

type Subnetwork = Omit<Computation, 'constants'>;

/** How many blocks come before a layer. */
export function blocksBefore(layer: string, spec: Spec): number {
  return layer === HEAD ? spec.blocks : Number(layer);
}

/** Whether all that comes after a layer reads only one vector of each text. */
export function isOneVector(layer: string, spec: Spec): boolean {
  return layer === HEAD || (Number(layer) === spec.blocks && readsOneToken(spec));
}

function lowerHalf(layer: string, spec: Spec): Subnetwork {
  return {
    inputs: batchInputs(spec),
    apply(batch, weights) {
      const network = new Transformer(spec, weights, batch);
      if (layer === HEAD) return { states: network.classify().head };
      return { states: network.through(network.embed(), 0, Number(layer), isOneVector(layer, spec)) };
    },
  };
}

function upperHalf(layer: string, spec: Spec, directions: number): Subnetwork {
  const width = layer === HEAD ? classifierWidth(spec) : spec.width;
  return {
    inputs: {
      states: { dtype: 'float32', shape: ['length', width] },
      isCls: { dtype: 'float32', shape: ['length', 1] },
      moves: { dtype: 'float32', shape: ['batch', directions] },
      ...batchInputs(spec),
    },
    apply({ states, isCls, moves, ...batch }, weights) {
      const network = new Transformer(spec, weights, batch);
      const shifts = tf.reshape(tf.matMul(moves, weights.basis), [-1, 1, width]);
      const moved = tf.reshape(tf.add(states, tf.mul(isCls, shifts)), [-1, width]); // [batch × length, width]
      if (!isOneVector(layer, spec)) return { logits: network.classify(Number(layer), moved).logits };
      return { logits: network.logits(layer === HEAD ? moved : network.head(moved, true)) };
    },
  };
}

/** `basis` has a direction in each row. */
export async function splitNetwork(
  device: Device,
  spec: Spec,
  { constants, variables }: HeldWeights,
  layer: string,
  basis: Matrix,
): Promise<SplitNetwork> {
  const directions = { shape: [basis.rows, basis.columns], data: new Float32Array(basis.data) };
  const first = await device.compile({ ...lowerHalf(layer, spec), constants, variables });
  const second = await device.compile({
    ...upperHalf(layer, spec, basis.rows),
    constants: { ...constants, basis: directions },
    variables,
  });
  return {
    statesOf: async (text) => (await first.run(padBatch(spec, [text]))).states as FloatTensor,
    async logitsAfter(states, moves): Promise<Matrix> {
      const [[batch], [length]] = [moves.shape, states.shape];
      const padded = padBatch(spec, new Array(batch).fill({ ids: new Int32Array(length) }));
      const isCls = { shape: [length, 1], data: new Float32Array(length).fill(1, 0, 1) };
      const { logits } = await second.run({ states, isCls, moves, ...padded });
      return { rows: batch, columns: logits.shape[1], data: new Float64Array(logits.data) };
    },
    async dispose(): Promise<void> {
      await Promise.all([first.dispose(), second.dispose()]);
    },
  };
}
