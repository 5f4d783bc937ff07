import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readHdf5 } from '../dist/io/hdf5.js';

/** These hold timings, or paths that name the folder itself. */
const VARYING = /^run\.json$|\.svg$|\.html$/;

function datasetsOf(file) {
  return Object.fromEntries(file.paths().map((path) => [path, file.get(path).value]));
}

/** All that a folder holds, by name. Files that vary from run to run are only listed. */
export async function contentsOf(folder) {
  const contents = {};
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    const name = path.slice(folder.length + 1);
    if (name.startsWith('slurm')) continue;
    if (entry.isDirectory() || VARYING.test(name)) contents[name] = true;
    else contents[name] = name.endsWith('.h5') ? await readHdf5(path, datasetsOf) : readFileSync(path, 'latin1');
  }
  return contents;
}
