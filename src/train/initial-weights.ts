/** Initialises the weights for fine-tuning. */
import { gaussian, seededRandom } from '../core/random.js';
import { type FloatTensor, sizeOf } from '../core/tensor.js';
import type { WeightsFile } from '../model/files/weights.js';
import { weightName, weightsOf } from '../model/parts.js';
import type { Spec } from '../model/spec.js';

const LSTM_WEIGHT = weightName('lstm', 'weight_hh_l0');

/** The base model's weights, with a new pooler if it has none, and a new classifier unless it has one for these labels. */
export async function initialWeights(
  spec: Spec,
  base: WeightsFile,
  classes: string[],
  seed: number,
): Promise<Record<string, FloatTensor>> {
  const stored = await base.load();
  const keepsClassifier =
    JSON.stringify(base.classes) === JSON.stringify(classes) && LSTM_WEIGHT in stored === Boolean(spec.bilstm);
  const weights: Record<string, FloatTensor> = {};
  for (const { name, part, kind, shape } of weightsOf(spec, { hasPooler: true, classes })) {
    if (name in stored && (keepsClassifier || part !== 'classifier')) {
      weights[name] = stored[name];
      continue;
    }
    const random = seededRandom(seed, name);
    const spread = kind === 'matrix' ? spec.initialSpread : 0;
    // PyTorch initialises an LSTM in the same way.
    const reach = spec.bilstm && part === 'lstm' ? spec.bilstm.width ** -0.5 : 0;
    const draw = (): number =>
      reach > 0 ? reach * (2 * random() - 1) : spread * gaussian(random) + Number(kind === 'gain');
    weights[name] = { shape, data: new Float32Array(sizeOf(shape)).map(draw) };
  }
  return weights;
}
