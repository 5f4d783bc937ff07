/** Turns tokens into one vector per text and layer. */
import { HEAD, layerName, type Site } from '../core/layers.js';
import { type FloatTensor, release } from '../core/tensor.js';
import type { Computation, Device, Tensors } from '../engine/computation.js';
import { tf } from '../engine/tfjs.js';
import { batchInputs, padBatch, runFitting, SHARES_INPUT, sharesIn } from '../model/batch.js';
import type { WeightsFile } from '../model/files/weights.js';
import { holdWeights } from '../model/memory.js';
import { type Heads, hasHeadLayer, layersAt } from '../model/parts.js';
import { isDecoder, readsOneToken, type Spec } from '../model/spec.js';
import type { TokenRange, Tokens } from '../model/tokens.js';
import { Transformer } from '../model/transformer.js';
import { type Pooling, pooledTokens } from './pooling.js';

export interface Extractor {
  /** Returns one [texts, width] tensor for each layer name, and `logits` [texts, classes] from a trained classifier. A language model adds `share` [texts, 1] and `lens` [texts, layers × answers]. */
  run(texts: readonly Tokens[], pooling?: Pooling): Promise<Record<string, FloatTensor>>;
  dispose(): Promise<void>;
}

/** Whether pooling and any head read the same single token, which is then all that the last block computes. */
function needsOneToken(spec: Spec, heads: Heads, pooling: Pooling): boolean {
  if (!heads.classes && !hasHeadLayer(spec, heads)) return pooling === 'cls' || pooling === 'last';
  return pooling === 'cls' && readsOneToken(spec) && spec.head.reads === 'first';
}

function statesComputation(spec: Spec, heads: Heads, isOneToken: boolean, site: Site): Omit<Computation, 'constants'> {
  return {
    inputs: { ...batchInputs(spec), shares: SHARES_INPUT },
    apply(batch, weights): Tensors {
      const [outputs, lenses]: [Tensors, tf.Tensor[]] = [{}, []];
      const pool = (states: tf.Tensor, layer: number): tf.Tensor => {
        if (!isOneToken) return network.mean(states, batch.shares);
        return layer === spec.blocks ? states : tf.gather(states, batch.readRows);
      };
      const hook = (shown: Site, layer: number, states: tf.Tensor): void => {
        if (shown === site) outputs[layerName(layer)] = pool(states, layer);
        if (shown === 'residual' && spec.head.words) lenses.push(network.lens(states, layer));
      };
      const network: Transformer = new Transformer(spec, weights, batch, { hook, site });
      const last = network.through(network.embed(), 0, spec.blocks, isOneToken);
      if (!heads.classes && !hasHeadLayer(spec, heads)) return outputs;
      const head = network.head(last, isOneToken);
      if (layersAt(site, spec, heads).includes(HEAD)) outputs[HEAD] = head;
      if (heads.classes) outputs.logits = network.logits(head);
      if (spec.head.words) Object.assign(outputs, { share: network.share(head), lens: tf.concat(lenses, 1) });
      return outputs;
    },
  };
}

/** An extractor for `only` one pooling may compute less. Without that, each run names its own. */
export async function createExtractor(
  device: Device,
  spec: Spec,
  weights: WeightsFile,
  only?: Pooling,
  site: Site = 'residual',
): Promise<Extractor> {
  const isOneToken = only !== undefined && needsOneToken(spec, weights, only);
  const held = holdWeights(device, await weights.load());
  const program = await device.compile({ ...statesComputation(spec, weights, isOneToken, site), ...held });
  release(held.constants);
  return {
    run: (all, pooling) =>
      runFitting(device, all, (texts) => {
        const rangeOf = (text: Tokens): TokenRange => pooledTokens((only ?? pooling) as Pooling, text, isDecoder(spec));
        const batch = padBatch(spec, texts, isOneToken ? { readAt: (text) => rangeOf(text)[0] } : {});
        return program.run({ ...batch, shares: sharesIn(texts.map(rangeOf), batch.positions.shape[0]) });
      }),
    dispose: () => program.dispose().finally(() => release(held.variables)),
  };
}
