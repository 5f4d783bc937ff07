import { createCipheriv, createHash } from 'node:crypto';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { mersenne } from 'pure-rand/generator/mersenne';

/** Draws uniformly from [0, 1). */
export type Random = () => number;

/** One seed gives each purpose its own stream, so that drawing more for one never shifts another. */
export function seededRandom(seed: number, purpose: string): Random {
  const generator = mersenne(createHash('sha256').update(`${seed} ${purpose}`).digest().readInt32LE());
  return () => uniformFloat64(generator);
}

/** Draws from the standard normal distribution by the Box-Muller transform. */
export function gaussian(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** Draws from the chi-squared distribution, as twice a gamma variable (Marsaglia and Tsang, 2000). */
export function chiSquared(freedom: number, random: Random): number {
  if (freedom === 1) return gaussian(random) ** 2;
  const shape = freedom / 2 - 1 / 3;
  for (;;) {
    const normal = gaussian(random);
    const cube = (1 + normal / Math.sqrt(9 * shape)) ** 3;
    if (cube > 0 && Math.log(random()) < normal ** 2 / 2 + shape * (1 - cube + Math.log(cube))) return 2 * shape * cube;
  }
}

/** Each weight is one of this many normal values, which come in pairs of opposite sign. */
const LEVELS = 2 ** 16;
let normalLevels: Float32Array | undefined;

function drawLevels(): Float32Array {
  const random = seededRandom(0, 'normal levels');
  const half = Array.from({ length: LEVELS / 2 }, () => gaussian(random));
  const spread = Math.sqrt(half.reduce((total, value) => total + value * value, 0) / half.length);
  return Float32Array.from([...half, ...half.map((value) => -value)], (value) => value / spread);
}

/** Fills an array with independent normal values. A cipher's stream picks them, since `gaussian` would take minutes for a billion. */
export function fillGaussian(data: Float32Array, spread: number, seed: number, purpose: string): void {
  normalLevels ??= drawLevels();
  const stream = createCipheriv(
    'aes-256-ctr',
    createHash('sha256').update(`${seed} ${purpose}`).digest(),
    Buffer.alloc(16),
  );
  const [levels, chunk] = [normalLevels, new Float32Array(Math.min(LEVELS, data.length))];
  for (let start = 0; start < data.length; start += LEVELS) {
    const count = Math.min(LEVELS, data.length - start);
    const bytes = stream.update(Buffer.alloc(2 * count));
    for (let index = 0; index < count; index++)
      chunk[index] = spread * levels[bytes[2 * index] | (bytes[2 * index + 1] << 8)];
    data.set(chunk.subarray(0, count), start);
  }
}

export function shuffled<Item>(items: readonly Item[], random: Random): Item[] {
  const result = [...items];
  for (let last = result.length - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1));
    [result[last], result[other]] = [result[other], result[last]];
  }
  return result;
}
