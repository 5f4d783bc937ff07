/**
 * Unfinished training on disk. `state.safetensors` is replaced whole and holds the history too, so the two always
 * agree. It names the best weights by their step, and older ones are deleted only after it.
 */
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { sum } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { type FloatTensor, release } from '../../core/tensor.js';
import type { History } from '../../core/training.js';
import { indexSafetensors, readTensors, writeSafetensors } from '../../io/safetensors.js';
import { bestEvaluation } from '../../train/history.js';
import type { Trainer } from '../../train/trainer.js';

export const STATE_FILE = 'state.safetensors';

type Tensors = Record<string, FloatTensor>;

/** One tensor at a time, so that memory never holds two copies of the state. */
async function readInto(path: string, targets: Tensors): Promise<Record<string, string>> {
  const index = await indexSafetensors(path);
  for (const [name, { data }] of Object.entries(targets)) {
    const read = await readTensors(index, [name]);
    data.set(read[name].data);
    release(read);
  }
  return index.metadata;
}

function bytesIn(tensors: Tensors): number {
  return sum(Object.values(tensors).map(({ data }) => data.byteLength));
}

export class Checkpoints {
  private readonly statePath: string;

  constructor(
    private readonly folder: string,
    private readonly trainer: Trainer,
  ) {
    this.statePath = join(folder, STATE_FILE);
  }

  /** Loads the last checkpoint into the trainer, if there is one. */
  async resume(): Promise<History> {
    if (!existsSync(this.statePath)) {
      await this.requireRoom();
      return { losses: [], evaluations: [] };
    }
    try {
      const history: History = JSON.parse((await readInto(this.statePath, this.trainer.state)).history);
      if (bestEvaluation(history)) await indexSafetensors(this.bestPath(history));
      return history;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      throw new UserError(
        `The checkpoint in ${this.folder} is damaged or cut short. Delete that folder to train from the start.`,
      );
    }
  }

  async save(history: History, isBest: boolean): Promise<void> {
    if (isBest) await writeSafetensors(this.bestPath(history), this.trainer.trained);
    await writeSafetensors(this.statePath, this.trainer.state, { history: JSON.stringify(history) });
    for (const name of await readdir(this.folder)) {
      if (name.startsWith('best-') && join(this.folder, name) !== this.bestPath(history))
        await rm(join(this.folder, name));
    }
  }

  async restoreBest(history: History): Promise<void> {
    await readInto(this.bestPath(history), this.trainer.trained);
  }

  private bestPath(history: History): string {
    return join(this.folder, `best-${bestEvaluation(history)?.step}.safetensors`);
  }

  private async requireRoom(): Promise<void> {
    await mkdir(this.folder, { recursive: true });
    // While a checkpoint is replaced, the old and the new one are both there.
    const needed = 2 * (bytesIn(this.trainer.state) + bytesIn(this.trainer.trained));
    const { bavail, bsize, blocks } = await statfs(this.folder);
    // Some network file systems report no size at all.
    if (blocks === 0 || bavail * bsize >= needed) return;
    const [need, free] = [Math.ceil(needed / 1e6), Math.floor((bavail * bsize) / 1e6)];
    throw new UserError(
      `Checkpoints need ${need} MB, but the disk of ${this.folder} has ${free} MB free. Make room, or choose another --out.`,
    );
  }
}
