/** Reads a table of numbers, or a group of diagrams, from a user's HDF5 file. */

import { UserError } from '../core/errors.js';
import { type HostTensor, sizeOf } from '../core/tensor.js';
import { quoted, quotedList } from '../core/words.js';
import { cellsOf, type Dataset, type Group, type Hdf5File, numbersOf, readHdf5 } from '../io/hdf5.js';
import type { Diagram } from '../topology/diagram.js';
import type { StoredDiagrams } from './diagram-table.js';
import { refuseUnwritten } from './states/unwritten.js';

export interface Hdf5Place {
  file: string;
  /** This names a dataset or a group in the file. */
  name?: string;
  /** This picks one table along the first of three axes. */
  index?: number;
}

export type Hdf5Contents = { array: HostTensor<Float64Array>; ids?: string[] } | StoredDiagrams;

/** h5wasm reads at most 2 GiB at a time. */
const MAX_VALUES = 2.5e8;
const [INTEGER, FLOAT] = [0, 1];
const NUMERIC_TYPES = [INTEGER, FLOAT];

/** Takes apart a path such as `states.h5:/states[12]`. Returns nothing if it names no HDF5 file. */
export function hdf5Place(path: string): Hdf5Place | undefined {
  const [, file, name, index] = /^(.*\.(?:h5|hdf5|hdf|he5))(?::(.+?)(?:\[(\d+)\])?)?$/i.exec(path) ?? [];
  return file ? { file, name, index: index === undefined ? undefined : Number(index) } : undefined;
}

export function isDataset(entry: unknown): entry is Dataset {
  return typeof entry === 'object' && entry !== null && 'shape' in entry;
}

export function tablesIn(group: Group): Dataset[] {
  const arrays = group
    .paths()
    .map((path) => group.get(path))
    .filter(isDataset)
    .filter(({ metadata }) => NUMERIC_TYPES.includes(metadata.type));
  const tables = arrays.filter(({ shape }) => (shape?.length ?? 0) > 1);
  return tables.length > 0 ? tables : arrays;
}

function diagramsIn(group: Group): Diagram[] {
  const diagrams: Diagram[] = [];
  for (let bars = group.get('h0'); isDataset(bars) && bars.shape?.[1] === 2; bars = group.get(`h${diagrams.length}`))
    diagrams.push(numbersOf(bars));
  return diagrams;
}

export function requireNumbers({ path, metadata }: Dataset, file: string): void {
  if (!NUMERIC_TYPES.includes(metadata.type))
    throw new UserError(`${file}:${path} does not hold numbers. Name another.`);
}

function arrayOf(dataset: Dataset, { file, index }: Hdf5Place): HostTensor<Float64Array> {
  requireNumbers(dataset, file);
  const whole = dataset.shape ?? [];
  const place = `${file}:${dataset.path}`;
  const shape = index === undefined ? whole : whole.slice(1);
  if (shape.length < 1 || shape.length > 2 || (index ?? -1) >= whole[0]) {
    const remedy = whole.length === 3 ? `Choose a table from "${place}[0]" to [${whole[0] - 1}].` : 'Name a table.';
    throw new UserError(`${place} has the shape [${whole.join(', ')}]. ${remedy}`);
  }
  if (sizeOf(shape) > MAX_VALUES)
    throw new UserError(`${place} is over the limit of 250 million values. Save a part of it.`);
  const data = numbersOf(dataset, index === undefined ? undefined : [[index, index + 1]]);
  // A square table may be a triangle of distances.
  if (shape.length === 2 && shape[0] !== shape[1]) refuseUnwritten(place, data, shape[1]);
  return { shape, data };
}

function diagramGroupsIn(group: Group): string[] {
  const firsts = tablesIn(group).filter(({ path, shape }) => path.endsWith('/h0') && shape?.[1] === 2);
  return firsts.map(({ path }) => path.slice(0, -'h0'.length));
}

function contentsOf(hdf5: Hdf5File, place: Hdf5Place, wantsPoints: boolean): Hdf5Contents {
  const { file, name } = place;
  const entry = name === undefined ? hdf5 : hdf5.get(name);
  const group = entry && 'keys' in entry ? entry : undefined;
  const diagrams = group ? diagramsIn(group) : [];
  if (group && diagrams.length > 0) {
    const marksOf = (dimension: number): number[] =>
      Array.from(((group.get(`h${dimension}_cut_off`) as Dataset | null)?.value ?? []) as Int32Array);
    return {
      diagrams,
      cutOff: diagrams.map((_, dimension) => marksOf(dimension)),
      unit: hdf5.attrs.unit?.value as string | undefined,
    };
  }
  const isBars = isDataset(entry) && /\/h\d+$/.test(entry.path) && !wantsPoints;
  const holder = isBars ? entry.parent : entry ? group : hdf5;
  const groups = holder ? diagramGroupsIn(holder) : [];
  if (groups.length > 0)
    throw new UserError(
      `${file} holds diagrams${entry ? '' : `, but no ${quoted(String(name))}`}. Name a whole group of them, as in ${file}:${groups[0]}, of ${quotedList(groups)}.`,
    );
  const tables = isDataset(entry) ? [entry] : tablesIn(group ?? hdf5);
  if (tables.length === 0) throw new UserError(`${file} holds no table of numbers. Give a file that does.`);
  if (!entry || tables.length > 1) {
    const fault = entry ? 'has several tables' : `has no ${quoted(String(name))}`;
    throw new UserError(
      `${file} ${fault}. Name one, as in ${file}:${tables[0].path}, of ${quotedList(tables.map(({ path }) => path))}.`,
    );
  }
  const array = arrayOf(tables[0], place);
  const ids = hdf5.get('id');
  const hasIds = isDataset(ids) && ids.shape?.length === 1 && ids.shape[0] === array.shape[0];
  return { array, ids: hasIds ? cellsOf(ids) : undefined };
}

export function readHdf5Contents(place: Hdf5Place, wantsPoints: boolean): Promise<Hdf5Contents> {
  return readHdf5(place.file, (hdf5) => contentsOf(hdf5, place, wantsPoints), 'Save or copy it again.');
}
