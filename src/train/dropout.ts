/**
 * Dropout that follows from the seed, the step and the site. ONNX's own keeps a hidden random state, which a resumed
 * run could not restore. Here each mask is a window on one long seeded sequence, and its start is a graph input.
 */
import { range } from '../core/arrays.js';
import { seededRandom } from '../core/random.js';
import type { FloatTensor } from '../core/tensor.js';
import type { DeviceTensors, InputSpec, Tensors } from '../engine/computation.js';
import { windowOf } from '../engine/ops.js';
import { tf } from '../engine/tfjs.js';
import { type Dropout, type DropoutKind, dropoutSites } from '../model/bert.js';
import { headWidth, type ModelConfig } from '../model/config.js';
import type { Recipe } from './recipe.js';

/** How many places a window can start at. */
const STARTS = 2 ** 20;

export interface BatchLimits {
  /** The most tokens in a padded batch. */
  tokens: number;
  /** The longest text. */
  length: number;
}

export class DropoutMasks {
  readonly inputs: Record<string, InputSpec>;
  /** For each rate, values that are 0 at that rate and otherwise make up for it. */
  readonly sequences: Record<string, FloatTensor> = {};
  private readonly rates: Record<DropoutKind, number>;

  constructor(
    private readonly config: ModelConfig,
    private readonly recipe: Pick<Recipe, 'dropout' | 'seed'>,
    limits: BatchLimits,
  ) {
    const hidden = recipe.dropout ?? config.hidden_dropout_prob;
    this.rates = {
      hidden,
      attention: recipe.dropout ?? config.attention_probs_dropout_prob,
      classifier: recipe.dropout ?? config.classifier_dropout ?? hidden,
    };
    this.inputs = { maskStarts: { dtype: 'int32', shape: [dropoutSites(config)] } };
    const size =
      STARTS +
      limits.tokens * Math.max(config.hidden_size, headWidth(config), config.num_attention_heads * limits.length);
    for (const rate of new Set(Object.values(this.rates))) {
      if (rate === 0) continue;
      const random = seededRandom(recipe.seed, 'dropout');
      const data = new Float32Array(size).map(() => (random() < rate ? 0 : 1 / (1 - rate)));
      this.sequences[`masks/${rate}`] = { shape: [size], data };
    }
  }

  /** The inputs for one pass; `pass` tells apart those that accumulate into one step. */
  startsAt(step: number, pass: number): DeviceTensors {
    const random = seededRandom(this.recipe.seed, `dropout ${step} ${pass}`);
    const starts = Int32Array.from(range(dropoutSites(this.config)), () => random() * STARTS);
    return { maskStarts: { shape: [starts.length], data: starts } };
  }

  /** The dropout of one pass through the network. Each call is the next site. */
  forPass({ maskStarts }: Tensors, variables: Tensors): Dropout {
    let site = 0;
    return (x, kind) => {
      const start = tf.gather(maskStarts, tf.scalar(site++, 'int32'));
      return this.rates[kind] > 0 ? tf.mul(x, windowOf(variables[`masks/${this.rates[kind]}`], start, x.shape)) : x;
    };
  }
}
