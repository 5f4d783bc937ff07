/** Turns token ids into one vector per text and layer. */
import { HEAD, layerNames } from '../core/layers.js';
import { type FloatTensor, release } from '../core/tensor.js';
import type { Computation, Device, Tensors } from '../engine/computation.js';
import { tf } from '../engine/tfjs.js';
import { BATCH_INPUTS, padBatch, runFitting } from '../model/batch.js';
import { Bert } from '../model/bert.js';
import type { ModelConfig } from '../model/config.js';
import { isDecoder } from '../model/families.js';
import { Gpt2 } from '../model/gpt2.js';
import type { Heads, WeightsFile } from '../model/weights.js';
import { type Pooling, poolingWeights } from './pooling.js';

export interface Extractor {
  /** Returns one [texts, width] tensor for each layer name, and `logits` [texts, classes] from a trained classifier. */
  run(texts: readonly Int32Array[]): Promise<Record<string, FloatTensor>>;
  dispose(): Promise<void>;
}

function statesComputation(config: ModelConfig, heads: Heads, pooling: Pooling): Omit<Computation, 'constants'> {
  const blocks = config.num_hidden_layers;
  const names = layerNames(blocks + 1, false);
  return {
    inputs: { ...BATCH_INPUTS, shares: { dtype: 'float32', shape: ['batch', 1, 'length'] } },
    apply({ ids, positions, padding, clsRows, shares }, weights): Tensors {
      const clsOf = (states: tf.Tensor): tf.Tensor => tf.gather(states, clsRows);
      const pool = (states: tf.Tensor): tf.Tensor => {
        if (pooling === 'cls') return clsOf(states);
        const pooled = tf.matMul(shares, tf.reshape(states, [...ids.shape, config.hidden_size]));
        return tf.reshape(pooled, [-1, config.hidden_size]);
      };

      if (isDecoder(config.model_type)) {
        const layers = new Gpt2(config, weights).states(ids, positions);
        return Object.fromEntries(layers.map((states, layer) => [names[layer], pool(states)]));
      }

      const bert = new Bert(config, weights);
      const outputs: Tensors = {};
      let states = bert.embed(ids, positions);
      for (let index = 0; index < blocks - 1; index++) {
        outputs[names[index]] = pool(states);
        states = bert.block(index, states, padding);
      }
      outputs[names[blocks - 1]] = pool(states);
      // When nothing reads the other tokens, the last block computes [CLS] alone.
      const isClsAlone = pooling === 'cls' && !config.bilstm;
      const last = bert.block(blocks - 1, states, padding, isClsAlone ? clsOf(states) : states);
      outputs[names[blocks]] = isClsAlone ? last : pool(last);
      if (heads.hasPooler)
        outputs[HEAD] = isClsAlone ? bert.head(last) : bert.headOfTokens(last, { positions, padding, clsRows });
      if (heads.classes) outputs.logits = bert.logits(outputs[HEAD]);
      return outputs;
    },
  };
}

export async function createExtractor(
  device: Device,
  config: ModelConfig,
  weights: WeightsFile,
  pooling: Pooling,
): Promise<Extractor> {
  const constants = await weights.load();
  const program = await device.compile({ ...statesComputation(config, weights, pooling), constants });
  release(constants);
  return {
    run: (all) =>
      runFitting(device, all, (texts) => {
        const batch = padBatch(texts);
        const [length] = batch.positions.shape;
        const shares = {
          shape: [texts.length, 1, length],
          data: poolingWeights(pooling, texts, length, isDecoder(config.model_type)),
        };
        return program.run({ ...batch, shares });
      }),
    dispose: program.dispose,
  };
}
