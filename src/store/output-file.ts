/** A result that is one file, which `--out` names. `--force` replaces that file and no other. */
import { join } from 'node:path';
import { UserError } from '../core/errors.js';
import { atPath, removeIfEmpty, statOf, writeAtomically } from '../io/files.js';
import { clearWork } from './draft.js';
import { withLockedFolder } from './folder-lock.js';

export interface OutputFile {
  out?: string;
  force: boolean;
  /** What the command reads. Those that are paths are never replaced. */
  inputs: readonly unknown[];
}

export async function requireNewFile({ out, force, inputs }: OutputFile): Promise<void> {
  if (/\.(xlsx?|parquet)$/i.test(out ?? ''))
    throw new UserError(`--out would hold CSV, which ${out} is not. End its name in .csv.`);
  const found = out === undefined ? undefined : await statOf(out);
  if (!found) return;
  if (found.isDirectory()) throw new UserError(`${out} is a folder. Give --out the path of a file.`);
  for (const input of inputs) {
    const read = typeof input === 'string' ? await statOf(input).catch(() => undefined) : undefined;
    if (read?.ino === found.ino && read.dev === found.dev)
      throw new UserError(`${out} is this command’s own input, which would be lost. Choose another --out.`);
  }
  if (!force) throw new UserError(`${out} exists. Choose another --out, or add --force.`);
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
