/** GPT-2 (Radford et al., 2019) in TensorFlow.js, with Hugging Face's weight names. The axes are those of `bert.ts`. */
import type { Tensors } from '../engine/computation.js';
import { layerNorm } from '../engine/ops.js';
import { tf } from '../engine/tfjs.js';
import { attend, comesLater } from './attention.js';
import { MASKED } from './batch.js';
import { ACTIVATIONS } from './bert.js';
import type { ModelConfig } from './config.js';

export class Gpt2 {
  constructor(
    private readonly config: ModelConfig,
    private readonly weights: Tensors,
  ) {}

  /** Returns the embeddings and each block's output, [tokens, width]. As in Hugging Face, the last is normalised. */
  states(ids: tf.Tensor, positions: tf.Tensor): tf.Tensor[] {
    const embedded = tf.add(
      tf.gather(this.weights['wte.weight'], ids),
      tf.gather(this.weights['wpe.weight'], positions),
    );
    // Padding comes after a text, so this hides it too.
    const mask = tf.mul(comesLater(positions), MASKED);
    const layers = [tf.reshape(embedded, [-1, this.config.hidden_size])];
    for (let index = 0; index < this.config.num_hidden_layers; index++)
      layers.push(this.block(`h.${index}`, layers[index], mask, ids.shape[0]));
    return layers.with(-1, this.normalise('ln_f', layers[layers.length - 1]));
  }

  private block(name: string, states: tf.Tensor, mask: tf.Tensor, batch: number): tf.Tensor {
    const { hidden_size: width, num_attention_heads: heads, hidden_act } = this.config;
    return tf.tidy(() => {
      const projected = this.dense(`${name}.attn.c_attn`, this.normalise(`${name}.ln_1`, states));
      const thirds = tf.reshape(projected, [-1, 3, width]);
      const [queries, keys, values] = [0, 1, 2].map((third) =>
        tf.reshape(tf.gather(thirds, tf.tensor1d([third], 'int32'), 1), [-1, width]),
      );
      const context = attend({ queries, keys, values, mask }, batch, heads);
      const attended = tf.add(states, this.dense(`${name}.attn.c_proj`, context));
      const expanded = this.dense(`${name}.mlp.c_fc`, this.normalise(`${name}.ln_2`, attended));
      return tf.add(attended, this.dense(`${name}.mlp.c_proj`, ACTIVATIONS[hidden_act](expanded)));
    });
  }

  /** GPT-2 stores these weights as [in, out]. */
  private dense(name: string, x: tf.Tensor): tf.Tensor {
    return tf.add(tf.matMul(x, this.weights[`${name}.weight`]), this.weights[`${name}.bias`]);
  }

  private normalise(name: string, x: tf.Tensor): tf.Tensor {
    return layerNorm(x, this.weights[`${name}.weight`], this.weights[`${name}.bias`], this.config.layer_norm_eps);
  }
}
