/** Seeded, stratified splits that never part texts which are linked, by a group or by being duplicates. */

import { positionsByKey, range, sum } from '../core/arrays.js';
import { note, type ProgressListener } from '../core/progress.js';
import { seededRandom, shuffled } from '../core/random.js';
import { UnionFind } from '../core/union-find.js';
import { counted, flagOf } from '../core/words.js';

export const SPLITS = ['train', 'validation', 'test'] as const;
export type SplitName = (typeof SPLITS)[number];

export interface Linked {
  /** Items that share a key stay together, also through others. */
  keys: string[];
}

export interface Splittable extends Linked {
  label: string;
  /** A text that the base model has already learnt from must not be held out. */
  mustTrain?: boolean;
}

/** Counts one label's texts in all, in each part so far, and how many sets with it are still to be placed. */
type Tally = Record<SplitName | 'total' | 'setsLeft', number>;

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

/** Numbers the rows, so that two have one number if they share a value in any of the lists, also through others. */
export function joinedNumbers(...lists: readonly (readonly unknown[])[]): number[] {
  const sets = new UnionFind(lists[0].length);
  for (const rows of lists.flatMap((list) => [...positionsByKey(list).values()]))
    for (const row of rows) sets.join(row, rows[0]);
  const roots = lists[0].map((_, row) => sets.rootOf(row));
  const numbers = new Map([...new Set(roots)].map((root, number) => [root, number]));
  return roots.map((root) => numbers.get(root) as number);
}

/** A label goes to training, validation and test in that order, as far as it has separate sets. */
export function splitItems(items: readonly Splittable[], shares: Record<SplitName, number>, seed: number): SplitName[] {
  const open = SPLITS.filter((part) => shares[part] > 0);
  // Large sets go first, while there is still room to make up for them.
  const sets = shuffled(linkedSets(items), seededRandom(seed, 'split'))
    .map((rows) => ({
      rows,
      labels: [...positionsByKey(rows.map((row) => items[row].label))].map(([label, { length }]) => ({
        label,
        count: length,
      })),
      mustTrain: rows.some((row) => items[row].mustTrain),
    }))
    .sort((a, b) => Number(b.mustTrain) - Number(a.mustTrain) || b.rows.length - a.rows.length);

  const tallies = new Map<string, Tally>();
  const tallyOf = (label: string): Tally => {
    if (!tallies.has(label)) tallies.set(label, { total: 0, setsLeft: 0, train: 0, validation: 0, test: 0 });
    return tallies.get(label) as Tally;
  };
  for (const { label, count } of sets.flatMap(({ labels }) => labels)) {
    tallyOf(label).total += count;
    tallyOf(label).setsLeft++;
  }

  const parts = new Array<SplitName>(items.length);
  for (const { rows, labels, mustTrain } of sets) {
    const own = labels.map(({ label, count }) => ({ count, tally: tallyOf(label) }));
    const cannotWait = (part: SplitName): boolean =>
      own.some(
        ({ tally }) =>
          tally[part] === 0 && (part === 'train' || tally.setsLeft <= open.filter((each) => tally[each] === 0).length),
      );
    // How full a part would be for these labels, halfway through taking the set: Sainte-Laguë's rule for seats.
    const fullness = (part: SplitName): number =>
      sum(own.map(({ count, tally }) => (count * (tally[part] + count / 2)) / (shares[part] * tally.total)));
    const part = mustTrain
      ? 'train'
      : (open.find(cannotWait) ?? open.reduce((best, other) => (fullness(other) < fullness(best) ? other : best)));
    for (const row of rows) parts[row] = part;
    for (const { count, tally } of own) {
      tally[part] += count;
      tally.setsLeft--;
    }
  }
  return parts;
}

/** By default, this share of the texts is held out for testing, and as much for validation. */
export const TEST_SHARE = 0.15;

/**
 * Gives each item its split. Where the user's own files overlap, the test texts stay, and then the validation texts.
 * What is left for training is then shared out. The items must come in the order of their splits.
 */
export function splitWithoutLeaks<Item extends Splittable & { split: SplitName }>(
  items: readonly Item[],
  shares: Record<SplitName, number>,
  { seed, onProgress }: { seed: number; onProgress: ProgressListener },
): Record<SplitName, Item[]> {
  const kept = linkedSets(items)
    .flatMap((rows) => rows.filter((row) => items[row].split === items[rows[rows.length - 1]].split))
    .sort((a, b) => a - b)
    .map((row) => items[row]);
  if (kept.length < items.length) {
    const files = SPLITS.slice(1)
      .filter((split) => items.some((item) => item.split === split))
      .map(flagOf)
      .join(' or ');
    note(
      onProgress,
      `Left out ${counted(items.length - kept.length, 'text')} with a duplicate or a group in the ${files} texts.`,
    );
  }
  const shared = splitItems(
    kept.filter(({ split }) => split === 'train'),
    shares,
    seed,
  );
  const [train, validation, test] = SPLITS.map((name) =>
    kept.filter(({ split }, row) => (shared[row] ?? split) === name),
  );
  return { train, validation, test };
}
