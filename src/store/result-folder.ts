/** An output folder that one command fills in one go. The same command resumes. */
import { VERSION } from '../core/package.js';
import { note, type ProgressListener } from '../core/progress.js';
import { toJson, writeAtomically } from '../io/files.js';
import type { Workspace } from './draft.js';
import { type Destination, OutputFolder } from './output-folder.js';
import { areIntact, changedSetting, RESULT_FORMAT, readResultRecord } from './records.js';

export const PIECES = 'pieces';

/** The folder's record holds the settings and the result. */
export interface Production extends Destination {
  /** The names that the work will write, but for its figures. They are checked before it starts. */
  files: readonly string[];
  settings: object;
  force: boolean;
  onProgress: ProgressListener;
}

export function produceInto<Result>(
  production: Production,
  work: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  const { path, settings, force, onProgress } = production;
  const header = { format: RESULT_FORMAT, version: VERSION, settings };
  return OutputFolder.open(production, async (folder) => {
    const old = folder.hasRecord ? await readResultRecord(folder.recordPath) : undefined;
    const replaced = Object.keys(old?.files ?? {});
    if (old?.result !== undefined && !force) {
      const change = changedSetting(old.settings, settings);
      if (change) throw folder.refusal(`was made with ${change}`, [production.recordName, ...replaced]);
      if (areIntact(path, old.files)) {
        note(onProgress, `This is already done in ${path}.`);
        return old.result as Result;
      }
    }
    folder.requireFree(production.files, replaced);
    const draft = await folder.draft(PIECES);
    if (!old) await writeAtomically(folder.recordPath, toJson({ ...header, files: {} }));
    const result = await work({ pieces: draft.folder, output: draft.output, lineage: settings });
    await folder.commit(draft, { replaced, record: (files) => ({ ...header, files, result }) });
    return result;
  });
}
