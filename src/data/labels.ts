/** Unifies the spellings of labels, tells numbers from classes, and handles texts that lack a label. */

import { maximum, positionsByKey } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { note, type ProgressListener } from '../core/progress.js';
import { counted, quoted, quotedList } from '../core/words.js';
import type { Table } from './table.js';
import { NUMBER } from './table.js';

/** Labels that differ only in case, in spacing or as 1 does from 1.0 are one label. */
export function plainLabel(label: string): string {
  return label
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/^(-?\d+)\.0+$/, '$1');
}

/** What pandas, R and Excel write for a missing value would otherwise become a class. */
function isMissingLabel(label: string): boolean {
  return /^(|nan|NaN|NA|#?N\/A|<NA>)$/.test(label);
}

/** Gives each label once, in capitals if it is ever spelt so. */
function labelsBesideNa(cells: readonly string[]): string[] {
  const spellings = cells.includes('NA') ? [...new Set(cells)].filter((cell) => !isMissingLabel(cell)) : [];
  return [
    ...new Map(
      spellings
        .sort()
        .reverse()
        .map((cell) => [plainLabel(cell), cell.normalize('NFKC')]),
    ).values(),
  ];
}

/** Tells whether most labels beside `NA` are codes, so that it may be one too, as for North America or Namibia. */
export function isNaAmongCodes(cells: readonly string[]): boolean {
  const others = labelsBesideNa(cells);
  return 2 * others.filter((label) => /^[A-Z]{2,5}$/.test(label)).length > others.length;
}

/** Gives the test of a missing label for this column. */
export function missingAmong(cells: readonly string[]): (cell: string) => boolean {
  return isNaAmongCodes(cells) ? (cell) => cell !== 'NA' && isMissingLabel(cell) : isMissingLabel;
}

export type NaMeaning = 'class' | 'missing';

/** With `--na missing`, this empties the cells that would be a class. */
export function withNaAs(meaning: NaMeaning | undefined, cells: readonly string[]): string[] {
  return meaning === 'missing' && isNaAmongCodes(cells) ? cells.map((cell) => (cell === 'NA' ? '' : cell)) : [...cells];
}

/** Beside EU and AS, `NA` is one more code. Beside EMEA and APAC it is too, but beside POS and NEG it is not. */
export function requireClearNa(source: string, column: string, labels: readonly string[]): void {
  const others = labelsBesideNa(labels);
  if (!isNaAmongCodes(labels) || others.every((label) => label.length === 2)) return;
  throw new UserError(
    `${source}: the column ${quoted(column)} has "NA" beside ${quotedList(others, 4)}. Give --na class if it is one of them, or --na missing if it marks no label.`,
  );
}

export function unifySpellings(labels: string[], listener: ProgressListener): string[] {
  const unified = [...labels];
  const keys = labels.map(plainLabel);
  for (const rows of positionsByKey(keys).values()) {
    const spellings = [...positionsByKey(rows.map((row) => labels[row]))].sort((a, b) => b[1].length - a[1].length);
    if (spellings.length === 1) continue;
    note(listener, `The labels ${quotedList(spellings.map(([spelling]) => spelling))} are taken as one.`);
    for (const row of rows) unified[row] = spellings[0][0];
  }
  return unified;
}

/**
 * Keeps the rows that have a label. Where the file names its classes, a missing label is meant, and its text is left
 * out. Elsewhere it may be a slip, and is refused.
 */
export function labelledRows(
  table: Table,
  rows: number[],
  labels: string[] | undefined,
  namesClasses: boolean,
  listener: ProgressListener,
): number[] {
  const { source } = table;
  if (!labels)
    throw new UserError(
      `${source} has no usual label column. Give --label-column one of ${quotedList(table.columns)}.`,
    );
  if (namesClasses) {
    const labelled = rows.filter((row) => labels[row] !== '');
    if (labelled.length === 0)
      throw new UserError(`${source} marks every text as having no label. Give another split.`);
    if (labelled.length < rows.length)
      note(
        listener,
        `Left out ${counted(rows.length - labelled.length, 'text')} that ${source} marks as having no label.`,
      );
    return labelled;
  }
  const isMissing = missingAmong(labels);
  const missing = rows.filter((row) => isMissing(labels[row]));
  if (missing.length > 0) {
    const cell = labels[missing[0]] && `, only ${quoted(labels[missing[0]])}`;
    const others = missing.length > 1 ? ` The same goes for ${counted(missing.length - 1, 'more text')}.` : '';
    throw new UserError(
      `${source}, ${table.rows[missing[0]].place}, has no label${cell}. Fill it in, or delete it.${others}`,
    );
  }
  return rows;
}

export type Kind = 'classes' | 'numbers';

/** With more distinct values than this, numbers are an amount and no longer a few levels. */
const MOST_LEVELS = 12;
const FEWEST_AMOUNTS = 5;

/** A percentage is its share, as in a spreadsheet. */
export function numberIn(cell: string): number {
  const usual = cell.replace(/[！-～]+/g, (wide) => wide.normalize('NFKC')).replace(/^−/, '-');
  const [, plain = usual, percent] = /^(.*?)\s?(%)$/.exec(usual) ?? [];
  const value = NUMBER.test(plain) ? Number(plain) : Number.NaN;
  if (!Number.isFinite(value)) return Number.NaN;
  return percent ? Number((value / 100).toPrecision(15)) : value;
}

/** Among numbers, more spellings than among labels mean that a value is missing. */
export function isMissingNumber(cell: string): boolean {
  return isMissingLabel(cell) || /^(n\/?a|nan|null|none|missing|[-–?.])$/i.test(cell);
}

/** Numbers are classes if they are a few levels that repeat, or if they count classes from 0 or 1. */
export function kindOf(cells: readonly string[]): Kind {
  const numbers = cells.filter((cell) => !isMissingNumber(cell)).map(numberIn);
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
