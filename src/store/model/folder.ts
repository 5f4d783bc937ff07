/** The folder of a model that is being fine-tuned. A finished model stays until its successor is whole. */

import * as z from 'zod';
import { TRAINING_RECORD as RECORD, SEEN_TEXTS } from '../../model/checkpoint.js';
import { UNFINISHED } from '../../model/files/sources.js';
import { TOKENIZER_FILES } from '../../model/save.js';
import type { TrainingSettings, TrainingSummary } from '../../train/summary.js';
import type { Output } from '../draft.js';
import type { Inputs } from '../inputs.js';
import { OutputFolder } from '../output-folder.js';
import { areIntact, changedSetting, readVersioned, recordedFiles } from '../records.js';
import { CheckpointFiles } from './checkpoint-files.js';
import { KeptModels } from './kept-models.js';

const FORMAT = 1;
/** No program loads a folder without this file, so a half-replaced model is never read. */
const KEY = 'config.json';
/** Python reads any of the tokenizer's files that it finds, so none may be another's, even one that is not written. */
const NAMES = [
  ...[KEY, 'model.safetensors', 'tokenizer_config.json', ...TOKENIZER_FILES, SEEN_TEXTS],
  ...['README.md', 'report.html', 'splits.csv'],
];

const recordSchema = z.looseObject({
  settings: z.record(z.string(), z.unknown()),
  files: recordedFiles,
  /** The scores are absent while the model is saved and its report is not. */
  scores: z.unknown().optional(),
});

export class ModelFolder {
  private files: Record<string, number>;

  private constructor(
    private readonly folder: OutputFolder,
    private readonly settings: TrainingSettings,
    private readonly record: z.infer<typeof recordSchema> | undefined,
    readonly checkpoints: CheckpointFiles,
  ) {
    this.files = record?.files ?? {};
  }

  /** Locks the folder while `use` works on it. */
  static open<Result>(
    path: string,
    inputs: Inputs,
    settings: TrainingSettings,
    use: (folder: ModelFolder) => Promise<Result>,
  ): Promise<Result> {
    return OutputFolder.open({ path, recordName: RECORD, inputs }, async (folder) => {
      const record = folder.hasRecord ? await readVersioned(folder.recordPath, FORMAT, recordSchema) : undefined;
      return use(new ModelFolder(folder, settings, record, await CheckpointFiles.read(folder, settings)));
    });
  }

  /** The summary of a finished model with these settings, if that is here. Other work is refused unless forced. */
  async finished(force: boolean): Promise<TrainingSummary | undefined> {
    const { folder, record, checkpoints } = this;
    const own = [...(record ? [RECORD] : []), ...Object.keys(this.files), ...checkpoints.own];
    folder.requireNoInput(own);
    if (!force && !checkpoints.canResume) {
      const change = changedSetting(checkpoints.settings ?? record?.settings ?? this.settings, this.settings);
      const isOldModel = record && !changedSetting(record.settings, this.settings);
      const held = checkpoints.settings ? 'the checkpoints of unfinished training' : 'a model trained';
      if (change && !isOldModel) throw folder.refusal(`holds ${held} with ${change}`, own);
      if (record?.scores && areIntact(folder.path, record.files)) {
        const { format, files, ...summary } = record;
        return summary as unknown as TrainingSummary;
      }
      if (record) throw folder.refusal('holds a model whose files are missing or changed', own);
    }
    folder.requireFree([...NAMES, ...CheckpointFiles.NAMES], own);
    return undefined;
  }

  /** Refuses a user's files in the way of the models that are to be kept. Each has these `files`. */
  keptModels(files: readonly string[], steps: readonly number[]): KeptModels {
    const kept = new KeptModels(this.folder, files);
    this.folder.requireFree(kept.namesAt(steps), Object.keys(this.files));
    return kept;
  }

  /** Puts the model, and those kept at `steps`, in place of any older ones, so that it can be used before its report is ready. */
  async saveModel(write: (output: Output) => Promise<void>, kept: KeptModels, steps: readonly number[]): Promise<void> {
    const draft = await this.folder.draft(UNFINISHED);
    await write(draft.output);
    const isSameTraining = this.record && !changedSetting(this.record.settings, this.settings);
    const placed = kept.addTo(draft, steps, isSameTraining ? Object.keys(this.files) : []);
    await this.folder.commit(draft, {
      replaced: Object.keys(this.files).filter((name) => !placed.includes(name)),
      key: KEY,
      isInterim: true,
      record: (files) => {
        this.files = { ...files, ...Object.fromEntries(placed.map((name) => [name, this.files[name]])) };
        return { format: FORMAT, settings: this.settings, files: this.files };
      },
    });
  }

  /** Adds the report. Until then the checkpoints stay, so that an interrupted command need not train again. */
  async finish(summary: TrainingSummary, write: (output: Output) => Promise<void>): Promise<void> {
    const draft = await this.folder.draft(UNFINISHED);
    await write(draft.output);
    await this.folder.commit(draft, {
      replaced: this.checkpoints.own,
      record: (files) => ({ format: FORMAT, ...summary, files: { ...this.files, ...files } }),
    });
  }
}
