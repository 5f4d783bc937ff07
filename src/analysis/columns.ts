/** A run's columns as variables: which hold classes, which hold numbers, and which hold nothing to compare. */

import { positionsByKey, range } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { addMultiple, columnMeans, type Matrix, matrixFromRows, rowOf, selectRows } from '../core/matrix.js';
import { counted, quoted, quotedList } from '../core/words.js';
import { isMissingNumber, type Kind, kindOf, missingAmong, numberIn, plainLabel } from '../data/labels.js';
import type { Columns } from '../data/other-columns.js';
import { linkedSets } from '../data/split.js';
import { namedColumn, plainName } from '../data/table.js';
import { FEWEST_TESTED } from './limits.js';

export interface Variable {
  name: string;
  kind: Kind;
  /** The rows that have a value. Each one's value is its number, or that of its class. */
  rows: number[];
  values: number[];
  /** This cell keeps a column of mostly numbers, in whatever format, from being numeric. */
  stray?: string;
  /** The other cells would be taken as numbers, and nobody asked for classes. */
  isInDoubt?: boolean;
}

/** This matches a number as a spreadsheet shows it: with marks between its digits, a currency or a unit. */
const FORMATTED = /^[-+(]?\p{Sc}?\s?-?\d+([,.'’ ]\d+)*\s?(\p{Sc}|[%°]?\p{L}{0,3})\)?$/u;

export function variableOf(name: string, cells: readonly string[], asked?: Kind): Variable {
  const kind = asked ?? kindOf(cells);
  const isMissing = kind === 'numbers' ? isMissingNumber : missingAmong(cells);
  const rows = range(cells.length).filter((row) => !isMissing(cells[row]));
  const keys = rows.map((row) => plainLabel(cells[row]));
  const classes = new Map([...new Set(keys)].map((key, number) => [key, number]));
  const values =
    kind === 'numbers' ? rows.map((row) => numberIn(cells[row])) : keys.map((key) => classes.get(key) as number);
  const words = keys.filter((key) => !isMissingNumber(key) && Number.isNaN(numberIn(key)));
  const unlike = words.filter((word) => !FORMATTED.test(word));
  const stray = 2 * unlike.length < rows.length ? (unlike[0] ?? words[0]) : undefined;
  const isInDoubt = !asked && !!stray && kindOf(keys.filter((key) => !Number.isNaN(numberIn(key)))) === 'numbers';
  return { name, kind, rows, values, stray: stray && cells[rows[keys.indexOf(stray)]], isInDoubt };
}

/** Says why a variable could show nothing, in words that follow its name. */
export function faultOf({ kind, values, stray, isInDoubt }: Variable): string | undefined {
  const { size } = new Set(values);
  if (size < 2) return size === 0 ? 'is empty' : 'has one value';
  if (values.length < FEWEST_TESTED) return `has a value for only ${counted(values.length, 'text')}`;
  if (kind === 'numbers') return undefined;
  if (2 * size <= values.length)
    return isInDoubt
      ? `has ${quoted(stray as string)} among its numbers (if they are classes, analyze it with --label-kind classes)`
      : undefined;
  if (!stray) return 'has a value of its own for most texts';
  return FORMATTED.test(stray)
    ? `has numbers such as ${quoted(stray)}, which are read only without thousands marks, currencies or units`
    : `has ${quoted(stray)} among its numbers`;
}

/** Gives the column that the user named with `flag`, under the name that the run has for it. */
export function columnNamed(columns: Columns, asked: string, flag: string): [name: string, cells: readonly string[]] {
  const names = [...columns.keys()];
  if (names.some((name) => plainName(name) === plainName(asked)))
    return [...columns][namedColumn({ source: 'The run', columns: names }, asked, flag)];
  throw new UserError(
    `There is no column ${quoted(asked)} beside the texts and ids. ${names.length > 0 ? `Give ${flag} one of ${quotedList(names)}, or start` : 'Start'} again from a table that has one.`,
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
    throw new UserError(`--within ${quoted(name)} ${fault}. Choose a column whose values repeat, such as a template.`);
  return strata;
}

/** Counts the sets into which the strata link a column's values. Taking out their means erases all differences between those sets. */
export function linkedValues(members: readonly (readonly number[])[], strata: readonly number[]): number {
  return linkedSets(
    members.map((rows) => ({ keys: rows.map((row) => String(strata[row] < 0 ? -1 - row : strata[row])) })),
  ).length;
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

export function valuesWithin(values: readonly number[], strata: readonly number[] | undefined): number[] {
  return [...(strata ? withinStrata(matrixFromRows(values.map((value) => [value])), strata).data : values)];
}
