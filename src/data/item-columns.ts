/** Measures how far a label belongs to the values of each other column, and picks the columns that name its items. */

import { commonest, deviation, inBatches, mean, median, positionsByKey, range, sum } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { quoted } from '../core/words.js';
import { type Kind, missingAmong, numberIn, plainLabel } from './labels.js';
import type { Columns } from './other-columns.js';
import { joinedNumbers } from './split.js';
import { namedColumn } from './table.js';

/** Each text has a value, which is its number or that of its class. */
export interface Values {
  kind: Kind;
  values: readonly number[];
}

export interface ItemColumn {
  column: string;
  /** Texts with one number are of one item. */
  numbers: number[];
  likeness: number;
  /** Whether its commonest value was cut into several items, or forms of a word were joined. */
  isCut: boolean;
  holdsNumbers: boolean;
}

/** Six items fall into two classes in too few ways for a test at the 5% level, and seven in few more. */
export const FEWEST_ITEMS = 8;
/** A label belongs to a column's values exactly, but for slips, or in part, as a reading time does to its word. */
export const LIKENESS = { exact: 1 - 1e-9, close: 0.8, loose: 0.1 };

export function distinct(values: readonly unknown[]): number {
  return new Set(values).size;
}

export function membersOf(keys: readonly unknown[]): number[][] {
  return [...positionsByKey(keys).values()];
}

/** An item's value is its texts' mean, or their commonest class. */
export function typicalValues({ kind, values }: Values, members: readonly number[][]): number[] {
  return members
    .map((rows) => rows.map((row) => values[row]))
    .map((own) => (kind === 'numbers' && distinct(own) > 1 ? mean(own) : (commonest(own) as number)));
}

/** The sum of squares about the mean, of numbers or of one-hot classes. */
function scatterOf(kind: Kind, values: readonly number[]): number {
  if (kind === 'numbers') return values.length * deviation(values) ** 2;
  return values.length - sum(membersOf(values).map(({ length }) => length ** 2)) / values.length;
}

/** The intraclass correlation: 1 if the value never changes within an item, and about 0 if it changes freely. */
export function intraclass({ kind, values }: Values, numbers: readonly number[]): number {
  const items = membersOf(numbers).map((rows) => rows.map((row) => values[row]));
  const within = sum(items.map((own) => scatterOf(kind, own))) / (values.length - items.length);
  return 1 - (within * (values.length - 1)) / scatterOf(kind, values) || 0;
}

/** Whether an unrelated column would be this alike in under about 1% of tables. A few dates repeat with any label by luck. */
export function isBeyondChance({ kind, values }: Values, numbers: readonly number[], likeness: number): boolean {
  const repeats = values.length - distinct(numbers);
  const agreeing = 1 - scatterOf('classes', values) / values.length;
  if (likeness >= LIKENESS.exact) return agreeing ** repeats < 0.01;
  // This is the deviation of a shuffled table's likeness, which a rare class widens.
  const widening = kind === 'numbers' ? 2 : Math.max(2, agreeing / (1 - agreeing));
  return likeness > 3 * Math.sqrt((widening * (distinct(numbers) - 1)) / (repeats * (values.length + 1)));
}

/**
 * One value may stand for no item in particular, as "human" does beside ten generators, or 0 among counts. It then has far
 * more texts than the others, and is cut into items of their size.
 */
function withCommonestCut(
  numbers: number[],
  isNoItem: (rows: number[]) => boolean,
): Pick<ItemColumn, 'numbers' | 'isCut'> {
  const [largest, ...others] = membersOf(numbers).sort((a, b) => b.length - a.length);
  const size = Math.ceil(median(others.map(({ length }) => length)));
  if (others.length < FEWEST_ITEMS / 2 || largest.length <= 3 * size || !isNoItem(largest))
    return { numbers, isCut: false };
  const cut = [...numbers];
  for (const [block, rows] of [...inBatches(largest, size)].entries()) for (const row of rows) cut[row] = -1 - block;
  return { numbers: cut, isCut: true };
}

function keysOf(cells: readonly string[]): string[] {
  const isMissing = missingAmong(cells);
  return cells.map((cell) => (isMissing(cell) ? '' : plainLabel(cell)));
}

/** A longer word with the same label is taken for a form of the shorter, as "cats" is of "cat" and "cities" of "city". */
function stemsOf(label: Values, keys: readonly string[]): string[] {
  const members = positionsByKey(keys);
  const typical = typicalValues(label, [...members.values()]);
  const labelOf = new Map([...members.keys()].map((key, place) => [key, typical[place]]));
  const stemOf = (key: string): string => {
    const starts = /^\p{L}+$/u.test(key) ? [1, 2, 3].map((ending) => key.slice(0, -ending)) : [];
    const stem = starts
      .flatMap((start) => [start, `${start}y`, `${start}e`])
      .find((own) => own.length >= 3 && own.length < key.length && labelOf.get(own) === labelOf.get(key));
    return stem ? stemOf(stem) : key;
  };
  return keys.map(stemOf);
}

/** A text with an empty cell stands alone, unless the empty cells mark one kind of text beside others that repeat. */
function itemColumnOf(label: Values, column: string, keys: readonly string[]): ItemColumn {
  const { values } = label;
  const filled = keys.filter(Boolean);
  const areOne = 2 * distinct(filled) <= filled.length && distinct(values.filter((_, row) => !keys[row])) === 1;
  const isWholeClass = (rows: number[]): boolean =>
    distinct(rows.map((row) => values[row])) === 1 &&
    values.filter((value) => value === values[rows[0]]).length === rows.length;
  const stems = stemsOf(label, keys);
  const items = withCommonestCut(
    joinedNumbers(stems.map((key, row) => key || (areOne ? key : row))),
    (rows) => label.kind === 'classes' && isWholeClass(rows),
  );
  const holdsNumbers = filled.every((key) => !Number.isNaN(numberIn(key)));
  const isCut = items.isCut || distinct(stems) < distinct(keys);
  return { column, ...items, isCut, holdsNumbers, likeness: intraclass(label, items.numbers) };
}

/** Texts of one number may be of one item, though no column says so. */
export function ownValues({ values }: Values, column: string): ItemColumn {
  const items = withCommonestCut(joinedNumbers(values), ({ length }) => length > values.length / 5);
  return { column, ...items, holdsNumbers: true, likeness: 1 };
}

/** Such a column has no more values than there are classes. */
function onlyRenames({ kind, values }: Values, keys: readonly string[]): boolean {
  return distinct(keys.filter(Boolean)) <= (kind === 'classes' ? distinct(values.filter((_, row) => keys[row])) : 1);
}

/** The label rises or falls with a measure, such as a count of words, so its thirds say most of what its values do. */
function isMeasure(label: Values, { holdsNumbers, likeness }: ItemColumn, keys: readonly string[]): boolean {
  if (!holdsNumbers) return false;
  const amounts = keys.map(numberIn);
  const sorted = amounts.filter(Number.isFinite).sort((a, b) => a - b);
  const edges = [1, 2].map((third) => sorted[Math.floor((third * sorted.length) / 3)]);
  const thirds = amounts.map((amount) => edges.filter((edge) => amount >= edge).length);
  return intraclass(label, thirds) >= 0.6 * likeness;
}

/** Gives the columns that the label belongs to, the likest first. */
export function itemColumnsOf(label: Values, columns: Columns): ItemColumn[] {
  const found = [...columns].flatMap(([column, cells]) => {
    const keys = keysOf(cells);
    if (onlyRenames(label, keys)) return [];
    const own = itemColumnOf(label, column, keys);
    const { numbers, likeness } = own;
    if (likeness < LIKENESS.loose || !isBeyondChance(label, numbers, likeness)) return [];
    const isSure = likeness >= (label.kind === 'classes' ? LIKENESS.close : LIKENESS.exact);
    return isSure || !isMeasure(label, own, keys) ? [own] : [];
  });
  return found.sort((a, b) => b.likeness - a.likeness);
}

export function itemColumnIn(columns: Columns, asked: string): [name: string, cells: readonly string[]] {
  if (columns.size === 0)
    throw new UserError(`The input has no other column, so none is ${quoted(asked)}. Leave out --item-column.`);
  return [...columns][namedColumn({ source: 'The input', columns: [...columns.keys()] }, asked, '--item-column')];
}

export function namedItemColumn(label: Values, columns: Columns, asked: string): ItemColumn {
  const [column, cells] = itemColumnIn(columns, asked);
  return itemColumnOf(label, column, keysOf(cells));
}

export function joinedItems({ values }: Values, found: readonly ItemColumn[]): number[] {
  return joinedNumbers(range(values.length), ...found.map(({ numbers }) => numbers));
}
