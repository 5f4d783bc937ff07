/** Finds the model that a run was made with, for a command that runs it again. */

import { UserError } from '../core/errors.js';
import { isImported } from '../core/layers.js';
import type { ProgressListener } from '../core/progress.js';
import { statOf } from '../io/files.js';
import { withAnswers } from '../model/answers.js';
import { type Checkpoint, openCheckpoint } from '../model/checkpoint.js';
import { isFolderRevision } from '../model/files/locate.js';
import { isSameRevision } from '../model/files/revision.js';
import { withRandomWeights } from '../model/random-weights.js';
import type { RunFolder } from '../store/run/folder.js';

export function requireResidual(run: RunFolder, work: string): void {
  const { site } = run.finished('extract').settings;
  if (site)
    throw new UserError(
      `${work} moves a layer's output, but ${run.path} holds the site ${site}. Sweep without --site.`,
    );
}

/** `options.model` only says where the model has moved. Without answers of its own, it has the run's. */
export async function modelOfRun(
  run: RunFolder,
  options: { model?: string; answers?: string[]; onProgress: ProgressListener },
): Promise<{ checkpoint: Checkpoint; maxTokens: number }> {
  const { facts, settings } = run.finished('extract');
  if (isImported(settings))
    throw new UserError(`${run.path} holds states from elsewhere, and no model. Sweep the texts with a classifier.`);
  const { randomWeights } = settings;
  const answers = options.answers ?? settings.answers;
  // An untrained language model is a control for a trained one.
  if (randomWeights !== undefined && !answers)
    throw new UserError(
      `${run.path} was made with --random-weights, so its answers mean nothing. Use the trained model's run.`,
    );
  const model = options.model ?? facts.model;
  const commit = isFolderRevision(settings.modelRevision) ? undefined : settings.modelRevision;
  if (!commit && !(await statOf(model)))
    throw new UserError(`The model of ${run.path} is not at ${model}. Give its path with --model.`);
  const checkpoint = await openCheckpoint(model, options.onProgress, commit);
  if (!isSameRevision(settings.modelRevision, await checkpoint.revision()))
    throw new UserError(`${model} is not the model that ${run.path} was made with. Give that one with --model.`);
  const weighted = randomWeights === undefined ? checkpoint : withRandomWeights(checkpoint, randomWeights);
  return { checkpoint: withAnswers(weighted, answers), maxTokens: settings.maxTokens as number };
}
