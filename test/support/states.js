import { join } from 'node:path';
import { homology, reduce } from '../../dist/index.js';
import { writeHdf5, writeTensor } from '../../dist/io/hdf5.js';
import { scratch } from './files.js';

/** A run up to homology whose layers are these clouds. */
export async function runOfClouds(t, layers, options = {}) {
  const file = join(scratch(t), 'states.h5');
  const shape = [layers.length, layers[0].length, layers[0][0].length];
  await writeHdf5(file, (hdf5) => void writeTensor(hdf5, 'states', { shape, data: Float64Array.from(layers.flat(2)) }));
  const { run } = await reduce({ run: file, out: scratch(t), layerAxis: 0, method: 'none', threads: 1, ...options });
  await homology({ run, sample: 'all', threads: 1 });
  return run;
}
