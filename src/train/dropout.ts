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
import { classifierWidth, type Spec } from '../model/spec.js';
import { type Dropout, dropoutSites } from '../model/transformer.js';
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

  constructor(
    private readonly spec: Spec,
    private readonly recipe: Pick<Recipe, 'dropout' | 'seed'>,
    limits: BatchLimits,
  ) {
    const inner = 'inner' in spec.dropout ? spec.feedForward.width : 0;
    this.inputs = { maskStarts: { dtype: 'int32', shape: [dropoutSites(spec)] } };
    const size =
      STARTS + limits.tokens * Math.max(spec.width, classifierWidth(spec), inner, spec.attention.heads * limits.length);
    for (const rate of new Set(Object.values(spec.dropout).map((own) => recipe.dropout ?? own))) {
      if (rate === 0) continue;
      const random = seededRandom(recipe.seed, 'dropout');
      const data = new Float32Array(size).map(() => (random() < rate ? 0 : 1 / (1 - rate)));
      this.sequences[`masks/${rate}`] = { shape: [size], data };
    }
  }

  /** The inputs for one pass; `pass` tells apart those that accumulate into one step. */
  startsAt(step: number, pass: number): DeviceTensors {
    const random = seededRandom(this.recipe.seed, `dropout ${step} ${pass}`);
    const starts = Int32Array.from(range(dropoutSites(this.spec)), () => random() * STARTS);
    return { maskStarts: { shape: [starts.length], data: starts } };
  }

  /** The dropout of one pass through the network. Each call is the next site. */
  forPass({ maskStarts }: Tensors, variables: Tensors): Dropout {
    let site = 0;
    return (x, own) => {
      const rate = this.recipe.dropout ?? own;
      const start = tf.gather(maskStarts, tf.scalar(site++, 'int32'));
      return rate > 0 ? tf.mul(x, windowOf(variables[`masks/${rate}`], start, x.shape)) : x;
    };
  }
}
