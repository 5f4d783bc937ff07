/** Sentence pairs: finding their two columns, and showing them as one text. */
import { UserError } from '../core/errors.js';
import { forShell, quoted } from '../core/words.js';
import { NO_COLUMN, namedColumn, plainName, type Table, USUAL_COLUMNS } from './table.js';

export interface TextOrPair {
  text: string;
  /** The second text, if this is a pair. */
  textPair?: string;
}

/** The second is the field of `TextOrPair`, so that the library takes back the texts that it gives. */
export const PAIR_NAMES = ['text_pair', 'textpair'];

/** The columns of well-known data sets, in the order in which their models read them. */
export const USUAL_PAIRS = [
  ['sentence1', 'sentence2'],
  ['sentence_1', 'sentence_2'],
  ['sentence_a', 'sentence_b'],
  ['premise', 'hypothesis'],
  ['question1', 'question2'],
  ['question', 'sentence'],
  ['question', 'passage'],
  ['query', 'passage'],
  ['text1', 'text2'],
  ['text_1', 'text_2'],
  ['text_a', 'text_b'],
];

/** Beside any text column, one of these is likely the other half of a pair. */
const LIKELY_HALVES = USUAL_PAIRS.flat().filter((name) => name !== 'sentence' && name !== 'passage');

/** Finds the two columns of a well-known layout, unless one has another role or a third may be the text. */
export function usualPair(table: Table, others: (string | undefined)[]): [number, number] | undefined {
  const taken = others.map((name) => plainName(name ?? ''));
  const names = table.columns.map(plainName).filter((name) => !taken.includes(name));
  const [found, ...more] = USUAL_PAIRS.filter((pair) => pair.every((name) => names.includes(name)));
  if (!found || more.length > 0 || names.some((name) => USUAL_COLUMNS.text.includes(name) && !found.includes(name)))
    return undefined;
  return found.map((name) => namedColumn(table, name, '--pair-column')) as [number, number];
}

/** `others` are the columns that the user has given another role. */
export function findPairColumn(
  table: Table,
  textColumn: number,
  choice: string | undefined,
  others: (string | undefined)[],
): number | undefined {
  if (choice === NO_COLUMN) return undefined;
  const names = table.columns.map(plainName);
  const taken = [names[textColumn], ...others.map((name) => plainName(name ?? ''))];
  const named = choice ?? PAIR_NAMES.find((name) => names.includes(name) && !taken.includes(name));
  if (named !== undefined) {
    const column = namedColumn(table, named, '--pair-column');
    if (column !== textColumn) return column;
    throw new UserError(
      `${quoted(named)} is the text column of ${table.source}. Name the first text of each pair with --text-column.`,
    );
  }
  const partners = USUAL_PAIRS.filter((pair) => pair.includes(names[textColumn])).flat();
  const half = table.columns.find(
    (_, column) => [...LIKELY_HALVES, ...partners].includes(names[column]) && !taken.includes(names[column]),
  );
  if (half === undefined) return undefined;
  throw new UserError(
    `${table.source} has the column ${quoted(half)} beside ${quoted(table.columns[textColumn])}, so its rows may be pairs. Give --pair-column ${forShell(half)} to read them so, or --pair-column ${NO_COLUMN}.`,
  );
}

/** A blank line parts a pair wherever it is shown or measured as one text. Offsets into it count that line too. */
const PAIR_BREAK = '\n\n';

/** As in Python, an empty second text makes no pair. */
export function textOrPair(text: string, second: string | null | undefined): TextOrPair {
  return { text: text.toWellFormed(), ...(second?.trim() && { textPair: second.toWellFormed() }) };
}

export function wholeText({ text, textPair }: TextOrPair): string {
  return textPair === undefined ? text : text + PAIR_BREAK + textPair;
}

/** Gives the text, and a pair's second one, each with its offset in the whole. */
export function halvesOf({ text, textPair }: TextOrPair): { text: string; offset: number }[] {
  const second = textPair === undefined ? [] : [{ text: textPair, offset: text.length + PAIR_BREAK.length }];
  return [{ text, offset: 0 }, ...second];
}
