/** Reads a cyclic column: numbers with a period, or English names of months or weekdays. */
import { median, positionsByKey, range } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { quoted, quotedList } from '../../core/words.js';
import { isMissingNumber, numberIn } from '../../data/labels.js';
import { numbersDesign } from '../numbers/number-line.js';

export interface CycleDesign {
  column: string;
  period: number;
  /** The values' names in the cycle's order, and the rows of each. */
  values: string[];
  members: number[][];
}

/** Five values have only 12 cyclic orders, so none could be significant. */
export const FEWEST_VALUES = 6;
/** More values than this are put into equal arcs. */
const MOST_VALUES = 60;
const ARCS = 12;

function calendarNames(count: number, format: Intl.DateTimeFormatOptions, dateOf: (place: number) => number): string[] {
  const { format: nameOf } = new Intl.DateTimeFormat('en-US', { ...format, timeZone: 'UTC' });
  return range(count).map((place) => nameOf(dateOf(place)));
}

/** Takes "Sept." and "tues" as well as whole names. */
function placeAmong(names: readonly string[], cell: string): number {
  const start = cell.toLowerCase().replace(/\.$/, '');
  return start.length < 3 ? -1 : names.findIndex((name) => name.toLowerCase().startsWith(start));
}

interface Reading {
  period: number;
  placeOf(cell: string): number;
  nameOf(place: number, cell: string): string;
}

function namedCycle(column: string, cells: readonly string[], period: number | undefined): Reading {
  const calendars = [
    calendarNames(12, { month: 'long' }, (month) => Date.UTC(2001, month)),
    calendarNames(7, { weekday: 'long' }, (day) => Date.UTC(2001, 0, 1 + day)),
  ];
  const names = calendars.find((own) => cells.some((cell) => placeAmong(own, cell) >= 0));
  const stranger = cells.find((cell) => (names ? placeAmong(names, cell) < 0 : Number.isNaN(numberIn(cell))));
  if (!names || stranger)
    throw new UserError(
      `--cycle-column ${quoted(column)} has the value ${quoted(stranger as string)}. Use English names of months or weekdays, or a column of numbers, such as hours or degrees.`,
    );
  if (period !== undefined && period !== names.length)
    throw new UserError(`The names in ${quoted(column)} have the period ${names.length}. Leave out --period.`);
  return { period: names.length, placeOf: (cell) => placeAmong(names, cell), nameOf: (place) => names[place] };
}

function numberedCycle(column: string, numbers: readonly number[], asked: number | undefined): Reading {
  const distinct = [...new Set(numbers)].sort((a, b) => a - b);
  const isConsecutive = distinct.every((value, place) => Number.isInteger(value) && value === distinct[0] + place);
  if (asked === undefined && (!isConsecutive || distinct.length === numbers.length))
    throw new UserError(
      `The numbers in ${quoted(column)} ${isConsecutive ? 'are all different' : 'are not consecutive whole ones'}, so their period is unknown. Give it with --period, or choose another --cycle-column.`,
    );
  const period = asked ?? distinct.length;
  // Rounding keeps 0.1 and 1.1 at one place of a period of 1.
  const turnOf = (value: number): number => Number(((value - distinct[0]) / period).toFixed(9)) % 1;
  const keyOf = (value: number): number => Number(turnOf(value).toFixed(9));
  if (new Set(distinct.map(keyOf)).size <= MOST_VALUES)
    return { period, placeOf: (cell) => keyOf(numberIn(cell)), nameOf: (_, cell) => cell };
  const edge = (arc: number): number => Number(((arc * period) / ARCS).toPrecision(3));
  return {
    period,
    placeOf: (cell) => Math.floor((ARCS * (((numberIn(cell) % period) + period) % period)) / period) % ARCS,
    nameOf: (arc) => `${edge(arc)} to ${edge(arc + 1)}`,
  };
}

/** A column with one value more than these more likely has an odd value than an odd period. */
const USUAL_PERIODS = [12, 24, 60, 360];
const MARKS_UNKNOWN = /^(-1|-9+|99+)$/;

/**
 * Refuses numbers that would put a false place on the cycle: one that stands for "unknown", or one place under two
 * numbers, such as 0 and 24. It is for a whole column that is about to be analysed.
 */
export function requireClearCycle(column: string, cells: readonly string[], asked?: number): void {
  const numbers = cells.filter((cell) => !isMissingNumber(cell)).map(numberIn);
  if (numbers.some(Number.isNaN)) return;
  const counts = [...positionsByKey(numbers)].sort((a, b) => a[0] - b[0]).map(([value, rows]) => [value, rows.length]);
  if (counts.length < FEWEST_VALUES) return;
  const [[first, atFirst], [last, atLast]] = [counts[0], counts[counts.length - 1]];
  const has = `--cycle-column ${quoted(column)} has`;
  const inside = counts.filter(([value]) => value >= 0 && value <= (asked ?? Infinity));
  const [odd] = counts.find((count) => !inside.includes(count)) ?? [];
  if (inside.length === counts.length - 1 && MARKS_UNKNOWN.test(String(odd)) && last - first >= (asked ?? 0))
    throw new UserError(
      `${has} ${odd} beside ${inside[0][0]} to ${inside[inside.length - 1][0]}. If ${odd} means unknown, empty those cells. If it is a place of its own on the cycle, give a --period above ${last - first}.`,
    );
  if (asked !== undefined || last - first !== counts.length - 1 || USUAL_PERIODS.includes(counts.length)) return;
  // One place under two numbers has its texts split between them.
  const areEndsOne = atFirst + atLast <= median(counts.slice(1, -1).map(([, count]) => count));
  if (areEndsOne || USUAL_PERIODS.includes(last - first))
    throw new UserError(
      `${has} both ${first} and ${last}. Give --period ${last - first} if they are one place, or --period ${counts.length} if they are two. If one means unknown, empty its cells.`,
    );
}

/** A text with no value is in no centroid. Numbers that run through many periods may have few remainders. */
export function cycleDesign(column: string, all: readonly string[], asked?: number): CycleDesign {
  const fewest = asked && numbersDesign(column, all, asked)?.cyclePeriod ? 2 : FEWEST_VALUES;
  const rows = range(all.length).filter((row) => !isMissingNumber(all[row]));
  const cells = rows.map((row) => all[row]);
  const requireEnough = (values: string[]): void => {
    if (values.length >= fewest) return;
    throw new UserError(
      `--cycle-column ${quoted(column)} has ${values.length > 0 ? `only ${quotedList(values)}` : 'no values'} among the analysed texts, and a ring takes ${fewest} values. Choose another column, or compare these with --label-column.`,
    );
  };
  requireEnough([...new Set(cells)]);
  const numbers = cells.map(numberIn);
  const { period, placeOf, nameOf } = numbers.some(Number.isNaN)
    ? namedCycle(column, cells, asked)
    : numberedCycle(column, numbers, asked);
  const places = [...positionsByKey(cells.map(placeOf))].sort((a, b) => a[0] - b[0]);
  const values = places.map(([place, [first]]) => nameOf(place, cells[first]));
  requireEnough(values);
  return { column, period, values, members: places.map(([, own]) => own.map((position) => rows[position])) };
}
