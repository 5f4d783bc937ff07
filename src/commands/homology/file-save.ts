/** Saves one file's homology as CSV or HDF5. */

import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { UserError } from '../../core/errors.js';
import type { Matrix } from '../../core/matrix.js';
import { hdf5Place } from '../../data/hdf5-cloud.js';
import { csvChunks } from '../../io/csv.js';
import { atPath, buildAtomically } from '../../io/files.js';
import { type Group, writeHdf5, writeStrings, writeTensor } from '../../io/hdf5.js';
import { requireNewFile } from '../../store/output-file.js';
import { writeHomology } from '../../store/run/diagrams-file.js';
import { barCount, namedRows } from '../../topology/diagram.js';
import type { FileHomologyResult as Result } from './file-diagrams.js';
import type { ParsedFileOptions } from './options.js';

type Row = (string | number)[];

export async function requireOutput(path: string, options: ParsedFileOptions): Promise<void> {
  const isHdf5 = hdf5Place(path)?.file === path;
  if (!isHdf5 && !/\.csv$/i.test(path)) throw new UserError(`--out must end in .csv or .h5, which ${path} does not.`);
  if (!isHdf5 && options.vectors)
    throw new UserError('A CSV file has no place for --vectors. Use --out with .h5, or --json.');
  await requireNewFile(options);
}

/** Writes the points as a JSON list, since an id may hold any separator. */
function listed(rows: ArrayLike<number>, ids: string[] | undefined): string {
  const named = namedRows(rows, ids);
  return named ? JSON.stringify(named) : '';
}

function* barRows({ diagrams, cutOff, simplices, cycles, ids, unit }: Result): Generator<Row> {
  yield ['dimension', 'birth', 'death', 'unit', 'cutOff', 'birthSimplex', 'deathSimplex', 'cycle'];
  for (const [dimension, diagram] of diagrams.entries()) {
    const isCutOff = new Set(cutOff[dimension]);
    const cycleOf = new Map(dimension === 1 ? cycles.map(({ bar, rows }) => [bar, listed(rows, ids)]) : []);
    const simplexOf = (all: Int32Array | undefined, bar: number, width: number): string =>
      all ? listed(all.subarray(bar * width, (bar + 1) * width), ids) : '';
    const { birth, death } = simplices?.[dimension] ?? {};
    for (let bar = 0; bar < barCount(diagram); bar++) {
      const ends = [diagram[2 * bar], diagram[2 * bar + 1] === Infinity ? 'inf' : diagram[2 * bar + 1]];
      const places = [
        simplexOf(birth, bar, dimension + 1),
        simplexOf(death, bar, dimension + 2),
        cycleOf.get(bar) ?? '',
      ];
      yield [dimension, ...ends, unit, Number(isCutOff.has(bar)), ...places];
    }
  }
}

function* simplexRows({ alphaSimplices = [], ids, unit }: Result): Generator<Row> {
  yield ['dimension', 'value', 'unit', 'simplex'];
  for (const { vertices, value } of alphaSimplices) yield [vertices.length - 1, value, unit, listed(vertices, ids)];
}

function writeAlphaComplex(group: Group, { counts, alphaSimplices = [] }: Result): void {
  const levels = (counts?.alpha ?? []).map((count, dimension) => ({
    vertices: { shape: [count, dimension + 1], data: new Int32Array(count * (dimension + 1)) },
    values: { shape: [count], data: new Float64Array(count) },
    filled: 0,
  }));
  for (const { vertices, value } of alphaSimplices) {
    const level = levels[vertices.length - 1];
    level.vertices.data.set(vertices, level.filled * vertices.length);
    level.values.data[level.filled++] = value;
  }
  for (const [dimension, { vertices, values }] of levels.entries()) {
    writeTensor(group, `simplices_${dimension}`, vertices);
    writeTensor(group, `values_${dimension}`, values);
  }
}

function writeVectors(group: Group, { diameters, byDimension }: NonNullable<Result['vectors']>): void {
  const write = (name: string, { rows, columns, data }: Matrix): unknown =>
    writeTensor(group, name, { shape: [rows, columns], data });
  writeTensor(group, 'diameters', { shape: [diameters.length], data: Float64Array.from(diameters) });
  for (const [dimension, { betti, landscape, image }] of byDimension.entries()) {
    writeTensor(group, `h${dimension}_betti`, { shape: [betti.length], data: Int32Array.from(betti) });
    write(`h${dimension}_landscape`, landscape);
    write(`h${dimension}_image`, image);
  }
}

export function saveHomology(path: string, result: Result): Promise<void> {
  const { unit, complex, metric, threshold, scale, ids, counts, vectors } = result;
  if (!hdf5Place(path)) {
    const rows = counts ? simplexRows(result) : barRows(result);
    return atPath(path, () =>
      buildAtomically(path, (temporary) => pipeline(csvChunks(rows), createWriteStream(temporary))),
    );
  }
  return atPath(path, () =>
    writeHdf5(path, (file) => {
      for (const [name, value] of Object.entries({ unit, complex, metric }))
        if (value) file.create_attribute(name, value);
      for (const [name, value] of Object.entries({ threshold, scale }))
        if (value !== undefined) file.create_attribute(name, value, [], '<d');
      writeHomology(file, result);
      if (ids) writeStrings(file, 'id', ids);
      if (counts) writeAlphaComplex(file.create_group('complex'), result);
      if (vectors) writeVectors(file.create_group('vectors'), vectors);
    }),
  );
}
