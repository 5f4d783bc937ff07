/** Initialises the weights for fine-tuning. */
import { gaussian, seededRandom } from '../core/random.js';
import { type FloatTensor, sizeOf } from '../core/tensor.js';
import type { ModelConfig } from '../model/config.js';
import { type WeightsFile, weightShapes } from '../model/weights.js';

const LSTM_WEIGHT = 'lstm.weight_hh_l0';

/** The base model's weights, with a new pooler if it has none, and a new classifier unless it has one for these labels. */
export async function initialWeights(
  config: ModelConfig,
  base: WeightsFile,
  classes: string[],
  seed: number,
): Promise<Record<string, FloatTensor>> {
  const stored = await base.load();
  const keepsClassifier =
    JSON.stringify(base.classes) === JSON.stringify(classes) && LSTM_WEIGHT in stored === Boolean(config.bilstm);
  const weights: Record<string, FloatTensor> = {};
  for (const [name, shape] of weightShapes(config, { hasPooler: true, classes })) {
    if (name in stored && (keepsClassifier || !name.startsWith('classifier.'))) {
      weights[name] = stored[name];
      continue;
    }
    const random = seededRandom(seed, name);
    const spread = name.endsWith('.bias') ? 0 : config.initializer_range;
    // PyTorch initialises an LSTM in the same way.
    const reach = config.bilstm && name.startsWith('lstm.') ? config.bilstm.width ** -0.5 : 0;
    const draw = (): number => (reach > 0 ? reach * (2 * random() - 1) : spread * gaussian(random));
    weights[name] = { shape, data: new Float32Array(sizeOf(shape)).map(draw) };
  }
  return weights;
}
