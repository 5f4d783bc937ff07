/** A classifier cut in two at one layer, so that the states can be moved there before the rest runs. */
import { HEAD } from '../core/layers.js';
import type { Matrix } from '../core/matrix.js';
import type { FloatTensor } from '../core/tensor.js';
import type { Computation, Device } from '../engine/computation.js';
import { tf } from '../engine/tfjs.js';
import { batchInputs, padBatch } from '../model/batch.js';
import type { HeldWeights } from '../model/memory.js';
import { classifierWidth, isOneVector, type Spec } from '../model/spec.js';
import type { Tokens } from '../model/tokens.js';
import { Transformer } from '../model/transformer.js';

export interface SplitNetwork {
  /** One text's states at the cut, [length, width]. Where nothing reads the other tokens, there is only the one that is read. */
  statesOf(text: Tokens): Promise<FloatTensor>;
  /** The logits, [batch, classes], with all the text's tokens moved along each direction by each row of `moves` [batch, directions]. */
  logitsAfter(text: Tokens, states: FloatTensor, moves: FloatTensor): Promise<Matrix>;
  dispose(): Promise<void>;
}

type Subnetwork = Omit<Computation, 'constants'>;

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
      states: { dtype: 'float32', shape: [isOneVector(layer, spec) ? 1 : 'length', width] },
      moves: { dtype: 'float32', shape: ['batch', directions] },
      ...batchInputs(spec),
    },
    apply({ states, moves, ...batch }, weights) {
      const network = new Transformer(spec, weights, batch);
      const shifts = tf.reshape(tf.matMul(moves, weights.basis), [-1, 1, width]);
      const moved = tf.reshape(tf.add(states, shifts), [-1, width]); // [batch × length, width]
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
    async logitsAfter(text, states, moves): Promise<Matrix> {
      const [[batch], [length]] = [moves.shape, states.shape];
      const padded = padBatch(spec, new Array(batch).fill({ ids: text.ids.subarray(0, length) }));
      const { logits } = await second.run({ states, moves, ...padded });
      return { rows: batch, columns: logits.shape[1], data: new Float64Array(logits.data) };
    },
    async dispose(): Promise<void> {
      await Promise.all([first.dispose(), second.dispose()]);
    },
  };
}
