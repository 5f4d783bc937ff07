import { createHash } from 'node:crypto';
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

export function shuffled<Item>(items: readonly Item[], random: Random): Item[] {
  const result = [...items];
  for (let last = result.length - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1));
    [result[last], result[other]] = [result[other], result[last]];
  }
  return result;
}
