/** Diagrams in a table whose columns begin with dimension, birth and death. */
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

export function isDiagramTable([header]: Line[]): boolean {
  return /^dim(ension)?,birth,death$/.test(String(header?.cells.slice(0, 3).map(plainName)));
}

/** Up to the highest dimension that has a bar. */
export function parseDiagramTable(path: string, [header, ...lines]: Line[]): StoredDiagrams {
  const [values, cutOff] = [0, 1].map(() => range(MAX_DIMENSION.rips + 1).map((): number[] => []));
  const [unitColumn, cutColumn] = ['unit', 'cutoff'].map((name) => header.cells.map(plainName).indexOf(name));
  for (const { number, cells } of lines) {
    const [dimension, birth, death] = range(3).map((column) => parseNumber(cells[column] ?? '', true));
    if (!values[dimension] || !Number.isFinite(birth) || !(death >= birth))
      throw new UserError(`${path}, line ${number}, is not a dimension, a birth and a later death or "inf". Mend it.`);
    if (cells[cutColumn] === '1') cutOff[dimension].push(values[dimension].length / 2);
    values[dimension].push(birth, death);
  }
  const used = values.slice(0, values.findLastIndex(({ length }) => length > 0) + 1);
  return { diagrams: used.map((bars) => Float64Array.from(bars)), cutOff, unit: lines[0]?.cells[unitColumn] };
}
