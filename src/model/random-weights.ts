/** Seeded initial weights: a control for a trained model, and a way to check a device without a download. */
import { fillGaussian } from '../core/random.js';
import { type FloatTensor, releasableTensor } from '../core/tensor.js';
import type { Checkpoint } from './checkpoint.js';
import type { WeightsFile } from './files/weights.js';
import { type Heads, weightsOf } from './parts.js';
import type { Spec } from './spec.js';

/** As in Hugging Face's BERT, biases are 0, gains are 1, and all else is normal with the config's spread. */
export function randomWeights(spec: Spec, heads: Heads, seed: number): Record<string, FloatTensor> {
  const tensors = weightsOf(spec, heads).map(({ name, shape, kind }) => {
    const tensor = releasableTensor(shape);
    if (kind === 'gain') tensor.data.fill(spec.norm.isGainFromZero ? 0 : 1);
    else if (kind !== 'bias') fillGaussian(tensor.data, spec.initialSpread, seed, `random ${name}`);
    return [name, tensor];
  });
  return Object.fromEntries(tensors);
}

/** The same architecture and tokenizer, untrained. It has learnt from no text, and its logits would mean nothing. */
export function withRandomWeights(checkpoint: Checkpoint, seed: number): Checkpoint {
  const spec = { ...checkpoint.spec, bilstm: undefined };
  const open = async (own: Spec, hasPooler: boolean): Promise<WeightsFile> => {
    const heads = { hasPooler, classes: undefined };
    return { ...heads, load: async () => randomWeights(own, heads, seed) };
  };
  return {
    ...checkpoint,
    spec,
    isClassifier: false,
    seenTexts: new Set(),
    learntPairs: false,
    openWeights: () => open(spec, spec.head.pooler?.origin === 'base'),
    openLanguageModel: (own) => open(own, own.head.pooler !== undefined),
  };
}
