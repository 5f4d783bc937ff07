/** Finds the items that a label belongs to. Twelve words in ten templates are twelve observations of anything that belongs to the word. */

import { commonest, positionsByKey, sum } from '../core/arrays.js';
import { effectiveCount, type Units } from '../stats/intervals.js';
import {
  distinct,
  FEWEST_ITEMS,
  type ItemColumn,
  intraclass,
  isBeyondChance,
  itemColumnsOf,
  joinedItems,
  LIKENESS,
  membersOf,
  namedItemColumn,
  ownValues,
  typicalValues,
  type Values,
} from './item-columns.js';
import type { Columns } from './other-columns.js';
import { joinedNumbers } from './split.js';
import { NO_COLUMN } from './table.js';

export interface Label extends Values {
  /** With this name, texts of one number are of one item. */
  name?: string;
  /** A test that holds nothing out takes only the likest column, however few its values. */
  takesFew?: boolean;
}

export interface Items {
  /** These columns name them. */
  columns: string[];
  /** Texts with one number are of one item. */
  numbers: number[];
  isCut: boolean;
  /** Much of the label varies within the items. */
  areLoose: boolean;
  /** These keep the items whole, and the given groups too unless those cross the items, as templates do. */
  groups: number[];
  crossesGroups: boolean;
  /** A test could then show no more than that the items are told apart. */
  tooFew: boolean;
}

/** A class's item is held out, so another must be left to learn from. */
export const FEWEST_ITEMS_OF_CLASS = 2;

/** Counts each class's items, by their commonest label. */
export function itemsByClass<Name>(labels: readonly Name[], numbers: readonly number[]): Map<Name, number> {
  const typical = membersOf(numbers).map((rows) => commonest(rows.map((row) => labels[row])) as Name);
  return new Map(Array.from(positionsByKey(typical), ([label, { length }]) => [label, length]));
}

function worthOf(numbers: readonly number[]): number {
  return effectiveCount(membersOf(numbers).map(({ length }) => length));
}

/** Classes of one item can be left out, if most texts remain. Columns that cross may link nearly all texts into one item. */
function areEnough(label: Values, numbers: readonly number[]): boolean {
  const { kind, values } = label;
  if (distinct(numbers) < FEWEST_ITEMS || worthOf(numbers) < FEWEST_ITEMS / 2) return false;
  if (kind === 'numbers' || intraclass(label, numbers) < LIKENESS.close) return true;
  const ample = new Map([...itemsByClass(values, numbers)].filter(([, items]) => items >= FEWEST_ITEMS_OF_CLASS));
  const texts = values.filter((value) => ample.has(value)).length;
  return ample.size >= 2 && sum(ample.values()) >= FEWEST_ITEMS && 2 * texts >= values.length;
}

/** Whether each of the items lies in one of the column's values, of which there are fewer. */
function isCoarser({ numbers }: ItemColumn, members: readonly number[][]): boolean {
  return distinct(numbers) < members.length && members.every((rows) => distinct(rows.map((row) => numbers[row])) === 1);
}

/** Any category of four words seems to go with a label that each word has, so it is judged over the items. */
function leansOn(label: Values, members: readonly number[][], { numbers }: ItemColumn): boolean {
  const [ofItems, own] = [{ ...label, values: typicalValues(label, members) }, members.map(([row]) => numbers[row])];
  const likeness = intraclass(ofItems, own);
  return likeness >= LIKENESS.loose && isBeyondChance(ofItems, own, likeness);
}

/** `coarser` columns hold whole items, whose labels lean on them. Folds keep those whole, and items trade labels within them. */
function foundUnasked(label: Label, columns: Columns): { found: ItemColumn[]; coarser: ItemColumn[] } {
  const { kind, name, takesFew } = label;
  const all = itemColumnsOf(label, new Map([...columns].filter(([column]) => column !== name)));
  // A few values that the label only leans on, such as three sources, are no items.
  const ample = takesFew
    ? all.slice(0, 1)
    : all.filter(({ likeness, numbers }) => likeness >= LIKENESS.close || distinct(numbers) >= FEWEST_ITEMS);
  const own = kind === 'numbers' && name !== undefined ? [ownValues(label, name)] : [];
  const [likest] = [...own.filter(({ numbers }) => 2 * distinct(numbers) <= numbers.length), ...ample];
  const members = membersOf(likest?.numbers ?? []);
  const above = ample.filter((column) => column.likeness < LIKENESS.close && isCoarser(column, members));
  const named = ample.filter((column) => !above.includes(column));
  const withOwn = [...named, ...own];
  // Rounded numbers repeat across the items that a column names, and would link them all.
  const found = named.length === 0 || areEnough(label, joinedItems(label, withOwn)) ? withOwn : named;
  // The coarsest column mostly says it all, and one of names says it best.
  const count = distinct(joinedItems(label, found));
  const whole = found.filter(({ numbers }) => distinct(numbers) === count);
  return {
    found: whole.length > 0 ? [whole.find(({ holdsNumbers }) => !holdsNumbers) ?? whole[0]] : found,
    coarser: above.filter((column) => leansOn(label, members, column)),
  };
}

/** `columns` and `groups` have an entry for each value. There are no items where nothing but the groups repeats with the label. */
export function itemsOf(label: Label, columns: Columns, groups: readonly number[], asked?: string): Items | undefined {
  if (asked === NO_COLUMN || distinct(label.values) < 2) return undefined;
  const { found, coarser } =
    asked === undefined
      ? foundUnasked(label, columns)
      : { found: [namedItemColumn(label, columns, asked)], coarser: [] };
  const numbers = joinedItems(label, found);
  const wholes = joinedItems(label, [...found, ...coarser]);
  const together = joinedNumbers(wholes, groups);
  const count = distinct(numbers);
  const areLoose = !label.takesFew && intraclass(label, numbers) < LIKENESS.close;
  if (count === numbers.length || (count === distinct(groups) && count === distinct(together))) return undefined;
  const crossesGroups = worthOf(together) < Math.min(FEWEST_ITEMS, worthOf(wholes)) * LIKENESS.exact;
  // Folds may part groups only if those would not give the label away.
  const ofGroups = crossesGroups ? intraclass(label, groups) : 0;
  if (ofGroups > 0 && found[0].column === label.name) return undefined;
  const needsGroups = ofGroups >= LIKENESS.loose && isBeyondChance(label, groups, ofGroups);
  const [items, folds] = needsGroups ? [together, together] : [numbers, crossesGroups ? wholes : together];
  return {
    columns: found.map(({ column }) => column),
    numbers: items,
    isCut: needsGroups || found.some(({ isCut }) => isCut),
    areLoose,
    groups: folds,
    crossesGroups,
    tooFew: !areEnough(label, items),
  };
}

/** Results that differ in this rest on other units. */
export function itemSetting(units: Pick<Units, 'columns'> | undefined): string | undefined {
  return units?.columns.join(',') || undefined;
}

/** `groups` are those of the texts that take part, and `items` their items. */
export function unitsOf(groups: readonly number[], items?: Items): Units {
  return {
    count: distinct(items?.numbers ?? groups),
    texts: groups.length,
    columns: items?.columns ?? [],
    ...(items?.isCut && { areNotValues: true }),
    ...(items?.tooFew && { tooFew: true }),
  };
}
