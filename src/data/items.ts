/** Finds the items that a label belongs to. Twelve words in ten templates are twelve observations of anything that belongs to the word. */

import { commonest, deviation, mean, positionsByKey, range, sum } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { quoted } from '../core/words.js';
import { effectiveCount, type Units } from '../stats/intervals.js';
import { type Kind, missingAmong, numberIn, plainLabel } from './labels.js';
import type { Columns } from './other-columns.js';
import { joinedNumbers } from './split.js';
import { NO_COLUMN, namedColumn } from './table.js';

/** Each text has a value, which is its number or that of its class. */
export interface Values {
  kind: Kind;
  values: readonly number[];
  /** With this name, texts of one number are of one item, since nothing else may tell that they are. */
  name?: string;
  /** Set this where too few items make a test weaker, but do not stop it. */
  takesFew?: boolean;
}

export interface Items {
  /** These columns name them. */
  columns: string[];
  /** Texts with one number are of one item. */
  numbers: number[];
  /** These keep the items whole, and the given groups too unless those cross the items, as templates do. */
  groups: number[];
  crossesGroups: boolean;
  /** A test could then show no more than that the items are told apart. */
  tooFew: boolean;
}

/** Six items fall into two classes in too few ways for a test at the 5% level, and seven in few more. */
export const FEWEST_ITEMS = 8;
/** A class's item is held out, so another must be left to learn from. */
export const FEWEST_ITEMS_OF_CLASS = 2;
/** A label with some slips still belongs to the items that decide this share of it. */
const LEAST_LIKENESS = 0.5;
const EXACT = 1 - 1e-9;

function distinct(values: readonly unknown[]): number {
  return new Set(values).size;
}

function membersOf(numbers: readonly number[]): number[][] {
  return [...positionsByKey(numbers).values()];
}

/** An item's value is its texts' mean, or their commonest class. */
export function typicalValue(kind: Kind, values: readonly number[]): number {
  return kind === 'numbers' && distinct(values) > 1 ? mean(values) : (commonest(values) as number);
}

/** The sum of squares about the mean, of numbers or of one-hot classes. */
function scatterOf(kind: Kind, values: readonly number[]): number {
  if (kind === 'numbers') return values.length * deviation(values) ** 2;
  return values.length - sum(membersOf(values).map(({ length }) => length ** 2)) / values.length;
}

/** The intraclass correlation: 1 if the value never changes within an item, and about 0 if it changes freely. */
function likenessOf({ kind, values }: Values, numbers: readonly number[]): number {
  const items = membersOf(numbers).map((rows) => rows.map((row) => values[row]));
  const within = sum(items.map((own) => scatterOf(kind, own))) / (values.length - items.length);
  return 1 - (within * (values.length - 1)) / scatterOf(kind, values);
}

function keysOf(cells: readonly string[]): string[] {
  const isMissing = missingAmong(cells);
  return cells.map((cell) => (isMissing(cell) ? '' : plainLabel(cell)));
}

/** A text with an empty cell stands alone, unless the empty cells mark one kind of text beside others that repeat. */
function numbersIn(keys: readonly string[], values: readonly number[]): number[] {
  const filled = keys.filter(Boolean);
  const areOne = 2 * distinct(filled) <= filled.length && distinct(values.filter((_, row) => !keys[row])) === 1;
  return joinedNumbers(keys.map((key, row) => key || (areOne ? key : row)));
}

/** Such a column has no more values than there are classes. */
function onlyRenames({ kind, values }: Values, keys: readonly string[]): boolean {
  return distinct(keys.filter(Boolean)) <= (kind === 'classes' ? distinct(values.filter((_, row) => keys[row])) : 1);
}

/** Counts each class's items. */
export function itemsByClass<Label>(labels: readonly Label[], numbers: readonly number[]): Map<Label, number> {
  const typical = membersOf(numbers).map((rows) => commonest(rows.map((row) => labels[row])) as Label);
  return new Map(Array.from(positionsByKey(typical), ([label, { length }]) => [label, length]));
}

/** Classes of one item can be left out, if most texts remain. */
function areEnough({ kind, values }: Values, numbers: readonly number[]): boolean {
  if (kind === 'numbers') return distinct(numbers) >= FEWEST_ITEMS;
  const ample = new Map([...itemsByClass(values, numbers)].filter(([, items]) => items >= FEWEST_ITEMS_OF_CLASS));
  const texts = values.filter((value) => ample.has(value)).length;
  return ample.size >= 2 && sum(ample.values()) >= FEWEST_ITEMS && 2 * texts >= values.length;
}

interface Candidate {
  column: string;
  numbers: number[];
  likeness: number;
}

function candidateOf(label: Values, column: string, keys: readonly string[]): Candidate {
  const numbers = numbersIn(keys, label.values);
  return { column, numbers, likeness: likenessOf(label, numbers) };
}

function joined({ values }: Values, candidates: readonly Candidate[]): number[] {
  return joinedNumbers(range(values.length), ...candidates.map(({ numbers }) => numbers));
}

/** Takes every column within whose values the label never changes, and one within which it seldom does. */
function foundUnasked(label: Values, columns: Columns): Candidate[] {
  const { kind, values, name } = label;
  const all = Array.from(columns, ([column, cells]) => [column, keysOf(cells)] as const)
    .filter(([column, keys]) => column !== name && !onlyRenames(label, keys))
    .map(([column, keys]) => candidateOf(label, column, keys));
  const own = kind === 'numbers' && name !== undefined ? [candidateOf(label, name, values.map(String))] : [];
  const exact = [...all, ...own].filter(({ likeness }) => likeness >= EXACT);
  const holdsNumbers = ({ column }: Candidate): boolean =>
    !!columns.get(column)?.some((cell) => !Number.isNaN(numberIn(cell)));
  // Other numbers go with a numeric label because they measure something like it.
  const isMeasure = (one: Candidate): boolean => kind === 'numbers' && holdsNumbers(one);
  const most = distinct(joined(label, exact)) / 2;
  const near = all
    .filter((one) => one.likeness >= LEAST_LIKENESS && one.likeness < EXACT && !isMeasure(one))
    .sort((a, b) => b.likeness - a.likeness)
    .find((one) => {
      const numbers = joined(label, [...exact, one]);
      return distinct(numbers) <= most && (label.takesFew || areEnough(label, numbers));
    });
  const found = near ? [...exact, near] : exact;
  // The coarsest column mostly says it all, and one of names says it best.
  const count = distinct(joined(label, found));
  const whole = found.filter(({ numbers }) => distinct(numbers) === count);
  return whole.length > 0 ? [whole.find((one) => !holdsNumbers(one)) ?? whole[0]] : found;
}

export function itemColumnIn(columns: Columns, asked: string): [name: string, cells: readonly string[]] {
  if (columns.size === 0)
    throw new UserError(`The input has no other column, so none is ${quoted(asked)}. Leave out --item-column.`);
  return [...columns][namedColumn({ source: 'The input', columns: [...columns.keys()] }, asked, '--item-column')];
}

function chosen(label: Values, columns: Columns, asked: string): Candidate {
  const [column, cells] = itemColumnIn(columns, asked);
  const candidate = candidateOf(label, column, keysOf(cells));
  if (!(candidate.likeness < LEAST_LIKENESS)) return candidate;
  throw new UserError(
    `The label does not belong to the values of --item-column ${quoted(column)}, since it changes within them. Choose another column, or ${NO_COLUMN}.`,
  );
}

/** `columns` and `groups` have an entry for each value. There are no items where nothing but the groups repeats with the label. */
export function itemsOf(label: Values, columns: Columns, groups: readonly number[], asked?: string): Items | undefined {
  if (asked === NO_COLUMN || distinct(label.values) < 2) return undefined;
  const found = asked === undefined ? foundUnasked(label, columns) : [chosen(label, columns, asked)];
  const numbers = joined(label, found);
  const together = joinedNumbers(numbers, groups);
  const count = distinct(numbers);
  if (count === numbers.length || (count === distinct(groups) && count === distinct(together))) return undefined;
  const worthOf = (own: number[]): number => effectiveCount(membersOf(own).map(({ length }) => length));
  const crossesGroups = worthOf(together) < Math.min(FEWEST_ITEMS, worthOf(numbers)) * EXACT;
  return {
    columns: found.map(({ column }) => column),
    numbers,
    groups: crossesGroups ? numbers : together,
    crossesGroups,
    tooFew: !areEnough(label, numbers),
  };
}

/** Results that differ in this rest on other units. */
export function itemSetting(units: Pick<Units, 'columns'> | undefined): string | undefined {
  return units?.columns.join(',') || undefined;
}

/** `groups` are those of the texts that take part, and `items` their items. */
export function unitsOf(groups: readonly number[], items?: Pick<Items, 'columns' | 'numbers' | 'tooFew'>): Units {
  return {
    count: distinct(items?.numbers ?? groups),
    texts: groups.length,
    columns: items?.columns ?? [],
    ...(items?.tooFew && { tooFew: true }),
  };
}
