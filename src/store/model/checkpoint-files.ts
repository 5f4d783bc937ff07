/** Which files in `unfinished/` are the checkpoint of a training, and with what settings. */

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { falseIfUserError } from '../../core/errors.js';
import { readJson } from '../../io/files.js';
import { UNFINISHED } from '../../model/files/sources.js';
import type { Draft } from '../draft.js';
import type { OutputFolder } from '../output-folder.js';
import { changedSetting, ownFile } from '../records.js';

const RECORD = `${UNFINISHED}/settings.json`;
export const STATE = `${UNFINISHED}/state.safetensors`;

const recordSchema = z.looseObject({
  modelRevision: z.string(),
  inputHash: z.string(),
  files: z.array(ownFile).optional(),
});

/** 0.1.0 did not list a checkpoint's files, so they are found by their names. */
function unlistedFiles(folder: string): string[] {
  return readdirSync(join(folder, UNFINISHED))
    .filter((name) => /^(state|best-\d+)\.safetensors$/.test(name))
    .map((name) => `${UNFINISHED}/${name}`);
}

export class CheckpointFiles {
  static readonly NAMES = [RECORD, STATE];

  private constructor(
    readonly folder: OutputFolder,
    private readonly wanted: object,
    /** The settings of the checkpoint, if there is one. */
    public settings: object | undefined,
    /** The checkpoint's files, and the record that lists them. */
    public own: string[],
  ) {}

  /** If `settings.json` is a user's own, no file here counts as a checkpoint. */
  static async read(folder: OutputFolder, wanted: object): Promise<CheckpointFiles> {
    const record = await readJson(join(folder.path, RECORD), recordSchema, '').catch(falseIfUserError);
    const own = record ? [RECORD, ...(record.files ?? unlistedFiles(folder.path))] : [];
    const hasState = own.includes(STATE) && existsSync(join(folder.path, STATE));
    return new CheckpointFiles(folder, wanted, record && hasState ? record : undefined, own);
  }

  get canResume(): boolean {
    return this.settings !== undefined && !changedSetting(this.settings, this.wanted);
  }

  /** Makes room for training from the start. The record goes last, so that nothing is ever left unlisted. */
  async discard(): Promise<void> {
    await this.folder.remove(this.own.toReversed());
    await this.folder.clear(UNFINISHED);
    [this.settings, this.own] = [undefined, []];
  }

  /** Replaces the checkpoint, but for the files that are `kept`. */
  async commit(draft: Draft, kept: readonly string[]): Promise<void> {
    const files = [...draft.names, ...kept];
    this.folder.requireFree([RECORD], this.own);
    await this.folder.commit(draft, {
      replaced: this.own.filter((name) => name !== RECORD && !kept.includes(name)),
      recordName: RECORD,
      isInterim: true,
      record: () => ({ ...this.wanted, files }),
    });
    [this.settings, this.own] = [this.wanted, [RECORD, ...files]];
  }
}
