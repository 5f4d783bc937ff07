/** Seeded weights for checking and timing a device, so that neither needs a download. */
import { gaussian, seededRandom } from '../core/random.js';
import { type FloatTensor, sizeOf } from '../core/tensor.js';
import type { ModelConfig } from './config.js';
import { weightShapes } from './weights.js';

/** Drawing a hundred million numbers would take longer than most timings, so this many repeat. It is a prime. */
const POOL = 65_537;

export function randomWeights(config: ModelConfig, classes: string[], seed: number): Record<string, FloatTensor> {
  const random = seededRandom(seed, 'random weights');
  const pool = new Float32Array(POOL).map(() => config.initializer_range * gaussian(random));
  const tensors = [...weightShapes(config, { hasPooler: true, classes })].map(([name, shape]) => {
    const data = new Float32Array(sizeOf(shape));
    const [start, centre] = [Math.floor(random() * POOL), Number(name.endsWith('LayerNorm.weight'))];
    for (let index = 0; index < data.length; index++) data[index] = centre + pool[(start + index) % POOL];
    return [name, { shape, data }];
  });
  return Object.fromEntries(tensors);
}
