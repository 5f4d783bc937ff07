/** Reads texts with their ids, labels and groups. */

import { range, sum } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { collectGarbage } from '../core/machine.js';
import { refuseIdle } from '../core/options.js';
import { ignoreProgress, note, type ProgressListener } from '../core/progress.js';
import { counted, quoted, quotedList } from '../core/words.js';
import { columnValues, findColumn, nameValues, type Role, refuseClassLikeGroups, uniqueIds } from './column-values.js';
import {
  isNaAmongCodes,
  labelledRows,
  missingAmong,
  type NaMeaning,
  requireClearNa,
  unifySpellings,
  withNaAs,
} from './labels.js';
import { type Columns, columnsAt, otherColumns } from './other-columns.js';
import { findPairColumn, type TextOrPair, textOrPair, usualPair } from './pairs.js';
import { type ChosenSpan, spanIn } from './spans.js';
import {
  cellText,
  headerlessAdvice,
  isBlank,
  NO_COLUMN,
  namedColumn,
  plainName,
  type Table,
  USUAL_COLUMNS,
} from './table.js';
import type { FileChoices, TableHints } from './tables/hints.js';
import { readTable, type TextSource } from './tables/source.js';
import { parseClassColumns, wideToLong } from './tables/wide.js';

export { MAX_TEXT_LENGTH } from './column-values.js';
export { plainLabel } from './labels.js';

export interface LabelledText extends TextOrPair, Partial<ChosenSpan> {
  id: string;
  /** The label is empty if the text has none. */
  label: string;
  /** Texts of one group are sampled together. Empty if the text stands alone. */
  group: string;
  /** Texts of one item stay on one side of a split, as those of a group do. */
  item?: string;
}

export type { TextSource };

export interface ColumnChoices extends FileChoices {
  textColumn?: string;
  pairColumn?: string;
  labelColumn?: string;
  idColumn?: string;
  groupColumn?: string;
  na?: NaMeaning;
  /** These name a column of texts for each class. An entry is a column's name, or `LABEL=COLUMN`. */
  classColumns?: readonly string[];
}

export interface ReadingRules extends ColumnChoices {
  spanColumn?: string;
  needsLabels?: boolean;
  /** A table that describes states may have only their labels. */
  textIsOptional?: boolean;
  /** A command that takes each text on its own lets standard input or a .txt file hold one text to a line. */
  allowsPlainLines?: boolean;
  /** Whether a sample or a split keeps groups whole. By default, unless plain lines are allowed. */
  usesGroups?: boolean;
  /** Empty texts are kept where the result has a row for each row of the input. */
  keepsEmptyTexts?: boolean;
  isOneOfSeveral?: boolean;
  /** A command that only looks at the other columns reads them `quietly`. */
  keepsOthers?: boolean | 'quietly';
}

function tableHints(rules: ReadingRules): TableHints {
  const { textColumn, pairColumn, spanColumn, labelColumn, idColumn, groupColumn, classColumns, header } = rules;
  const isColumn = (choice: string | undefined): choice is string => choice !== undefined && choice !== NO_COLUMN;
  const named = classColumns
    ? parseClassColumns(classColumns).map(({ column }) => column)
    : [textColumn].filter(isColumn);
  const labelNames = rules.textIsOptional ? (isColumn(labelColumn) ? [labelColumn] : USUAL_COLUMNS.label) : [];
  const isTable =
    header === true || named.length > 0 || [pairColumn, spanColumn, labelColumn, idColumn, groupColumn].some(isColumn);
  return {
    ...rules,
    textNames: [...(named.length > 0 ? named : USUAL_COLUMNS.text), ...labelNames].map(plainName),
    isTextNamed: named.length > 0,
    allowsPlainLines: !isTable && Boolean(rules.allowsPlainLines || header === false),
  };
}

/** Reads the `sentences` column, in which texts come already split. */
function sentenceLists(table: Table): string[][] | undefined {
  const column = table.columns.map(plainName).indexOf('sentences');
  if (!table.rows.some(({ cells }) => Array.isArray(cells[column]))) return undefined;
  return table.rows.map(({ place, cells: { [column]: cell } }) => {
    if (Array.isArray(cell) && cell.every((sentence) => typeof sentence === 'string'))
      return cell.map((sentence) => sentence.toWellFormed());
    throw new UserError(
      `${table.source}, ${place}: "sentences" is not a list of strings, as it is elsewhere. Make it one.`,
    );
  });
}

/** Where there is no text column, the sentences joined up become one. */
function withJoinedText(table: Table, sentences: string[][] | undefined): Table {
  if (!sentences || table.columns.some((name) => USUAL_COLUMNS.text.includes(plainName(name)))) return table;
  const rows = table.rows.map(({ place, cells }, row) => ({ place, cells: [sentences[row].join(' '), ...cells] }));
  return { ...table, columns: ['text', ...table.columns], rows };
}

function findGroupColumn(table: Table, rules: ReadingRules, labelColumn?: number): number | undefined {
  const { groupColumn, usesGroups = !rules.allowsPlainLines } = rules;
  const column = findColumn(table, 'group', groupColumn);
  if (column === undefined || groupColumn !== undefined) return column;
  if (column === labelColumn) return undefined;
  if (usesGroups) refuseClassLikeGroups(table, table.columns[column], nameValues(table, column));
  return column;
}

function findTextColumn(table: Table, { textColumn, textIsOptional, header }: ReadingRules): number | undefined {
  const { source, columns } = table;
  // A table has no rows until its header is known by a name.
  if (textIsOptional && table.rows.length === 0 && columns.length > 0 && table.textColumnIfHeaderless)
    throw new UserError(
      `${source} has no usual column of texts or labels. Give --label-column or --text-column one of ${quotedList(columns)}.${headerlessAdvice(table)}`,
    );
  if (textColumn === NO_COLUMN && textIsOptional) return undefined;
  const column =
    textColumn === undefined ? findColumn(table, 'text', undefined) : namedColumn(table, textColumn, '--text-column');
  if (column !== undefined || columns.length === 0 || (textIsOptional && table.rows.length > 0)) return column;
  if (header === false && columns.length === 1) return 0;
  throw new UserError(
    `${source} has no usual text column. Give --text-column one of ${quotedList(columns)}, or --class-columns one for each class.${headerlessAdvice(table)}`,
  );
}

/** A well-known layout of pairs is read as such, unless the user names other columns. */
function findTextColumns(table: Table, rules: ReadingRules): (number | undefined)[] {
  const { textColumn, pairColumn, spanColumn, labelColumn, idColumn, groupColumn } = rules;
  const others = [spanColumn, labelColumn, idColumn, groupColumn];
  const usual = textColumn === undefined ? usualPair(table, others) : undefined;
  if (usual && pairColumn === undefined) return usual;
  const isUsual = usual && plainName(pairColumn as string) === plainName(table.columns[usual[1]]);
  const first = isUsual ? usual[0] : findTextColumn(table, rules);
  return first === undefined ? [] : [first, findPairColumn(table, first, pairColumn, others)];
}

/** Reads these rows' spans. Their column may also serve as a label or a cycle, so its cells become the spans alone. */
function readSpans(
  table: Table,
  column: number,
  rows: number[],
  textAt: (row: number) => TextOrPair,
): Map<number, ChosenSpan> {
  const cells = columnValues(table, column);
  const [spans, faults] = [new Map<number, ChosenSpan>(), [] as string[]];
  for (const row of rows) {
    const [read, own] = [spanIn(textAt(row), cells[row].trim()), table.rows[row]];
    if ('fault' in read) faults.push(`${table.source}, ${own.place}: ${read.fault}.`);
    else {
      spans.set(row, read);
      if (read.spanContext) own.cells = own.cells.with(column, read.span);
    }
  }
  if (faults.length === 0) return spans;
  throw new UserError(`${faults[0]}${faults.length > 1 ? ` Mend ${counted(faults.length - 1, 'more row')} too.` : ''}`);
}

function longTable(
  wide: Table,
  classColumns: readonly string[],
  choices: ReadingRules,
  listener: ProgressListener,
): Table {
  if (choices.textColumn ?? choices.labelColumn)
    throw new UserError('--class-columns gives both texts and labels. Leave out --text-column and --label-column.');
  refuseIdle(
    choices,
    ['pairColumn', 'spanColumn', 'na'],
    'does not go with --class-columns. Give a table with a row for each text',
  );
  const idColumn = findColumn(wide, 'id', choices.idColumn);
  const ids = idColumn === undefined ? undefined : nameValues(wide, idColumn);
  const groupColumn = findGroupColumn(wide, choices);
  const groups = groupColumn === undefined ? undefined : nameValues(wide, groupColumn);
  return wideToLong(
    wide,
    parseClassColumns(classColumns),
    uniqueIds(wide, ids, choices.idColumn !== undefined, listener),
    groups,
    listener,
  );
}

export interface TextTable {
  texts: LabelledText[];
  /** The input may give each text's sentences. */
  sentences?: string[][];
  columns: Partial<Record<Role | 'pair' | 'span', string>>;
  /** Tells a person where a text is, by its id. Only a table with spans keeps that. */
  places?: Map<string, string>;
  /** A file may name its labels. They are then listed in the order of their numbers. */
  classNames?: string[];
  /** The columns that are not the texts, ids, labels or groups, if they were asked for. */
  others?: Columns;
}

/** Reading leaves several copies of a file behind. Past this many characters, that is most of the memory. */
const LARGE_INPUT = 5e6;

export async function readTextTable(
  source: TextSource,
  rules: ReadingRules,
  listener: ProgressListener,
): Promise<TextTable> {
  const table = await textsOf(source, rules, listener);
  if (sum(table.texts.map(({ text }) => text.length)) > LARGE_INPUT) collectGarbage();
  return table;
}

/** A spreadsheet's last row may add up the others. It then lacks a cell that they all have. */
function refuseTotals({ source, rows }: Table, texts: string[]): void {
  if (rows.length < 2 || !/^(grand )?totals?:?$/i.test(texts[rows.length - 1].trim())) return;
  const filledRows = (column: number): number[] =>
    range(rows.length).filter((row) => !isBlank(cellText(rows[row].cells[column])));
  const isEmptyAtEnd = (filled: number[]): boolean =>
    filled.length === rows.length - 1 && filled.at(-1) === rows.length - 2;
  if (range(rows[0].cells.length).map(filledRows).some(isEmptyAtEnd))
    throw new UserError(
      `${source}, ${rows[rows.length - 1].place}, looks like a row of totals. Delete it, or fill in its cells.`,
    );
}

/** Returns the rows that have a text, and notes those that have none or a damaged one. */
function rowsWithText(table: Table, texts: string[], rules: ReadingRules, listener: ProgressListener): number[] {
  const { source } = table;
  const all = range(texts.length);
  const empty = rules.textIsOptional ? [] : all.filter((row) => isBlank(texts[row]));
  if (empty.length === all.length) throw new UserError(`${source} has no texts. Add some.`);
  const describe = (rows: number[], noun: string): string =>
    `${counted(rows.length, noun)} of ${source}, first at ${table.rows[rows[0]].place}`;
  const broken = all.filter((row) => texts[row].includes('\uFFFD'));
  if (broken.length > 0) note(listener, `� stands for bytes that could not be read, in ${describe(broken, 'text')}.`);
  if (empty.length === 0) return all;
  note(listener, `Skipped ${describe(empty, 'empty text')}.`);
  return rules.keepsEmptyTexts ? all : all.filter((row) => !isBlank(texts[row]));
}

function noteReading(
  { texts, columns }: TextTable,
  { textIsOptional }: ReadingRules,
  listener: ProgressListener,
): void {
  const read = textIsOptional ? texts : texts.filter(({ text }) => !isBlank(text));
  const labels = read.map(({ label }) => label);
  const unlabelled = labels.filter(missingAmong(labels)).length;
  const labelNote = unlabelled === 0 ? '' : ` ${unlabelled === read.length ? 'All' : unlabelled} without a label.`;
  const used = Object.entries(columns).map(([role, name]) => `${role} ${quoted(name)}`);
  note(listener, `Read ${counted(read.length, 'text')}. Columns: ${used.join(', ')}.${labelNote}`);
}

async function textsOf(source: TextSource, given: ReadingRules, listener: ProgressListener): Promise<TextTable> {
  const stored = await readTable(source, tableHints(given), listener);
  const { classColumns } = given;
  const sentences = classColumns ? undefined : sentenceLists(stored);
  const table = classColumns ? longTable(stored, classColumns, given, listener) : withJoinedText(stored, sentences);
  const rules: ReadingRules = classColumns
    ? { needsLabels: given.needsLabels, groupColumn: given.groupColumn === NO_COLUMN ? NO_COLUMN : 'group' }
    : given;
  const columns: TextTable['columns'] = {};
  const read = (role: keyof typeof columns, column: number | undefined): string[] | undefined => {
    if (column === undefined) return undefined;
    columns[role] = table.columns[column];
    return ['text', 'pair'].includes(role) ? columnValues(table, column) : nameValues(table, column);
  };

  const [textColumn, pairColumn] = findTextColumns(table, rules);
  const texts = read('text', textColumn) ?? table.rows.map(() => '');
  const seconds = read('pair', pairColumn);
  refuseTotals(table, texts);
  const withText = rowsWithText(table, texts, rules, listener);
  const textAt = (row: number): TextOrPair => (seconds ? textOrPair(texts[row], seconds[row]) : { text: texts[row] });
  const spanColumn = rules.spanColumn === undefined ? undefined : namedColumn(table, rules.spanColumn, '--span-column');
  if (spanColumn !== undefined) columns.span = table.columns[spanColumn];
  const spans = spanColumn === undefined ? undefined : readSpans(table, spanColumn, withText, textAt);
  const labelColumn = findColumn(table, 'label', rules.labelColumn);
  const written = read('label', labelColumn);
  if (written && !rules.na) requireClearNa(table.source, columns.label as string, written);
  const spelt = written && withNaAs(rules.na, written);
  const classNames = table.classNames?.get(columns.label ?? '');
  const rows = rules.needsLabels ? labelledRows(table, withText, spelt, classNames !== undefined, listener) : withText;
  const labels = spelt && unifySpellings(spelt, listener);
  // Rows are numbered before any is left out, so that a text has one id in every command.
  const givenIds = read('id', findColumn(table, 'id', rules.idColumn));
  const ids = uniqueIds(table, givenIds, rules.idColumn !== undefined, listener);
  // Ids that repeat may name the texts' items, so their column stays as one of the others.
  if (ids !== givenIds) delete columns.id;
  const groups = read('group', findGroupColumn(table, rules, labelColumn));
  const result: TextTable = {
    columns: classColumns ? { text: classColumns.join(', ') } : columns,
    classNames,
    sentences: sentences && rows.map((row) => sentences[row]),
    texts: rows.map((row) => ({
      id: ids[row],
      text: texts[row],
      label: labels?.[row] ?? '',
      group: groups?.[row] ?? '',
      ...(seconds && textAt(row)),
      ...spans?.get(row),
    })),
    places: spans && new Map(rows.map((row) => [ids[row], `${table.source}, ${table.rows[row].place}`])),
  };
  const taken = [columns.text, columns.pair, columns.id, columns.label, columns.group, sentences && 'sentences'];
  const others: Columns = rules.keepsOthers
    ? otherColumns(table, taken, rules.keepsOthers === 'quietly' ? ignoreProgress : listener)
    : new Map();
  if (!rules.isOneOfSeveral && ![written ?? [], ...others.values()].some((cells) => isNaAmongCodes(cells)))
    refuseIdle(
      rules,
      ['na'],
      `does not apply to ${table.source}, which has no NA among codes in capitals. Leave it out`,
    );
  if (rules.keepsOthers)
    result.others = columnsAt(new Map(Array.from(others, ([name, cells]) => [name, withNaAs(rules.na, cells)])), rows);
  noteReading(result, rules, listener);
  return result;
}
