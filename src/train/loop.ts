/** The training loop steps, evaluates and saves checkpoints until the schedule ends or the validation loss stalls. */
import { mean } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import type { ProgressListener } from '../core/progress.js';
import { allFinite } from '../core/tensor.js';
import { percent } from '../core/words.js';
import { bestEvaluation, type Evaluation, type History, hasStalled } from './history.js';
import type { Schedule } from './schedule.js';
import type { Trainer } from './trainer.js';

export interface Training {
  trainer: Trainer;
  schedule: Schedule;
  patience: number;
  /** The loop appends to the history as it goes. */
  history: History;
  checkpointSeconds: number;
  validate(): Promise<Omit<Evaluation, 'step'>>;
  /** Saves the trainer's state and the history. `isBest` says that these weights are the best so far. */
  save(isBest: boolean): Promise<void>;
  /** The weights are kept after these steps, and also where training stops before the last of them. */
  keptSteps: readonly number[];
  keep(step: number): Promise<void>;
}

const SHOWN_LOSSES = 10;

function describe({ losses, evaluations }: History): string {
  const last = evaluations.at(-1);
  const validation = last ? `, validation ${last.loss.toFixed(3)} (${percent(last.accuracy)})` : '';
  return losses.length > 0 ? `loss ${mean(losses.slice(-SHOWN_LOSSES)).toFixed(3)}${validation}` : '';
}

function diverged(step: number): UserError {
  return new UserError(
    `The loss or the weights stopped being finite at step ${step + 1}. Any earlier checkpoint is kept. Start again with a lower --learning-rate and --force.`,
  );
}

/** Lists the steps after which a finished training has kept its weights. */
export function stepsKept(planned: readonly number[], { losses: { length: last } }: History): number[] {
  return planned.length > 0 ? [...planned.filter((step) => step < last), last] : [];
}

export async function train(training: Training, listener: ProgressListener): Promise<void> {
  const { trainer, schedule, history, keptSteps } = training;
  const report = (): void =>
    listener({
      kind: 'progress',
      task: 'train',
      unit: 'steps',
      done: history.losses.length,
      total: schedule.steps,
      detail: describe(history),
    });
  let lastSaved = performance.now();
  report();
  if (history.losses.length === 0 && keptSteps.length > 0) await training.keep(0);
  for (let step = history.losses.length; step < schedule.steps && !hasStalled(history, training.patience); step++) {
    const { loss, gradientNorm } = await trainer.step({
      step,
      examples: schedule.examplesAt(step),
      learningRate: schedule.learningRateAt(step),
      usesDropout: schedule.usesDropoutAt(step),
    });
    const evaluation = schedule.evaluatesAfter(step) ? { step: step + 1, ...(await training.validate()) } : undefined;
    if (!Number.isFinite(loss + gradientNorm + (evaluation?.loss ?? 0))) throw diverged(step);
    history.losses.push(loss);
    if (evaluation) history.evaluations.push(evaluation);
    const isKept = keptSteps.includes(step + 1) || (keptSteps.length > 0 && hasStalled(history, training.patience));
    const isSaved = evaluation || performance.now() - lastSaved >= 1000 * training.checkpointSeconds;
    if (isKept || isSaved) {
      await trainer.fetch();
      if (!Object.values(trainer.trained).every(allFinite)) throw diverged(step);
    }
    // This comes first, so that a resumed run never starts after a model that it still owes.
    if (isKept) await training.keep(step + 1);
    if (isSaved) {
      await training.save(evaluation !== undefined && evaluation === bestEvaluation(history));
      lastSaved = performance.now();
    }
    report();
  }
}
