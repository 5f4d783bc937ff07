/** Which texts are compared by class, and how their labels may be shuffled. */
import { maximum, positionsByKey, range } from '../core/arrays.js';
import { type Random, seededRandom, shuffled } from '../core/random.js';
import { FOLDS, type Fold, groupedFolds } from '../stats/folds.js';

export interface Design {
  classes: { name: string; texts: number }[];
  /** The positions of the texts of those classes. All else here counts among these rows. */
  rows: number[];
  /** A position in `classes` for each. */
  labels: number[];
  /** The members of each group, in a seeded order. */
  groups: number[][];
  folds: Fold[];
}

/** As many as a figure has colours for. */
export const MAX_CLASSES = 8;
/** Each fold needs a group of every class. */
export const FEWEST_GROUPS = FOLDS;

/**
 * `groups` has a number for each text. There is no design unless two labels have enough groups. A label with less than
 * `leastShare` of the second commonest one's texts is left out, since all classes are cut to the size of the smallest.
 */
export function designOf(
  names: readonly string[],
  groups: readonly number[],
  seed: number,
  leastShare = 0,
): Design | undefined {
  const commonestFirst = [...positionsByKey(names)]
    .filter(([name, rows]) => name !== '' && new Set(rows.map((row) => groups[row])).size >= FEWEST_GROUPS)
    .map(([name, { length }]) => ({ name, texts: length }))
    .sort((a, b) => b.texts - a.texts);
  const classes = commonestFirst
    .filter(({ texts }) => texts >= leastShare * commonestFirst[1]?.texts)
    .slice(0, MAX_CLASSES)
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  if (classes.length < 2) return undefined;
  const labelOf = (row: number): number => classes.findIndex(({ name }) => name === names[row]);
  const rows = range(names.length).filter((row) => labelOf(row) >= 0);
  const [labels, ownGroups] = [rows.map(labelOf), rows.map((row) => groups[row])];
  return {
    classes,
    rows,
    labels,
    groups: shuffled([...positionsByKey(ownGroups).values()], seededRandom(seed, 'class order')),
    folds: groupedFolds(labels, ownGroups, seededRandom(seed, 'folds')),
  };
}

export function chanceAccuracy({ classes, rows }: Design): number {
  return maximum(classes.map(({ texts }) => texts)) / rows.length;
}

/** Labels change places within a group that holds several. Groups of one label trade it among themselves, whole. */
export function permutedLabels({ labels, groups }: Design, random: Random): number[] {
  const permuted = [...labels];
  const isPure = (members: number[]): boolean => members.every((member) => labels[member] === labels[members[0]]);
  for (const members of groups.filter((group) => !isPure(group))) {
    for (const [place, donor] of shuffled(members, random).entries()) permuted[members[place]] = labels[donor];
  }
  const pure = groups.filter(isPure);
  for (const [place, [donor]] of shuffled(pure, random).entries()) {
    for (const member of pure[place]) permuted[member] = labels[donor];
  }
  return permuted;
}

/** Equally many members of each class, since totals and counts grow with the number of points. */
export function equalClasses({ classes, groups }: Design, labels: readonly number[]): number[][] {
  const order = groups.flat();
  const members = classes.map((_, label) => order.filter((member) => labels[member] === label));
  const size = Math.min(...members.map(({ length }) => length));
  return members.map((own) => own.slice(0, size));
}
