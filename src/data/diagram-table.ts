/** Reads diagrams from a table with the columns dimension, birth and death. */
import { range } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { MAX_DIMENSION } from '../topology/cost.js';
import type { Diagram } from '../topology/diagram.js';
import { type Line, parseNumber } from './number-lines.js';
import { plainName } from './table.js';

export interface StoredDiagrams {
  diagrams: Diagram[];
  cutOff: number[][];
  unit?: string;
}

const COLUMNS = ['dimension', 'birth', 'death', 'unit', 'cutoff'];
const MOST_TITLES = 10;

function columnsIn({ cells }: Line): number[] {
  const names = cells.map((cell) => plainName(cell).replace(/^dim$/, 'dimension').replace('cut_off', 'cutoff'));
  return COLUMNS.map((name) => names.indexOf(name));
}

/** Returns the lines from the header on, if they are a table of diagrams. */
export function diagramLines(lines: Line[]): Line[] | undefined {
  const header = lines.slice(0, MOST_TITLES).findIndex((line) => !columnsIn(line).slice(0, 3).includes(-1));
  return header < 0 ? undefined : lines.slice(header);
}

/** One diagram's births and deaths would otherwise pass for points in the plane. */
export function refuseBarsWithoutDimension(path: string, lines: Line[]): void {
  if (lines.slice(0, MOST_TITLES).some((line) => !columnsIn(line).slice(1, 3).includes(-1)))
    throw new UserError(
      `${path} has the columns birth and death, but none named dimension. Add that, or give --input points if they are coordinates.`,
    );
}

/** The diagrams go up to the highest dimension that has a bar. */
export function parseDiagramTable(path: string, [header, ...lines]: Line[]): StoredDiagrams {
  const [values, cutOff] = [0, 1].map(() => range(MAX_DIMENSION.rips + 1).map((): number[] => []));
  const columns = columnsIn(header);
  const [unitColumn, cutColumn] = columns.slice(3);
  for (const { number, cells } of lines) {
    const [dimension, birth, death] = columns.slice(0, 3).map((column) => parseNumber(cells[column] ?? '', true));
    if (!values[dimension] || !Number.isFinite(birth) || !(death >= birth))
      throw new UserError(`${path}, line ${number}, is not a dimension, a birth and a later death or "inf". Mend it.`);
    if (/^(1(\.0+)?|true)$/i.test(cells[cutColumn] ?? '')) cutOff[dimension].push(values[dimension].length / 2);
    values[dimension].push(birth, death);
  }
  const used = values.slice(0, values.findLastIndex(({ length }) => length > 0) + 1);
  return {
    diagrams: used.map((bars) => Float64Array.from(bars)),
    cutOff,
    unit: lines[0]?.cells[unitColumn]?.toLowerCase(),
  };
}
