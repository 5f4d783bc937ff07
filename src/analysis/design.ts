/** Designs the permutation tests: which texts are compared by class, and how their labels may be shuffled. */

import { positionsByKey, range, sum } from '../core/arrays.js';
import { type Random, seededRandom, shuffled } from '../core/random.js';
import { typicalValues } from '../data/item-columns.js';
import { unitsOf } from '../data/items.js';
import { type Kind, missingAmong } from '../data/labels.js';
import { joinedNumbers } from '../data/split.js';
import { FOLDS, type Fold, groupedFolds } from '../stats/folds.js';
import type { Units } from '../stats/intervals.js';
import type { CycleDesign } from './loops/cycle-column.js';
import type { NumbersDesign } from './numbers/number-line.js';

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
  /** Rows with one number are of one item, which the label belongs to. */
  items?: number[];
  /** Much of the label varies within the items, so it is shuffled there too. */
  areLoose?: boolean;
  /** The labels number classes, unless this says otherwise. */
  kind?: Kind;
  units: Units;
}

/** Each row's label is a position in `classes`. */
export interface Design extends Shuffleable {
  classes: ClassSize[];
  folds: Fold[];
}

/** A probe is fitted on each value of this column. Each text has the position of its value, or -1. */
export interface TransferDesign {
  column: string;
  values: string[];
  places: number[];
}

export interface TextFacts {
  /** Texts with one number are of one group, or duplicates. */
  groups: number[];
  /** With `--within`, texts with one number have lost one mean. */
  strata?: number[];
  /** The lengths are its labels. It is absent if they are unknown or all the same. */
  lengths?: Shuffleable;
  design?: Design;
  /** This design has only the classes that are large enough for the tests of spread and shape. */
  shapeDesign?: Design;
  /** A numeric label has this design in place of those. */
  regression?: Shuffleable;
  cycle?: CycleDesign;
  numbers?: NumbersDesign;
  transfer?: TransferDesign;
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
  const merged = joinedNumbers(groups, strata);
  return new Set(merged).size < 2 * FOLDS ? groups : merged;
}

/** The commonest labels that have enough groups, by name. `groups` has a number for each text. */
export function classesOf(
  names: readonly string[],
  groups: readonly number[],
  hasEnoughItems = (_name: string): boolean => true,
): { classes: ClassSize[]; unclassed: Unclassed } {
  const isMissing = missingAmong(names);
  const commonestFirst = [...positionsByKey(names)]
    .filter(([name, rows]) => !isMissing(name) && new Set(rows.map((row) => groups[row])).size >= FEWEST_GROUPS)
    .filter(([name]) => hasEnoughItems(name))
    .map(([name, { length }]) => ({ name, texts: length }))
    .sort((a, b) => b.texts - a.texts);
  const textsIn = (classes: ClassSize[]): number => sum(classes.map(({ texts }) => texts));
  const noLabel = names.filter(isMissing).length;
  return {
    classes: commonestFirst.slice(0, MAX_CLASSES).sort((a, b) => (a.name < b.name ? -1 : 1)),
    unclassed: {
      noLabel,
      fewGroups: names.length - noLabel - textsIn(commonestFirst),
      rareLabels: [...new Set(names)]
        .filter((name) => !isMissing(name) && !commonestFirst.some((own) => own.name === name))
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

/** `groups` has a number for each text, and `labels` one for each of `rows`. */
export function shuffleableOf(rows: number[], labels: number[], groups: readonly number[], seed: number): Shuffleable {
  const own = rows.map((row) => groups[row]);
  const members = shuffled([...positionsByKey(own).values()], seededRandom(seed, 'class order'));
  return { rows, labels, groups: members, units: unitsOf(own) };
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
  const labels = rows.map((row) => labelOf.get(names[row]) as number);
  const design = shuffleableOf(rows, labels, groups, seed);
  return { ...design, classes, folds: groupedFolds(labels, groupOfRows(design), seededRandom(seed, 'folds')) };
}

export function designOf(names: readonly string[], groups: readonly number[], seed: number): Design | undefined {
  return designFor(classesOf(names, groups).classes, names, groups, seed);
}

/** Gives each of the design's rows the number of its group. */
export function groupOfRows({ groups }: Pick<Shuffleable, 'groups'>): number[] {
  const numbers: number[] = [];
  for (const [group, members] of groups.entries()) for (const member of members) numbers[member] = group;
  return numbers;
}

type Layout = Omit<Shuffleable, 'rows' | 'units'>;

/** Labels change places within a group that holds several. Groups of one label trade it whole, with those that strata link them to. */
function permutedInGroups({ labels, groups, strata }: Layout, random: Random): number[] {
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
  const linked = strata && joinedNumbers(groupOfRows({ groups }), strata);
  for (const places of positionsByKey(pure.map(([first]) => linked?.[first])).values()) {
    for (const [place, donor] of shuffled(places, random).entries())
      for (const member of pure[places[place]]) permuted[member] = labels[pure[donor][0]];
  }
  return permuted;
}

/** Sorts sizes into bands, in each of which the largest is at most four times the smallest. */
function sizeBands(sizes: readonly number[]): number[] {
  const starts: number[] = [];
  for (const size of sizes.toSorted((a, b) => a - b)) if (!(size <= 4 * Number(starts.at(-1)))) starts.push(size);
  return sizes.map((size) => starts.findLastIndex((start) => start <= size));
}

/** Each item stands for all its texts, and trades its typical label. A text with another keeps its difference from that. */
function permutedItems(design: Layout, items: number[], random: Random): number[] {
  const { labels, strata, kind = 'classes', areLoose } = design;
  const members = [...positionsByKey(items).values()];
  const ofItems = (numbers: number[]): number[] => members.map(([first]) => numbers[first]);
  const own = typicalValues({ kind, values: labels }, members);
  const groups = [...positionsByKey(ofItems(groupOfRows(design))).values()];
  const linked = strata && ofItems(joinedNumbers(items, strata));
  // Common numbers are middling ones, and a shuffle that gave their many texts an extreme one would be no like of the truth.
  const bands = sizeBands(members.map(({ length }) => (kind === 'numbers' ? length : 1)));
  const pools = joinedNumbers(bands.map((band, item) => `${band} ${linked?.[item]}`));
  const traded = permutedInGroups({ labels: own, groups, strata: pools }, random);
  const permuted = [...labels];
  for (const [item, rows] of members.entries()) {
    const [from, to] = [own[item], traded[item]];
    for (const [place, donor] of (areLoose ? shuffled(rows, random) : rows).entries()) {
      const label = labels[donor];
      permuted[rows[place]] =
        label === from ? to : kind === 'numbers' ? label - from + to : label === to ? from : label;
    }
  }
  return permuted;
}

export function permutedLabels(design: Layout, random: Random): number[] {
  return design.items ? permutedItems(design, design.items, random) : permutedInGroups(design, random);
}

/** Draw i is the same in every layer and in every call, so that a test can be taken up again. */
export interface Draws {
  from: number;
  to: number;
  seed: number;
}

/** Lists the true labels, then the shuffles. The correction across layers needs the same ones in every layer. */
export function labellingsOf(design: Layout, { from, to, seed }: Draws): number[][] {
  const random = seededRandom(seed, 'permutations');
  return [
    design.labels,
    ...range(to)
      .map(() => permutedLabels(design, random))
      .slice(from),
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

/** Lists the true values and `count` shuffles, for a test of any link with them, between groups as well as within. */
export function valueShuffles(design: Shuffleable, count: number, random: Random): number[][] {
  const { labels, items } = design;
  const groups = groupOfRows(design);
  return [
    labels,
    ...range(count).map(() => (items ? permutedLabels(design, random) : permutedValues(labels, groups, random))),
  ];
}

/** Picks equally many members of each class, since totals and counts grow with the number of points. */
export function equalClasses({ classes, groups }: Design, labels: readonly number[]): number[][] {
  const members = classes.map((): number[] => []);
  for (const member of groups.flat()) members[labels[member]].push(member);
  const size = Math.min(...members.map(({ length }) => length));
  return members.map((own) => own.slice(0, size));
}
