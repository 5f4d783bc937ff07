import { gaussian, seededRandom } from '../core/random.js';
import { type FloatTensor, sizeOf } from '../core/tensor.js';
import type { ModelConfig } from '../model/config.js';
import { type WeightsFile, weightShapes } from '../model/weights.js';

/** The base model's weights, with a new pooler if it has none, and a new classifier unless it has one for these labels. */
export async function initialWeights(
  config: ModelConfig,
  base: WeightsFile,
  classes: string[],
  seed: number,
): Promise<Record<string, FloatTensor>> {
  const stored = await base.load();
  const keepsClassifier = JSON.stringify(base.classes) === JSON.stringify(classes);
  const weights: Record<string, FloatTensor> = {};
  for (const [name, shape] of weightShapes(config, { hasPooler: true, classes })) {
    if (name in stored && (keepsClassifier || !name.startsWith('classifier.'))) {
      weights[name] = stored[name];
      continue;
    }
    const random = seededRandom(seed, name);
    const spread = name.endsWith('.bias') ? 0 : config.initializer_range;
    weights[name] = { shape, data: new Float32Array(sizeOf(shape)).map(() => spread * gaussian(random)) };
  }
  return weights;
}
