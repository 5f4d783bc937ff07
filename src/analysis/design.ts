/** Designs the permutation tests: which texts are compared by class, and how their labels may be shuffled. */

import { maximum, positionsByKey, range, sum } from '../core/arrays.js';
import { type Random, seededRandom, shuffled } from '../core/random.js';
import { isMissingLabel } from '../data/labels.js';
import { linkedSets } from '../data/split.js';
import { FOLDS, type Fold, groupedFolds } from '../stats/folds.js';
import type { CycleDesign } from './loops/cycle-column.js';

export interface ClassSize {
  name: string;
  texts: number;
}

export interface Shuffleable {
  /** These texts have a label. The fields below index into this list. */
  rows: number[];
  labels: number[];
  /** The members of each group, in a seeded order. */
  groups: number[][];
  /** States that lost their stratum's mean may trade labels only within it. */
  strata?: number[];
}

/** Each row's label is a position in `classes`. */
export interface Design extends Shuffleable {
  classes: ClassSize[];
  folds: Fold[];
}

export interface TextFacts {
  /** Texts with one number are of one group, or duplicates. */
  groups: number[];
  /** With `--within`, texts with one number have lost one mean. */
  strata?: number[];
  /** Lengths are absent if they are unknown or all the same. */
  lengths?: number[];
  design?: Design;
  /** This design has only the classes that are large enough for the tests of spread and shape. */
  shapeDesign?: Design;
  /** A numeric label has this design in place of those. */
  regression?: Shuffleable;
  cycle?: CycleDesign;
}

/** Counts the texts that are in no class, by the reason. */
export interface Unclassed {
  noLabel: number;
  /** Their label has too few separate texts or groups. */
  fewGroups: number;
  /** A few such labels are kept as examples. */
  rareLabels: string[];
  /** Their label is not among the commonest that are taken. */
  manyLabels: number;
}

const MOST_NAMED = 5;
export const MAX_CLASSES = 100;
/** Each fold should have a group of every class. */
export const FEWEST_GROUPS = FOLDS;
/** Tests of spread and shape cut all classes to the smallest, so one that is far smaller than the rest is left out. */
const LEAST_SHARE = 1 / 3;

/**
 * Without their mean, the states of a small stratum give each other away. So where there are enough strata for the
 * folds, each becomes one group, together with the groups that it meets.
 */
export function groupsWithin(groups: number[], strata: readonly number[] | undefined): number[] {
  if (!strata) return groups;
  const linked = linkedSets(groups.map((group, row) => ({ keys: [`group ${group}`, `stratum ${strata[row]}`] })));
  if (linked.length < 2 * FOLDS) return groups;
  const merged = [...groups];
  for (const [number, rows] of linked.entries()) for (const row of rows) merged[row] = number;
  return merged;
}

/** The commonest labels that have enough groups, by name. `groups` has a number for each text. */
export function classesOf(
  names: readonly string[],
  groups: readonly number[],
): { classes: ClassSize[]; unclassed: Unclassed } {
  const commonestFirst = [...positionsByKey(names)]
    .filter(([name, rows]) => !isMissingLabel(name) && new Set(rows.map((row) => groups[row])).size >= FEWEST_GROUPS)
    .map(([name, { length }]) => ({ name, texts: length }))
    .sort((a, b) => b.texts - a.texts);
  const textsIn = (classes: ClassSize[]): number => sum(classes.map(({ texts }) => texts));
  const noLabel = names.filter(isMissingLabel).length;
  return {
    classes: commonestFirst.slice(0, MAX_CLASSES).sort((a, b) => (a.name < b.name ? -1 : 1)),
    unclassed: {
      noLabel,
      fewGroups: names.length - noLabel - textsIn(commonestFirst),
      rareLabels: [...new Set(names)]
        .filter((name) => !isMissingLabel(name) && !commonestFirst.some((own) => own.name === name))
        .slice(0, MOST_NAMED),
      manyLabels: textsIn(commonestFirst.slice(MAX_CLASSES)),
    },
  };
}

/** The classes that are large enough beside the second largest for the tests of spread and shape. */
export function ampleClasses(classes: readonly ClassSize[]): ClassSize[] {
  const [, second] = classes.map(({ texts }) => texts).sort((a, b) => b - a);
  return classes.filter(({ texts }) => texts >= LEAST_SHARE * second);
}

/** There is no design for fewer than two classes. */
export function designFor(
  classes: ClassSize[],
  names: readonly string[],
  groups: readonly number[],
  seed: number,
): Design | undefined {
  if (classes.length < 2) return undefined;
  const labelOf = new Map(classes.map(({ name }, label) => [name, label]));
  const rows = range(names.length).filter((row) => labelOf.has(names[row]));
  const [labels, ownGroups] = [rows.map((row) => labelOf.get(names[row]) as number), rows.map((row) => groups[row])];
  return {
    classes,
    rows,
    labels,
    groups: shuffled([...positionsByKey(ownGroups).values()], seededRandom(seed, 'class order')),
    folds: groupedFolds(labels, ownGroups, seededRandom(seed, 'folds')),
  };
}

export function designOf(names: readonly string[], groups: readonly number[], seed: number): Design | undefined {
  return designFor(classesOf(names, groups).classes, names, groups, seed);
}

export function chanceAccuracy({ classes, rows }: Design): number {
  return maximum(classes.map(({ texts }) => texts)) / rows.length;
}

/** Gives each of the design's rows the number of its group. */
export function groupOfRows({ groups }: Shuffleable): number[] {
  const numbers: number[] = [];
  for (const [group, members] of groups.entries()) for (const member of members) numbers[member] = group;
  return numbers;
}

/** Labels change places within a group that holds several. Groups of one label trade it among themselves, whole. */
export function permutedLabels({ labels, groups, strata }: Shuffleable, random: Random): number[] {
  const permuted = [...labels];
  const isPure = (members: number[]): boolean => members.every((member) => labels[member] === labels[members[0]]);
  const byStratum = (members: number[]): number[][] =>
    strata
      ? Array.from(positionsByKey(members.map((member) => strata[member])).values(), (places) =>
          places.map((place) => members[place]),
        )
      : [members];
  for (const members of groups.filter((group) => !isPure(group)).flatMap(byStratum)) {
    for (const [place, donor] of shuffled(members, random).entries()) permuted[members[place]] = labels[donor];
  }
  const pure = groups.filter(isPure);
  for (const places of positionsByKey(
    pure.map((members) => strata && String([...new Set(members.map((member) => strata[member]))].sort())),
  ).values()) {
    for (const [place, donor] of shuffled(places, random).entries())
      for (const member of pure[places[place]]) permuted[member] = labels[pure[donor][0]];
  }
  return permuted;
}

/** Of the first `permutations` shuffles, those that are not `skipped`. */
export interface Shuffles {
  permutations: number;
  seed: number;
  skipped?: number;
}

/** Lists the true labels, then the shuffles. The correction across layers needs the same ones in every layer. */
export function labellingsOf(design: Shuffleable, { permutations, seed, skipped }: Shuffles): number[][] {
  const random = seededRandom(seed, 'permutations');
  return [
    design.labels,
    ...range(permutations)
      .map(() => permutedLabels(design, random))
      .slice(skipped),
  ];
}

/** Groups of one size trade their values, in any order. A group's texts are alike in many ways, so it stays whole. */
export function permutedValues(values: readonly number[], groups: readonly number[], random: Random): number[] {
  const permuted = [...values];
  const members = [...positionsByKey(groups).values()];
  for (const peers of positionsByKey(members.map(({ length }) => length)).values()) {
    for (const [place, donor] of shuffled(peers, random).entries()) {
      for (const [member, row] of shuffled(members[donor], random).entries())
        permuted[members[peers[place]][member]] = values[row];
    }
  }
  return permuted;
}

/** Picks equally many members of each class, since totals and counts grow with the number of points. */
export function equalClasses({ classes, groups }: Design, labels: readonly number[]): number[][] {
  const members = classes.map((): number[] => []);
  for (const member of groups.flat()) members[labels[member]].push(member);
  const size = Math.min(...members.map(({ length }) => length));
  return members.map((own) => own.slice(0, size));
}
