/** A run's columns as variables: which hold classes, which hold numbers, and which hold nothing to compare. */
import { maximum, positionsByKey, range } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { addMultiple, columnMeans, type Matrix, rowOf, selectRows } from '../core/matrix.js';
import { quoted, quotedList } from '../core/words.js';
import { isMissingLabel, plainLabel } from '../data/labels.js';
import type { Columns } from '../data/other-columns.js';
import { namedColumn, plainName } from '../data/table.js';

export type Kind = 'classes' | 'numbers';

export interface Variable {
  name: string;
  kind: Kind;
  /** The rows that have a value. Each one's value is its number, or that of its class. */
  rows: number[];
  values: number[];
}

/** With more distinct values than this, numbers are an amount and no longer a few levels. */
const MOST_LEVELS = 12;
const FEWEST_AMOUNTS = 5;

export function numberIn(cell: string): number {
  const value = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(cell) ? Number(cell) : Number.NaN;
  return Number.isFinite(value) ? value : Number.NaN;
}

/** Numbers are classes if they are a few levels that repeat, or if they count classes from 0 or 1. */
export function kindOf(cells: readonly string[]): Kind {
  const numbers = cells.filter((cell) => !isMissingLabel(cell)).map(numberIn);
  const distinct = [...new Set(numbers)];
  if (numbers.some(Number.isNaN) || distinct.length < FEWEST_AMOUNTS) return 'classes';
  const repeats = numbers.length / distinct.length;
  // A sample may lack some of the classes, and -1 often marks a text without one.
  const areCounted =
    distinct.every((value) => Number.isInteger(value) && value >= -1) &&
    distinct.some((value) => value <= 1) &&
    maximum(distinct) <= 1.25 * distinct.length;
  return (areCounted && repeats >= 2) || (distinct.length <= MOST_LEVELS && repeats >= 5) ? 'classes' : 'numbers';
}

export function variableOf(name: string, cells: readonly string[], kind = kindOf(cells)): Variable {
  const rows = range(cells.length).filter((row) => !isMissingLabel(cells[row]));
  const keys = rows.map((row) => plainLabel(cells[row]));
  const classes = new Map([...new Set(keys)].map((key, number) => [key, number]));
  const values =
    kind === 'numbers' ? rows.map((row) => numberIn(cells[row])) : keys.map((key) => classes.get(key) as number);
  return { name, kind, rows, values };
}

/** Says why a variable could show nothing, in words that follow its name. */
export function faultOf({ kind, values }: Variable): string | undefined {
  const { size } = new Set(values);
  if (size < 2) return size === 0 ? 'is empty' : 'has one value';
  return kind === 'classes' && 2 * size > values.length ? 'has a value of its own for most texts' : undefined;
}

/** Gives the column that the user named with `flag`, under the name that the run has for it. */
export function columnNamed(columns: Columns, asked: string, flag: string): [name: string, cells: readonly string[]] {
  const names = [...columns.keys()];
  if (names.some((name) => plainName(name) === plainName(asked)))
    return [...columns][namedColumn({ source: 'The run', columns: names }, asked, flag)];
  throw new UserError(
    `The run has no column ${quoted(asked)}. ${names.length > 0 ? `Give ${flag} one of ${quotedList(names)}, or extract` : 'Extract'} it again with --force, from a file that has one.`,
  );
}

/** Numbers the values of `--within`. A text that shares its value with no other gets -1, since nothing of it would be left. */
export function strataOf(columns: Columns, within: string): number[] {
  const [name, cells] = columnNamed(columns, within, '--within');
  const variable = variableOf(name, cells, 'classes');
  const strata = cells.map(() => -1);
  for (const [value, places] of positionsByKey(variable.values))
    for (const place of places.length > 1 ? places : []) strata[variable.rows[place]] = value;
  const fault = faultOf(variable);
  if (fault)
    throw new UserError(
      `--within ${quoted(name)} ${fault} among the analysed texts. Choose a column whose values repeat, such as a template.`,
    );
  return strata;
}

/** Takes out each stratum's mean. The mean of all is put back, since directions from the origin need it. */
export function withinStrata(states: Matrix, strata: readonly number[]): Matrix {
  const [centre, result] = [columnMeans(states), { ...states, data: states.data.slice() }];
  for (const rows of positionsByKey(strata).values()) {
    const shift = columnMeans(selectRows(states, rows));
    addMultiple(shift, -1, centre);
    for (const row of rows) addMultiple(rowOf(result, row), -1, shift);
  }
  return result;
}
