/**
 * The transformer (Vaswani et al., 2017) in TensorFlow.js. A `Spec` says which of its variants this is.
 * Axes: batch (texts), length (tokens in a padded text), tokens (batch × length), width, heads, headWidth.
 */
import type { Site } from '../core/layers.js';
import type { Tensors } from '../engine/computation.js';
import { gelu, geluTanh, layerNorm, linear, logSumExpOfRows, rmsNorm, silu, softCap } from '../engine/ops.js';
import { tf } from '../engine/tfjs.js';
import { finalStates } from './bilstm.js';
import { withoutPadding, withPadding } from './packing.js';
import { hasAttentionNorm, type NetworkPart, VOCABULARY, weightName } from './parts.js';
import { maskInput, rotaryInputs } from './positions.js';
import { type Activation, BLOCK_DROPOUTS, type DropoutSite, readsOneToken, type Spec } from './spec.js';

const ACTIVATIONS: Record<Activation, (x: tf.Tensor) => tf.Tensor> = {
  gelu,
  geluTanh,
  relu: tf.relu,
  silu,
  tanh: tf.tanh,
};

export type Dropout = (x: tf.Tensor, rate: number) => tf.Tensor;

interface Taps {
  /**
   * Is shown each layer's `residual` states, which are Hugging Face's `hidden_states`, and those of `site`. Each is [tokens, width],
   * and layer 0 is the embeddings. Where the last block computes one token of each text, it has only those rows.
   */
  hook?(site: Site, layer: number, states: tf.Tensor): void;
  site?: Site;
  dropout?: Dropout;
}

/** Bounds how often one pass through the classifier calls its dropout. */
export function dropoutSites({ blocks, dropout }: Spec): number {
  return blocks * BLOCK_DROPOUTS.filter((site) => site in dropout).length + 3;
}

export class Transformer {
  /** `batch` is from `padBatch`. */
  constructor(
    private readonly spec: Spec,
    private readonly weights: Tensors,
    private readonly batch: Tensors,
    private readonly taps: Taps = {},
  ) {}

  /** Gives layer 0, [tokens, width]. */
  embed(): tf.Tensor {
    const { spec, batch } = this;
    const lookUp = (table: NetworkPart, rows: tf.Tensor): tf.Tensor => tf.gather(this.weight(table), rows);
    let sum = lookUp('tokens', batch.ids); // [batch, length, width]
    if (spec.embeddingScale) sum = tf.mul(sum, spec.embeddingScale);
    if (spec.segments > 0) sum = tf.add(sum, lookUp('segments', batch.segments));
    if (spec.positions.learned) sum = tf.add(sum, lookUp('positions', batch.countedPositions ?? batch.positions));
    const rows = tf.reshape(sum, [-1, spec.width]);
    const states = this.drop('embeddings', spec.norm.onEmbeddings ? this.normalise('embeddingNorm', rows) : rows);
    this.taps.hook?.('residual', 0, states);
    return states;
  }

  /** Takes the states of layer `from` to those of layer `to`. With `isOneToken`, those are the batch's `readRows` alone. */
  through(input: tf.Tensor, from: number, to: number, isOneToken = false): tf.Tensor {
    let states = input;
    for (let block = from; block < to; block++) {
      const before = states;
      // An eager backend would otherwise hold every block's intermediate values to the end.
      const { output, added } = tf.tidy(() => this.block(block, before, isOneToken && block === to - 1));
      states = block === this.spec.blocks - 1 && !this.spec.norm.isFinalInHead ? this.finalNorm(output) : output;
      this.taps.hook?.('residual', block + 1, states);
      if (added) this.taps.hook?.(this.taps.site as Site, block + 1, added);
    }
    return isOneToken && from === to ? tf.gather(states, this.batch.readRows) : states;
  }

  /** Takes the last layer to the vector that the classifier reads, [batch, its width]. */
  head(states: tf.Tensor, isOneToken: boolean): tf.Tensor {
    const { spec, batch } = this;
    const last = spec.norm.isFinalInHead ? this.finalNorm(states) : states;
    if (spec.bilstm) return tf.relu(finalStates(spec.bilstm, this.weights, last, batch));
    const { reads, pooler } = spec.head;
    const read = isOneToken
      ? last
      : reads === 'mean'
        ? this.mean(last, batch.evenShares)
        : tf.gather(last, batch.readRows);
    if (!pooler) return read;
    const pooled = ACTIVATIONS[pooler.activation](this.dense('pooler', this.drop('pooler', read)));
    return pooler.isNormalised ? this.normalise('poolerNorm', pooled) : pooled;
  }

  /** [batch, classes] */
  logits(head: tf.Tensor): tf.Tensor {
    return softCap(this.dense('classifier', this.drop('classifier', head)), this.spec.head.cap);
  }

  /** The logit lens (nostalgebraist, 2020) answers from any layer's states as if they were the last. */
  lens(states: tf.Tensor, layer: number): tf.Tensor {
    const read = tf.gather(states, this.batch.readRows);
    const isNormed = layer === this.spec.blocks || this.spec.norm.isFinalInHead;
    return this.logits(this.head(isNormed ? read : this.finalNorm(read), true));
  }

  /** How much of a language model's probability its answers hold, [batch, 1]. */
  share(head: tf.Tensor): tf.Tensor {
    const { weights, spec } = this;
    const totals: tf.Tensor[] = [];
    for (let run = 0; `${VOCABULARY}.${run}.weight` in weights; run++) {
      const logits = linear(head, weights[`${VOCABULARY}.${run}.weight`], weights[`${VOCABULARY}.${run}.bias`]);
      totals.push(logSumExpOfRows(softCap(logits, spec.head.cap)));
    }
    return tf.exp(tf.sub(logSumExpOfRows(this.logits(head)), logSumExpOfRows(tf.concat(totals, 1))));
  }

  /** Runs the rest of the network from the states of one layer, or else all of it. */
  classify(from = 0, states = this.embed()): { head: tf.Tensor; logits: tf.Tensor } {
    const isOneToken = readsOneToken(this.spec);
    const head = this.head(this.through(states, from, this.spec.blocks, isOneToken), isOneToken);
    return { head, logits: this.logits(head) };
  }

  /** Takes [tokens, width] to [batch, width], by each token's share in [batch, 1, length]. */
  mean(states: tf.Tensor, shares: tf.Tensor): tf.Tensor {
    const { width } = this.spec;
    return tf.reshape(tf.matMul(shares, tf.reshape(states, [...this.batch.padding.shape, width])), [-1, width]);
  }

  /** Only attention needs the padding. All else works on the real tokens. */
  private block(block: number, padded: tf.Tensor, isOneToken: boolean): Tensors {
    const { spec, batch } = this;
    const { norm, feedForward } = spec;
    const normIf = (place: typeof norm.place, part: NetworkPart, x: tf.Tensor): tf.Tensor =>
      norm.place === place ? this.normalise(part, x, block) : x;
    const states = withoutPadding(padded, batch);
    const asked = (x: tf.Tensor): tf.Tensor =>
      isOneToken ? tf.gather(x, tf.gather(tf.reshape(batch.realPlaces, [-1]), batch.readRows)) : x;
    const input = asked(states);
    const sources = hasAttentionNorm(this.spec, block) ? normIf('before', 'attentionNorm', states) : states;
    const queries = sources === states ? input : asked(sources);
    const outputOf = (part: NetworkPart, x: tf.Tensor): tf.Tensor =>
      norm.onOutputs ? this.normalise(part, x, block) : x;
    const context = this.dense('attentionOutput', this.attend(block, queries, sources, isOneToken), block);
    const attention = outputOf('attentionOutputNorm', this.drop('attentionOutput', context));
    const attended = normIf('after', 'attentionNorm', tf.add(attention, input));
    const fed = this.feedForward(block, normIf('before', 'feedForwardNorm', feedForward.isParallel ? input : attended));
    const mlp = outputOf('feedForwardOutputNorm', fed);
    const output = normIf('after', 'feedForwardNorm', tf.add(mlp, attended));
    const added = { attention, mlp, residual: undefined }[this.taps.site ?? 'residual'];
    const laidOut = (x: tf.Tensor): tf.Tensor => (isOneToken ? x : withPadding(x, batch));
    return { output: laidOut(output), ...(added && { added: laidOut(added) }) };
  }

  private feedForward(block: number, x: tf.Tensor): tf.Tensor {
    const { activation, isGated } = this.spec.feedForward;
    const activated = ACTIVATIONS[activation](this.dense('expansion', x, block));
    const inner = isGated ? tf.mul(activated, this.dense('gated', x, block)) : activated;
    return this.drop('output', this.dense('contraction', this.drop('inner', inner), block));
  }

  /** `asking` has a row for every real token, or one for each text. Gives [those rows, heads × headWidth]. */
  private attend(block: number, asking: tf.Tensor, sources: tf.Tensor, isOneToken: boolean): tf.Tensor {
    const { heads, keyHeads, headWidth, isCausal, scale = headWidth ** -0.5, cap } = this.spec.attention;
    const [batch, length] = this.batch.padding.shape;
    // A table has a row for each position, and these are the rows of the tokens that ask.
    const ofQueries = (table: tf.Tensor): tf.Tensor =>
      isOneToken ? tf.reshape(tf.gather(table, this.batch.readPositions), [batch, 1, 1, -1]) : table;
    // Each gives [batch, its heads, tokens of a text, headWidth].
    const project = (part: NetworkPart, x: tf.Tensor, count: number, norm?: NetworkPart): tf.Tensor => {
      const projected = this.dense(part, x, block);
      const normalised =
        norm && this.spec.norm.onHeads
          ? this.normalise(norm, tf.reshape(projected, [-1, headWidth]), block)
          : projected;
      const rows = tf.reshape(normalised, [-1, count * headWidth]);
      const padded = isOneToken && part === 'query' ? rows : withPadding(rows, this.batch);
      return tf.transpose(tf.reshape(padded, [batch, -1, count, headWidth]), [0, 2, 1, 3]);
    };
    const queries = this.rotate(block, project('query', asking, heads, 'queryNorm'), ofQueries);
    const keys = this.rotate(block, project('key', sources, keyHeads, 'keyNorm'), (table) => table);
    const values = project('value', sources, keyHeads);
    // Heads that share keys are stacked, so that no key is copied.
    const timesShared = (x: tf.Tensor, shared: tf.Tensor, isTransposed: boolean): tf.Tensor => {
      const product = tf.matMul(
        tf.reshape(x, [batch, keyHeads, -1, x.shape[3] as number]),
        shared,
        false,
        isTransposed,
      );
      return tf.reshape(product, [batch, heads, -1, product.shape[3] as number]);
    };

    let scores = softCap(tf.mul(timesShared(queries, keys, true), scale), cap); // [batch, heads, queries, length]
    if (this.spec.positions.buckets) {
      const bias = tf.gather(this.weight('bucketBias'), ofQueries(this.batch.buckets));
      scores = tf.add(
        scores,
        tf.transpose(tf.reshape(bias, [isOneToken ? batch : 1, -1, length, heads]), [0, 3, 1, 2]),
      );
    }
    const mask = maskInput(this.spec, block);
    if (mask) scores = tf.add(scores, ofQueries(this.batch[mask]));
    // Padding comes after a text, so a causal mask hides it too.
    if (!isCausal) scores = tf.add(scores, tf.reshape(this.batch.padding, [batch, 1, 1, length]));
    const probabilities = this.drop('attention', tf.softmax(scores));
    const context = timesShared(probabilities, values, false);
    const rows = tf.reshape(tf.transpose(context, [0, 2, 1, 3]), [-1, heads * headWidth]);
    return isOneToken ? rows : withoutPadding(rows, this.batch);
  }

  /** Rotary positions (Su et al., 2021) pair each coordinate with the one half of the turned width further on. */
  private rotate(block: number, x: tf.Tensor, rowsOf: (table: tf.Tensor) => tf.Tensor): tf.Tensor {
    const half = this.spec.positions.rotary?.[block].length;
    if (!half) return x;
    const [cosines, sines] = rotaryInputs(this.spec, block).map((name) => rowsOf(this.batch[name]));
    const sizes = [half, half, this.spec.attention.headWidth - 2 * half].filter((size) => size > 0);
    const [first, second, ...still] = tf.split(x, sizes, 3);
    return tf.add(tf.mul(x, cosines), tf.mul(tf.concat([second, first, ...still], 3), sines));
  }

  private finalNorm(x: tf.Tensor): tf.Tensor {
    return this.spec.norm.place === 'before' ? this.normalise('finalNorm', x) : x;
  }

  private weight(part: NetworkPart, block?: number, ending = 'weight'): tf.Tensor {
    return this.weights[weightName(part, ending, block)];
  }

  private dense(part: NetworkPart, x: tf.Tensor, block?: number): tf.Tensor {
    return linear(x, this.weight(part, block), this.weight(part, block, 'bias'));
  }

  private normalise(part: NetworkPart, x: tf.Tensor, block?: number): tf.Tensor {
    const { kind, epsilon, isGainFromZero } = this.spec.norm;
    const gain = isGainFromZero ? tf.add(this.weight(part, block), 1) : this.weight(part, block);
    return kind === 'rms' ? rmsNorm(x, gain, epsilon) : layerNorm(x, gain, this.weight(part, block, 'bias'), epsilon);
  }

  private drop(site: DropoutSite, x: tf.Tensor): tf.Tensor {
    const rate = this.spec.dropout[site];
    return rate !== undefined && this.taps.dropout ? this.taps.dropout(x, rate) : x;
  }
}
