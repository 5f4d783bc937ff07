/** Unfinished training on disk: the trainer's state with its history, and the best weights so far. */
import { statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../../core/errors.js';
import { bytesIn, type FloatTensor, release } from '../../core/tensor.js';
import { indexSafetensors, readTensors, writeSafetensors } from '../../io/safetensors.js';
import { UNFINISHED } from '../../model/files/sources.js';
import { bestEvaluation, type History } from '../../train/history.js';
import type { Trainer } from '../../train/trainer.js';
import { type CheckpointFiles, STATE } from './checkpoint-files.js';

type Tensors = Record<string, FloatTensor>;

/** Reads one tensor at a time, so that memory never holds two copies of the state. */
async function readInto(path: string, targets: Tensors): Promise<Record<string, string>> {
  const index = await indexSafetensors(path);
  for (const [name, { data }] of Object.entries(targets)) {
    const read = await readTensors(index, [name]);
    data.set(read[name].data);
    release(read);
  }
  return index.metadata;
}

function bestName(history: History): string {
  return `${UNFINISHED}/best-${bestEvaluation(history)?.step}.safetensors`;
}

export class Checkpoints {
  constructor(
    private readonly files: CheckpointFiles,
    private readonly trainer: Trainer,
    /** The models that are kept along the way take this much room. */
    private readonly keptBytes: number,
  ) {}

  /** Loads the last checkpoint into the trainer, if there is one of these settings. */
  async resume(): Promise<History> {
    if (!this.files.canResume) {
      await this.files.discard();
      await this.requireRoom();
      return { losses: [], evaluations: [] };
    }
    try {
      const history: History = JSON.parse((await readInto(this.pathOf(STATE), this.trainer.state)).history);
      if (bestEvaluation(history)) await indexSafetensors(this.pathOf(bestName(history)));
      return history;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      throw new UserError(
        `The checkpoint in ${this.pathOf(UNFINISHED)} is damaged or cut short. Delete ${this.pathOf(STATE)} to train from the start.`,
      );
    }
  }

  async save(history: History, isBest: boolean): Promise<void> {
    const draft = await this.files.folder.draft(UNFINISHED);
    if (isBest) await writeSafetensors(draft.output(bestName(history)), this.trainer.trained);
    await writeSafetensors(draft.output(STATE), this.trainer.state, { history: JSON.stringify(history) });
    await this.files.commit(draft, isBest || !bestEvaluation(history) ? [] : [bestName(history)]);
  }

  async restoreBest(history: History): Promise<void> {
    await readInto(this.pathOf(bestName(history)), this.trainer.trained);
  }

  private pathOf(name: string): string {
    return join(this.files.folder.path, name);
  }

  private async requireRoom(): Promise<void> {
    const { folder } = await this.files.folder.draft(UNFINISHED);
    // While a checkpoint is replaced, the old and the new one are both there.
    const needed = 2 * (bytesIn(this.trainer.state) + bytesIn(this.trainer.trained)) + this.keptBytes;
    const { bavail, bsize, blocks } = await statfs(folder);
    // Some network file systems report no size at all.
    if (blocks === 0 || bavail * bsize >= needed) return;
    const [need, free] = [Math.ceil(needed / 1e6), Math.floor((bavail * bsize) / 1e6)];
    throw new UserError(
      `Checkpoints need ${need} MB, but the disk of ${folder} has ${free} MB free. Make room, or choose another --out.`,
    );
  }
}
