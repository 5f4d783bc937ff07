/** Reads texts with their ids, labels and groups. */
import { positionsByKey, sum } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { collectGarbage } from '../core/machine.js';
import { ignoreProgress, note, type ProgressListener } from '../core/progress.js';
import { counted, quoted, quotedList } from '../core/words.js';
import {
  cellText,
  isBlank,
  NO_COLUMN,
  namedColumn,
  plainName,
  type Table,
  USUAL_COLUMNS,
  usualColumn,
} from './table.js';
import { readTable, type TableHints, type TextSource } from './tables/source.js';
import { lengthened, parseClassColumns } from './tables/wide.js';

export interface LabelledText {
  id: string;
  text: string;
  /** Empty if the text has none. */
  label: string;
  /** Texts of one group are sampled together. Empty if the text stands alone. */
  group: string;
}

export type { TextSource };

export interface ColumnChoices {
  textColumn?: string;
  labelColumn?: string;
  idColumn?: string;
  groupColumn?: string;
  /** For a table with a column of texts for each class. An entry is a column's name, or `LABEL=COLUMN`. */
  classColumns?: readonly string[];
  /** Of a spreadsheet. */
  sheet?: string;
}

export interface ReadingRules extends ColumnChoices {
  needsLabels?: boolean;
  /** For a table that describes states, and may have only their labels. */
  textIsOptional?: boolean;
  /** Whether standard input or a .txt file without a header is read as one text to a line. */
  allowsPlainLines?: boolean;
}

type Role = keyof LabelledText;

export const MAX_TEXT_LENGTH = 1_000_000;

function tableHints({
  textColumn,
  labelColumn,
  classColumns,
  sheet,
  allowsPlainLines,
  textIsOptional,
}: ReadingRules): TableHints {
  const named = classColumns ? parseClassColumns(classColumns).map(({ column }) => column) : textColumn && [textColumn];
  const labelNames = textIsOptional ? (labelColumn ? [labelColumn] : USUAL_COLUMNS.label) : [];
  return {
    textNames: [...(named || USUAL_COLUMNS.text), ...labelNames].map(plainName),
    sheet,
    allowsPlainLines: Boolean(allowsPlainLines && !named),
  };
}

function findColumn(table: Table, role: Role, choice: string | undefined): number | undefined {
  const flag = `--${role}-column`;
  if (choice === undefined) return usualColumn(table, USUAL_COLUMNS[role], flag);
  return choice === NO_COLUMN && role !== 'text' ? undefined : namedColumn(table, choice, flag);
}

function columnValues(table: Table, column: number): string[] {
  return table.rows.map(({ place, cells }) => {
    const cell = cells[column] ?? '';
    const refuse = (fault: string): never => {
      throw new UserError(`${table.source}, ${place}: ${quoted(table.columns[column])} ${fault}.`);
    };
    if (typeof cell === 'object' && !(cell instanceof Date))
      refuse('holds a list or an object. Make it a string, or choose another column');
    if (Number.isInteger(cell) && !Number.isSafeInteger(cell)) refuse('is too large to read exactly. Put it in quotes');
    const value = cellText(cell).toWellFormed();
    if (value.includes('\0')) refuse('holds a zero character, which HDF5 cannot store. Remove it');
    if (value.length > MAX_TEXT_LENGTH)
      refuse(`is over the limit of ${counted(MAX_TEXT_LENGTH, 'character')}. Shorten it`);
    return value;
  });
}

/** Of a column of ids, labels or groups. */
function nameValues(table: Table, column: number): string[] {
  return columnValues(table, column).map((value) => {
    // After a space, a quote does not open a cell, and so stays in the value.
    const name = value.replace(/^\s+"(.*)"$/, '$1').trim();
    return table.hasDecimalCommas ? name.replace(/^(-?\d+),(?!\d{3}$)(\d+)$/, '$1.$2') : name;
  });
}

/** Labels that differ only in case, in spacing or as 1 does from 1.0 are one label. */
export function plainLabel(label: string): string {
  return label
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/^(-?\d+)\.0+$/, '$1');
}

/** Gives each label its commonest spelling. */
function unifySpellings(labels: string[], listener: ProgressListener): string[] {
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

/** The given ids if each is its text's own, else positions counted from 1. */
function uniqueIds(
  table: Table,
  given: string[] | undefined,
  wasChosen: boolean,
  listener: ProgressListener,
): string[] {
  const positions = table.rows.map((_, row) => String(row + 1));
  if (!given) return positions;
  const clash = [...positionsByKey(given)].find(([id, rows]) => id === '' || rows.length > 1);
  if (!clash) return given;
  const [id, rows] = clash;
  const fault = `${table.source}, ${table.rows[rows[id ? 1 : 0]].place}, ${id ? `repeats the id ${quoted(id)}` : 'has no id'}`;
  if (wasChosen) throw new UserError(`${fault}. Make the ids unique, or use --id-column ${NO_COLUMN}.`);
  note(listener, `${fault}, so texts are numbered from 1 instead.`);
  return positions;
}

function requireLabels(table: Table, labels: string[] | undefined): void {
  if (!labels)
    throw new UserError(
      `${table.source} has no usual label column. Give --label-column one of ${quotedList(table.columns)}.`,
    );
  // What pandas and R write for a missing value would otherwise become a class.
  const missing = labels.findIndex((label) => /^(|nan|NaN|NA|#N\/A|<NA>)$/.test(label));
  if (missing >= 0)
    throw new UserError(`${table.source}, ${table.rows[missing].place}, has no label. Fill it in, or delete it.`);
}

/** A column of lists, for texts that come already split. */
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

function longTable(
  wide: Table,
  classColumns: readonly string[],
  choices: ColumnChoices,
  listener: ProgressListener,
): Table {
  if (choices.textColumn ?? choices.labelColumn)
    throw new UserError('--class-columns gives both texts and labels. Leave out --text-column and --label-column.');
  const [ids, groups] = (['id', 'group'] as const).map((role) => {
    const column = findColumn(wide, role, choices[`${role}Column`]);
    return column === undefined ? undefined : nameValues(wide, column);
  });
  return lengthened(
    wide,
    parseClassColumns(classColumns),
    uniqueIds(wide, ids, choices.idColumn !== undefined, listener),
    groups,
    listener,
  );
}

export interface TextTable {
  texts: LabelledText[];
  /** Of each text, if the input gives them. */
  sentences?: string[][];
  /** The name of the column that was taken for each role. */
  columns: Partial<Record<Role, string>>;
}

export async function readTexts(source: TextSource, choices: ColumnChoices = {}): Promise<LabelledText[]> {
  return (await readTextTable(source, choices, ignoreProgress)).texts;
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

async function textsOf(source: TextSource, given: ReadingRules, listener: ProgressListener): Promise<TextTable> {
  const stored = await readTable(source, tableHints(given), listener);
  const { classColumns } = given;
  const sentences = classColumns ? undefined : sentenceLists(stored);
  const table = classColumns ? longTable(stored, classColumns, given, listener) : withJoinedText(stored, sentences);
  const choices: ReadingRules = classColumns
    ? { needsLabels: given.needsLabels, groupColumn: given.groupColumn === NO_COLUMN ? NO_COLUMN : undefined }
    : given;
  const columns: TextTable['columns'] = {};
  const read = (role: Role): string[] | undefined => {
    const column = findColumn(table, role, choices[`${role}Column`]);
    if (column === undefined) return undefined;
    columns[role] = table.columns[column];
    return role === 'text' ? columnValues(table, column) : nameValues(table, column);
  };

  const texts =
    read('text') ?? (choices.textIsOptional && table.rows.length > 0 ? table.rows.map(() => '') : undefined);
  if (!texts && table.columns.length > 0) {
    throw new UserError(
      `${table.source} has no usual text column. Give --text-column one of ${quotedList(table.columns)}, or --class-columns one for each class.`,
    );
  }
  if (!texts?.length) throw new UserError(`${table.source} has no texts. Add some.`);
  const empty = choices.textIsOptional ? -1 : texts.findIndex(isBlank);
  if (empty >= 0)
    throw new UserError(`${table.source}, ${table.rows[empty].place}, has an empty text. Fill it in, or delete it.`);

  const broken = table.rows.filter((_, row) => texts[row].includes('\uFFFD'));
  if (broken.length > 0)
    note(
      listener,
      `${table.source} has � in place of bytes that could not be read, in ${counted(broken.length, 'text')}, first at ${broken[0].place}.`,
    );

  const givenLabels = read('label');
  if (choices.needsLabels) requireLabels(table, givenLabels);
  const labels = givenLabels && unifySpellings(givenLabels, listener);
  const ids = uniqueIds(table, read('id'), choices.idColumn !== undefined, listener);
  const groups = read('group');
  const unlabelled = labels?.filter(isBlank).length ?? texts.length;
  const labelNote = unlabelled === 0 ? '' : ` ${unlabelled === texts.length ? 'All' : unlabelled} without a label.`;
  const taken = classColumns ? { text: classColumns.join(', ') } : columns;
  const used = Object.entries(taken).map(([role, name]) => `${role} ${quoted(name)}`);
  note(listener, `Read ${counted(texts.length, 'text')}. Columns: ${used.join(', ')}.${labelNote}`);
  return {
    columns: taken,
    sentences,
    texts: texts.map((text, row) => ({ id: ids[row], text, label: labels?.[row] ?? '', group: groups?.[row] ?? '' })),
  };
}
