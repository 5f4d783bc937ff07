/** `diagrams.h5`: `/<layer>/<complex>/h<k>`, and `/rows`, the texts that they are of. */

import { range } from '../../core/arrays.js';
import { datasetAt, type Group, type Hdf5File, readHdf5, writeTensor } from '../../io/hdf5.js';
import { cyclesOfTable, cycleTable } from '../../topology/cycles.js';
import {
  barCount,
  COMPLEXES,
  type Complex,
  type Cycle,
  type Homology,
  type LayerDiagrams,
  type Simplices,
} from '../../topology/diagram.js';

/** One layer's results. Their simplices and cycles name texts by position in the run. */
export type LayerHomology = Record<Complex, Homology> & { scale: number };

function writeIntegers(group: Group, name: string, values: ArrayLike<number>, width?: number): void {
  const shape = width ? [values.length / width, width] : [values.length];
  writeTensor(group, name, { shape, data: Int32Array.from(values) });
}

export function writeRows(file: Hdf5File, rows: readonly number[]): void {
  file.create_attribute('unit', 'diameter');
  writeIntegers(file, 'rows', rows);
}

export function writeHomology(group: Group, { diagrams, cutOff, simplices, cycles }: Homology): void {
  for (const [dimension, data] of diagrams.entries()) {
    const name = `h${dimension}`;
    writeTensor(group, name, { shape: [barCount(data), 2], data });
    if (cutOff[dimension].length > 0) writeIntegers(group, `${name}_cut_off`, cutOff[dimension]);
    if (!simplices) continue;
    writeIntegers(group, `${name}_birth_simplices`, simplices[dimension].birth, dimension + 1);
    writeIntegers(group, `${name}_death_simplices`, simplices[dimension].death, dimension + 2);
  }
  if (cycles.length > 0) writeIntegers(group, 'h1_cycles', cycleTable(cycles), 2);
}

export function writeLayerHomology(file: Hdf5File, layer: string, homology: LayerHomology): void {
  const layerGroup = file.create_group(layer);
  layerGroup.create_attribute('scale', homology.scale, [], '<d');
  for (const complex of COMPLEXES) writeHomology(layerGroup.create_group(complex), homology[complex]);
}

export function readRows(path: string): Promise<number[]> {
  return readHdf5(path, (file) => Array.from(datasetAt(file, 'rows').value as Int32Array));
}

export function readLayerDiagrams(path: string, layer: string, maxDim: number): Promise<LayerDiagrams> {
  return readHdf5(path, (file) => {
    const diagramsOf = (complex: Complex): Float64Array[] =>
      range(maxDim + 1).map((dimension) => datasetAt(file, `${layer}/${complex}/h${dimension}`).value as Float64Array);
    const { scale } = datasetAt(file, `${layer}/rips/h0`).parent.parent.attrs;
    return { scale: scale.value as number, rips: diagramsOf('rips'), alpha: diagramsOf('alpha') };
  });
}

export function readCycles(path: string, layer: string, complex: Complex): Promise<Cycle[]> {
  const name = `${layer}/${complex}/h1_cycles`;
  return readHdf5(path, (file) => (file.get(name) ? cyclesOfTable(datasetAt(file, name).value as Int32Array) : []));
}

export function readSimplices(path: string, layer: string, complex: Complex, maxDim: number): Promise<Simplices[]> {
  return readHdf5(path, (file) =>
    range(maxDim + 1).map((dimension) => {
      const [birth, death] = ['birth', 'death'].map(
        (end) => datasetAt(file, `${layer}/${complex}/h${dimension}_${end}_simplices`).value as Int32Array,
      );
      return { birth, death };
    }),
  );
}
