/** A result that is one file, which `--out` names. `--force` replaces that file and no other. */
import { join } from 'node:path';
import { UserError } from '../core/errors.js';
import { atPath, removeIfEmpty, statOf, writeAtomically } from '../io/files.js';
import { clearWork } from './draft.js';
import { withLockedFolder } from './folder-lock.js';
import { type Inputs, inputGuard } from './inputs.js';

export interface OutputFile extends Inputs {
  out?: string;
  force: boolean;
}

export async function requireNewFile(options: OutputFile): Promise<void> {
  const { out, force } = options;
  if (/\.(xlsx?|parquet)$/i.test(out ?? ''))
    throw new UserError(`--out would hold CSV, which ${out} is not. End its name in .csv.`);
  if (out === undefined) return;
  const found = await statOf(out);
  if (found?.isDirectory()) throw new UserError(`${out} is a folder. Give --out the path of a file.`);
  (await inputGuard(options))([out]);
  if (found && !force) throw new UserError(`${out} exists. Choose another --out, or add --force.`);
}

/** Does the work, and saves its result if there is an `out`. Until then, a folder beside that keeps the pieces. */
export async function produceFile<Result>(
  file: OutputFile,
  work: (store?: { pieces: string }) => Promise<Result>,
  contentsOf: (result: Result) => string,
): Promise<Result> {
  const { out } = file;
  if (out === undefined) return work();
  const folder = `${out}.unfinished`;
  const pieces = join(folder, 'pieces');
  return withLockedFolder(folder, async () => {
    const result = await work({ pieces });
    // A file of that name may have come while the work went on.
    await requireNewFile(file);
    await atPath(out, () => writeAtomically(out, contentsOf(result)));
    await clearWork(pieces);
    return result;
  }).finally(() => removeIfEmpty(folder));
}
