/** Seeded, stratified splits that never part texts which are linked, by a group or by being duplicates. */
import { positionsByKey, range, sum } from '../core/arrays.js';
import { seededRandom, shuffled } from '../core/random.js';
import { UnionFind } from '../core/union-find.js';

export const PARTS = ['train', 'validation', 'test'] as const;
export type Part = (typeof PARTS)[number];

export interface Linked {
  /** Items that share a key stay together, also through others. */
  keys: string[];
}

export interface Splittable extends Linked {
  label: string;
  /** For a text that the base model has already learnt from. */
  mustTrain?: boolean;
}

/** The positions of each set of linked items. */
export function linkedSets(items: readonly Linked[]): number[][] {
  const sets = new UnionFind(items.length);
  const firstWithKey = new Map<string, number>();
  items.forEach(({ keys }, row) => {
    for (const key of keys) {
      sets.join(row, firstWithKey.get(key) ?? row);
      if (!firstWithKey.has(key)) firstWithKey.set(key, row);
    }
  });
  return [...positionsByKey(range(items.length).map((row) => sets.rootOf(row))).values()];
}

/** The part of each item. Every label gets into the training part. */
export function splitItems(items: readonly Splittable[], shares: Record<Part, number>, seed: number): Part[] {
  const totals = positionsByKey(items.map(({ label }) => label));
  const counts: Record<Part, Map<string, number>> = { train: new Map(), validation: new Map(), test: new Map() };
  const countIn = (part: Part, row: number): number => counts[part].get(items[row].label) ?? 0;
  const mustTrain = (rows: number[]): boolean => rows.some((row) => items[row].mustTrain);
  // Large sets go first, while there is still room to make up for them.
  const sets = shuffled(linkedSets(items), seededRandom(seed, 'split')).sort(
    (a, b) => Number(mustTrain(b)) - Number(mustTrain(a)) || b.length - a.length,
  );

  const parts = new Array<Part>(items.length);
  for (const rows of sets) {
    // How full a part would be for these labels, halfway through taking the set: Sainte-Laguë's rule for seats.
    const own = positionsByKey(rows.map((row) => items[row].label));
    const fullness = (part: Part): number =>
      sum(
        [...own].map(
          ([label, { length }]) =>
            (length * ((counts[part].get(label) ?? 0) + length / 2)) /
            (shares[part] * (totals.get(label) as number[]).length),
        ),
      );
    const open = PARTS.filter((part) => shares[part] > 0);
    const isNeeded = mustTrain(rows) || rows.some((row) => countIn('train', row) === 0);
    const part = isNeeded ? 'train' : open.reduce((best, other) => (fullness(other) < fullness(best) ? other : best));
    for (const row of rows) {
      parts[row] = part;
      counts[part].set(items[row].label, countIn(part, row) + 1);
    }
  }
  return parts;
}
