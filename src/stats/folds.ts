/** Cross-validation folds that keep groups whole, and balance the labels as far as that allows. */
import { positionsByKey, range, sum } from '../core/arrays.js';
import { type Random, shuffled } from '../core/random.js';

export const FOLDS = 5;

export interface Fold {
  train: number[];
  test: number[];
}

export function groupedFolds(labels: readonly number[], groups: readonly number[], random: Random): Fold[] {
  const foldOf = new Array<number>(labels.length);
  const tallies = range(FOLDS).map(() => ({ size: 0, byLabel: new Map<number, number>() }));
  // Large groups go first, while there is still room to make up for them.
  for (const rows of shuffled([...positionsByKey(groups).values()], random).sort((a, b) => b.length - a.length)) {
    const crowding = tallies.map(({ byLabel }) => sum(rows.map((row) => byLabel.get(labels[row]) ?? 0)));
    const [fold] = range(FOLDS).sort((a, b) => crowding[a] - crowding[b] || tallies[a].size - tallies[b].size);
    const tally = tallies[fold];
    tally.size += rows.length;
    for (const row of rows) {
      foldOf[row] = fold;
      tally.byLabel.set(labels[row], (tally.byLabel.get(labels[row]) ?? 0) + 1);
    }
  }
  const rows = range(labels.length);
  return range(FOLDS)
    .map((fold) => ({
      train: rows.filter((row) => foldOf[row] !== fold),
      test: rows.filter((row) => foldOf[row] === fold),
    }))
    .filter(({ test }) => test.length > 0);
}
