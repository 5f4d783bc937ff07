/** A folder that one command fills. The same command resumes, and old results stay until the new ones are whole. */
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { UserError } from '../core/errors.js';
import { note, type ProgressListener } from '../core/progress.js';
import { VERSION } from '../core/version.js';
import { moveFiles, removeIfEmpty, sizesOfFiles, toJson, writeAtomically } from '../io/files.js';
import { isLockName, withLockedFolder } from '../io/lock.js';
import type { PieceStore } from '../jobs/pieces.js';
import { areIntact, changedSetting, ownFile, readVersioned } from './records.js';
import type { Workspace } from './run/folder.js';

const FORMAT = 1;

const recordSchema = z.object({
  settings: z.record(z.string(), z.unknown()),
  files: z.record(ownFile, z.number()),
  /** Absent until the work has finished. */
  result: z.unknown().optional(),
});

export function readResultRecord(path: string): Promise<z.infer<typeof recordSchema>> {
  return readVersioned(path, FORMAT, recordSchema);
}

export interface Production {
  path: string;
  /** The name of the JSON file that holds the settings and the result. */
  record: string;
  settings: object;
  force: boolean;
  onProgress: ProgressListener;
}

export function produceInto<Result>(
  production: Production,
  work: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  const { path, settings, force, onProgress } = production;
  const recordPath = join(path, production.record);
  const save = (contents: object): Promise<void> =>
    writeAtomically(recordPath, toJson({ format: FORMAT, version: VERSION, settings, ...contents }));
  return withLockedFolder(path, async () => {
    const old = existsSync(recordPath) ? await readResultRecord(recordPath) : undefined;
    if (!old) {
      const other = (await readdir(path)).find(
        (name) => !isLockName(name) && !name.startsWith('.') && !name.startsWith(production.record),
      );
      if (other) throw new UserError(`${path} already holds ${other}. Choose an empty --out.`);
      await save({ files: {} });
    } else if (old.result !== undefined && !force) {
      const change = changedSetting(old.settings, settings);
      if (change)
        throw new UserError(`${path} was made with ${change}. Add --force to overwrite it, or use another folder.`);
      if (areIntact(path, old.files)) {
        note(onProgress, `This is already done in ${path}.`);
        return old.result as Result;
      }
    }

    const pieces = join(path, 'pieces');
    const output = join(pieces, 'output');
    await rm(output, { recursive: true, force: true });
    await mkdir(output, { recursive: true });
    const result = await work({ pieces, output, lineage: settings });
    const files = await sizesOfFiles(output);
    await save({ files: { ...old?.files, ...files } });
    for (const name of Object.keys(old?.files ?? {})) await rm(join(path, name), { force: true });
    await removeIfEmpty(join(path, 'figures'));
    await moveFiles(output, path, Object.keys(files));
    await save({ files, result });
    await rm(pieces, { recursive: true, force: true });
    return result;
  });
}

/** For a command whose result is one file, if any: a folder beside it for the pieces, until `use` has finished. */
export function withPiecesBeside<Result>(
  file: string | undefined,
  use: (store?: PieceStore) => Promise<Result>,
): Promise<Result> {
  if (file === undefined) return use();
  const folder = `${file}.unfinished`;
  return withLockedFolder(folder, async () => {
    const result = await use({ pieces: join(folder, 'pieces') });
    await rm(join(folder, 'pieces'), { recursive: true, force: true });
    return result;
  }).finally(() => removeIfEmpty(folder));
}
