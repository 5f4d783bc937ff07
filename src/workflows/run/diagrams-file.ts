/** `diagrams.h5`: `/<layer>/<complex>/h<k>`, and `/rows`, the texts that they are of. */
import { range } from '../../core/arrays.js';
import { datasetAt, type Hdf5File, readHdf5, writeTensor } from '../../io/hdf5.js';
import { barCount, COMPLEXES, type Complex, type LayerDiagrams } from '../../topology/diagram.js';

export function writeRows(file: Hdf5File, rows: readonly number[]): void {
  file.create_attribute('unit', 'diameter');
  writeTensor(file, 'rows', { shape: [rows.length], data: Int32Array.from(rows) });
}

export function writeLayerDiagrams(file: Hdf5File, layer: string, diagrams: LayerDiagrams): void {
  const layerGroup = file.create_group(layer);
  layerGroup.create_attribute('scale', diagrams.scale, [], '<d');
  for (const complex of COMPLEXES) {
    const group = layerGroup.create_group(complex);
    for (const [dimension, data] of diagrams[complex].entries()) {
      writeTensor(group, `h${dimension}`, { shape: [barCount(data), 2], data });
    }
  }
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
