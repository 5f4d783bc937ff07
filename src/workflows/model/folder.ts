/** The folder of a model that is being fine-tuned. A finished model stays until its successor is whole. */
import { existsSync, readdirSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { UserError } from '../../core/errors.js';
import { moveFiles, readJson, removeIfEmpty, sizesOfFiles, toJson, writeAtomically } from '../../io/files.js';
import { isLockName } from '../../io/lock.js';
import { UNFINISHED } from '../../model/checkpoint.js';
import { TOKENIZER_FILES } from '../../model/save.js';
import type { TrainingSettings, TrainingSummary } from '../../report/training-summary.js';
import { areIntact, changedSetting, ownFile, readVersioned } from '../records.js';
import { STATE_FILE } from './checkpoints.js';

export const MODEL_FORMAT = 1;
export const RECORD = 'training.json';

const settingsSchema = z.record(z.string(), z.unknown());
const recordSchema = z.looseObject({ settings: settingsSchema, files: z.record(ownFile, z.number()) });

type ModelRecord = TrainingSummary & { format: number; files: Record<string, number> };

export class ModelFolder {
  readonly checkpoints: string;
  /** Where the new model is put together. */
  readonly staging: string;
  private readonly settingsPath: string;

  constructor(
    readonly path: string,
    private readonly settings: TrainingSettings,
    private readonly force: boolean,
  ) {
    this.checkpoints = join(path, UNFINISHED);
    this.staging = join(this.checkpoints, 'model');
    this.settingsPath = join(this.checkpoints, 'settings.json');
  }

  /** The summary of a finished model with these settings, if that is here. Anything else is refused unless forced. */
  async finished(): Promise<TrainingSummary | undefined> {
    const record = await this.readRecord();
    if (this.force) return undefined;
    const unfinished = await this.unfinishedSettings();
    const change = changedSetting(unfinished ?? record?.settings ?? this.settings, this.settings);
    const isOldModel = record && !changedSetting(record.settings, this.settings);
    if (unfinished && !change) return undefined;
    if (change && !isOldModel) {
      const held = unfinished ? 'the checkpoints of unfinished training' : 'a model trained';
      throw new UserError(
        `${this.path} holds ${held} with ${change}. Add --force to discard that, or use another --out.`,
      );
    }
    if (record && areIntact(this.path, record.files)) {
      const { format, files, ...summary } = record;
      return summary;
    }
    if (record)
      throw new UserError(`Files of the model in ${this.path} are missing or changed. Add --force to train it again.`);
    const isOurs = (name: string): boolean =>
      isLockName(name) ||
      (name === UNFINISHED && readdirSync(this.checkpoints).some((file) => file.startsWith('settings.json')));
    await removeIfEmpty(this.checkpoints);
    const other = (await readdir(this.path)).find((name) => !isOurs(name) && !name.startsWith('.'));
    if (other) throw new UserError(`${this.path} already holds ${other}. Choose an empty --out, or add --force.`);
    return undefined;
  }

  /** Keeps checkpoints that have these settings, and drops any others. */
  async begin(): Promise<void> {
    const unfinished = await this.unfinishedSettings();
    if (!unfinished || changedSetting(unfinished, this.settings))
      await rm(this.checkpoints, { recursive: true, force: true });
    await rm(this.staging, { recursive: true, force: true });
    await writeAtomically(this.settingsPath, toJson(this.settings));
  }

  /** Puts the staged model in place. If this is interrupted, the checkpoints are still there to stage it again. */
  async finish(summary: TrainingSummary): Promise<void> {
    const files = await sizesOfFiles(this.staging);
    await writeAtomically(join(this.staging, RECORD), toJson({ format: MODEL_FORMAT, ...summary, files }));
    // Without config.json nothing loads the folder, so it goes first and comes back last.
    const old = ['config.json', ...TOKENIZER_FILES, ...Object.keys((await this.readRecord())?.files ?? {})];
    for (const name of old) await rm(join(this.path, name), { force: true });
    await removeIfEmpty(join(this.path, 'figures'));
    await moveFiles(this.staging, this.path, [
      ...Object.keys(files).filter((name) => name !== 'config.json'),
      RECORD,
      'config.json',
    ]);
    await rm(join(this.checkpoints, STATE_FILE));
    await rm(this.checkpoints, { recursive: true });
  }

  private async readRecord(): Promise<ModelRecord | undefined> {
    const path = join(this.path, RECORD);
    return existsSync(path)
      ? ((await readVersioned(path, MODEL_FORMAT, recordSchema)) as unknown as ModelRecord)
      : undefined;
  }

  /** Training that has not reached its first checkpoint has nothing to lose. */
  private async unfinishedSettings(): Promise<Record<string, unknown> | undefined> {
    return existsSync(join(this.checkpoints, STATE_FILE))
      ? readJson(this.settingsPath, settingsSchema, `Delete ${this.checkpoints} to train from the start.`)
      : undefined;
  }
}
