/** Splits a file of numbers into cells, and finds its delimiter. */
import Papa from 'papaparse';
import { UserError } from '../core/errors.js';
import { note, type ProgressListener } from '../core/progress.js';
import { quoted } from '../core/words.js';
import { isBlank, NUMBER } from './table.js';

export interface Line {
  number: number;
  cells: string[];
}

/** A spreadsheet's errors, such as #N/A and #DIV/0!, are no comments. */
const COMMENT = /^#(?!N\/A|[A-Z/0]+[!?])/;
const SEVERAL_VALUES = /[^\s,;|][\s,;|]+[^\s,;|]/;
const SPACED_DECIMAL_COMMAS = /^ *[+-]?\d+,\d+( +[+-]?\d+,\d+)+ *$/;
const COMMA_NUMBER = /^[+-]?\d+,\d+(e[+-]?\d+)?$/i;
const MAY_BE_THOUSANDS = /^[+-]?[1-9]\d{0,2},\d{3}$/;

/** Returns NaN unless the cell is a decimal number, or where that is allowed, says infinity. */
export function parseNumber(cell: string, mayBeInfinite: boolean): number {
  if (mayBeInfinite && /^\+?inf(inity)?$/i.test(cell)) return Infinity;
  const value = NUMBER.test(cell) ? Number(cell) : Number.NaN;
  return Number.isFinite(value) ? value : Number.NaN;
}

/** Returns nothing if spaces separate the cells. */
function findDelimiter(lines: string[]): string | undefined {
  // The last line of several values is data, whatever title or header comes first.
  const probe = lines.findLast((line) => SEVERAL_VALUES.test(line) && !COMMENT.test(line)) ?? ',';
  return SPACED_DECIMAL_COMMAS.test(probe)
    ? undefined
    : [';', '\t', ',', '|'].find((mark) => probe.trim().includes(mark));
}

function splitLine(line: string, delimiter: string | undefined): string[] {
  if (!delimiter) return line.trim().split(/\s+/);
  const cells = line.includes('"') ? Papa.parse<string[]>(line, { delimiter }).data[0] : line.split(delimiter);
  return cells.map((cell) => cell.trim());
}

function withDecimalPoints(path: string, lines: Line[], listener: ProgressListener): Line[] {
  const withCommas = lines.flatMap(({ cells }) => cells.filter((cell) => COMMA_NUMBER.test(cell)));
  if (withCommas.length === 0) return lines;
  if (withCommas.every((cell) => MAY_BE_THOUSANDS.test(cell))) {
    throw new UserError(
      `In ${path}, the comma of ${quoted(withCommas[0])} may mark thousands or decimals. Write numbers as 1234.5.`,
    );
  }
  note(listener, `Commas in the numbers of ${path} are read as decimal points.`);
  return lines.map(({ number, cells }) => ({
    number,
    cells: cells.map((cell) => (COMMA_NUMBER.test(cell) ? cell.replace(',', '.') : cell)),
  }));
}

/** Drops empty lines, comments and trailing empty cells. */
export function splitLines(path: string, text: string, listener: ProgressListener): Line[] {
  const raw = text.split(/\r\n?|\n/);
  const delimiter = findDelimiter(raw);
  const lines = raw.flatMap((line, index): Line[] => {
    const cells = COMMENT.test(line) ? [] : splitLine(line, delimiter);
    cells.length = cells.findLastIndex((cell) => !isBlank(cell)) + 1;
    return cells.length > 0 ? [{ number: index + 1, cells }] : [];
  });
  return delimiter === ',' && !text.includes('"') ? lines : withDecimalPoints(path, lines, listener);
}
