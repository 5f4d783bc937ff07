/** Reads what `homology` takes: points, distances or saved diagrams, from text, .npy, HDF5 or one of Ripser's formats. */

import {
  fromFlatTriangle,
  fromTriangle,
  mirrored,
  resemblesDistances,
  resemblesSimilarities,
  type Triangle,
  triangleOf,
} from '../core/distance-matrix.js';
import { UserError } from '../core/errors.js';
import { type Matrix, matrixFromRows } from '../core/matrix.js';
import { note, type ProgressListener } from '../core/progress.js';
import type { HostTensor } from '../core/tensor.js';
import { counted } from '../core/words.js';
import { describeGuess, readNumerals, unpackedName } from '../io/text.js';
import { arraysPlace, refuseTorchFile } from './array-files.js';
import { diagramLines, parseDiagramTable, refuseBarsWithoutDimension, type StoredDiagrams } from './diagram-table.js';
import { hdf5Place, readHdf5Contents } from './hdf5-cloud.js';
import { splitLines } from './number-lines.js';
import { type NumberTable, parseNumberTable, type TableChoices } from './number-table.js';
import { fromTriplets, readBinaryTriangle, readDipha } from './ripser-formats.js';
import { openStack } from './states/stack.js';

/** The formats have Ripser's names. */
export const FORMATS = [
  'point-cloud',
  'distance',
  'lower-distance',
  'upper-distance',
  'sparse',
  'binary',
  'dipha',
] as const;
type Format = (typeof FORMATS)[number];

export type CloudKind = 'points' | 'distances';

export interface CloudChoices extends TableChoices {
  input?: CloudKind;
  format?: Format;
  encoding?: string;
}

export interface Cloud {
  kind: CloudKind;
  matrix: Matrix;
  ids?: string[];
}

export interface SavedDiagrams extends StoredDiagrams {
  kind: 'diagrams';
  /** Whether the file tells which dimensions were computed. A table has no trace of an empty diagram. */
  isComplete: boolean;
}

const EXTENSIONS: Record<string, Format> = {
  lower_distance_matrix: 'lower-distance',
  upper_distance_matrix: 'upper-distance',
  distance_matrix: 'distance',
  dipha: 'dipha',
};
const TRIANGLES: Partial<Record<Format, Triangle>> = { 'lower-distance': 'lower', 'upper-distance': 'upper' };

function withImpliedFormat(path: string, choices: CloudChoices): CloudChoices {
  const format =
    choices.format ??
    (choices.input === 'points' ? undefined : EXTENSIONS[unpackedName(path).split('.').at(-1) as string]);
  const implied = format && (format === 'point-cloud' ? 'points' : 'distances');
  if (implied && choices.input && implied !== choices.input)
    throw new UserError(`--format ${format} holds ${implied}, not ${choices.input}. Leave out --input.`);
  return { ...choices, format, input: implied ?? choices.input };
}

function ofMatrix(path: string, matrix: Matrix, { input }: CloudChoices): Cloud {
  if (input === 'distances') return { kind: input, matrix: mirrored(matrix) };
  if (!input && resemblesSimilarities(matrix))
    throw new UserError(
      `${path} is symmetric and looks like similarities, such as correlations. Turn each r into a distance, such as sqrt(2 - 2r), for --input distances, or give --input points.`,
    );
  if (input || !resemblesDistances(matrix)) return { kind: 'points', matrix };
  throw new UserError(
    `${path} is square and looks like a distance matrix. Say which it is: --input distances or --input points.`,
  );
}

function ofList(path: string, values: ArrayLike<number>, { format }: CloudChoices): Cloud {
  const triangle = format && TRIANGLES[format];
  if (triangle) return { kind: 'distances', matrix: fromFlatTriangle(path, values, triangle) };
  throw new UserError(
    `${path} is one list of distances. Give its order with --format lower-distance, or upper-distance for SciPy's pdist.`,
  );
}

function ofArray(path: string, { shape, data }: HostTensor<Float64Array>, choices: CloudChoices): Cloud {
  const [rows, columns = 1] = shape;
  const isList = choices.input === 'distances' && data.length > 1 && Math.min(rows, columns) === 1;
  return isList ? ofList(path, data, choices) : ofMatrix(path, { rows, columns, data }, choices);
}

function ofTable(path: string, table: NumberTable, choices: CloudChoices): Cloud {
  const { rows, lineNumbers } = table;
  const { input, format } = choices;
  if (format === 'sparse') return { kind: 'distances', matrix: fromTriplets(path, table) };
  const triangle = triangleOf(rows);
  const isAsNamed = ((format && TRIANGLES[format]) ?? triangle) === triangle;
  if (triangle && isAsNamed && input === 'distances') return { kind: input, matrix: fromTriangle(rows, triangle) };
  const ragged = rows.findIndex(({ length }) => length !== rows[0].length);
  // Ripser reads a triangle as one list, however its lines are broken.
  if (format && TRIANGLES[format] && !(ragged < 0 && rows.length === rows[0].length && rows[0][0] === 0))
    return ofList(
      path,
      rows.flatMap((row) => Array.from(row)),
      choices,
    );
  if (ragged >= 0) {
    const remedy = triangle ? 'For a triangle of distances, use --input distances.' : 'Give every row as many.';
    throw new UserError(
      `${path}, line ${lineNumbers[ragged]}, has ${counted(rows[ragged].length, 'number')}, but line ${lineNumbers[0]} has ${rows[0].length}. ${remedy}`,
    );
  }
  const { columns, data } = matrixFromRows(rows);
  return ofArray(path, { shape: [rows.length, columns], data }, choices);
}

function withIds(cloud: Cloud, ids: string[] | undefined, listener: ProgressListener): Cloud {
  if (ids?.length !== cloud.matrix.rows) return cloud;
  if (!ids.includes('') && new Set(ids).size === ids.length) return { ...cloud, ids };
  note(listener, 'Some ids are missing or repeat, so rows are numbered from 0 instead.');
  return cloud;
}

/** Saved diagrams are never in one of Ripser's binary formats, which may be meant for the file that they are set against. */
function storageOf(path: string, { format }: CloudChoices): 'hdf5' | 'arrays' | 'npy' | 'binary' | 'dipha' | 'text' {
  const name = unpackedName(path);
  refuseTorchFile(path);
  if (hdf5Place(path)) return 'hdf5';
  if (arraysPlace(path)) return 'arrays';
  if (/\.npy$/i.test(name)) return 'npy';
  return (format === 'binary' || format === 'dipha') && !/\.csv$/i.test(name) ? format : 'text';
}

/** Only a text file has an encoding and may have a header. */
export function isTextFile(path: string, choices: CloudChoices): boolean {
  return storageOf(path, withImpliedFormat(path, choices)) === 'text';
}

export async function readCloud(
  path: string,
  given: CloudChoices,
  listener: ProgressListener,
): Promise<Cloud | SavedDiagrams> {
  const choices = withImpliedFormat(path, given);
  const storage = storageOf(path, choices);
  if (storage === 'binary') return { kind: 'distances', matrix: await readBinaryTriangle(path) };
  if (storage === 'dipha') return { kind: 'distances', matrix: await readDipha(path) };
  if (storage === 'npy') return ofArray(path, await (await import('../io/npy.js')).readNpy(path), choices);
  if (storage === 'arrays') {
    const { shape, tableAt, columns } = await openStack(path);
    if (shape.length > 2) throw new UserError(`${path} holds ${shape[0]} tables. Save or name one alone.`);
    return withIds(
      ofArray(path, { shape, data: Float64Array.from(await tableAt(0, 0)) }, choices),
      columns.id,
      listener,
    );
  }
  const place = hdf5Place(path);
  if (place) {
    const contents = await readHdf5Contents(place, choices.input === 'points');
    if ('diagrams' in contents) return { kind: 'diagrams', ...contents, isComplete: true };
    return withIds(ofArray(path, contents.array, choices), contents.ids, listener);
  }
  const { text, guess } = await readNumerals(path, choices.encoding);
  if (guess) note(listener, describeGuess(path, guess));
  const lines = splitLines(path, text, listener);
  // The header decides, since --input may be meant for the other file of a comparison.
  const bars = diagramLines(lines);
  if (bars) return { kind: 'diagrams', ...parseDiagramTable(path, bars), isComplete: false };
  if (!choices.input) refuseBarsWithoutDimension(path, lines);
  // Ripser's own formats have no header, and a line of them may well count 0, 1, 2.
  const header =
    choices.header ??
    (choices.format === 'sparse' || (choices.format && TRIANGLES[choices.format]) ? false : undefined);
  const table = parseNumberTable(path, lines, { ...choices, header }, choices.input === 'distances', listener);
  return withIds(ofTable(path, table, choices), table.ids, listener);
}
