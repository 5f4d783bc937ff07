/** The models that `--keep-checkpoints` keeps, in folders named as Hugging Face's Trainer names them. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../core/errors.js';
import { UNFINISHED } from '../../model/files/sources.js';
import { type Draft, type Output, stagedPath } from '../draft.js';
import type { OutputFolder } from '../output-folder.js';
import { STATE } from './checkpoint-files.js';

export function keptName(step: number): string {
  return `checkpoint-${step}`;
}

/** A kept model waits as a draft until the final one is whole, so that an older training's stay until then. */
export class KeptModels {
  /** `files` are those of one model. */
  constructor(
    private readonly folder: OutputFolder,
    private readonly files: readonly string[],
  ) {}

  namesAt(steps: readonly number[]): string[] {
    return steps.flatMap((step) => this.files.map((file) => `${keptName(step)}/${file}`));
  }

  async save(step: number, write: (output: Output) => Promise<void>): Promise<void> {
    const { output } = await this.folder.draft(UNFINISHED);
    await write((file) => output(`${keptName(step)}/${file}`));
  }

  /** Adds the waiting files to a draft, and returns the rest, which an interrupted command has already put in place. */
  addTo(draft: Draft, steps: readonly number[], inPlace: readonly string[]): string[] {
    const placed: string[] = [];
    for (const name of this.namesAt(steps)) {
      if (existsSync(stagedPath(draft.folder, name))) draft.output(name);
      else if (inPlace.includes(name)) placed.push(name);
      else
        throw new UserError(
          `The unfinished training has lost ${name}. Delete ${join(this.folder.path, STATE)} to train from the start.`,
        );
    }
    return placed;
  }
}
