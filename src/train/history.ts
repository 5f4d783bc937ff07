import type { Evaluation, History } from '../core/training.js';

/** The earliest with the lowest loss. */
export function bestEvaluation({ evaluations }: History): Evaluation | undefined {
  return evaluations.toSorted((a, b) => a.loss - b.loss)[0];
}

export function hasStalled(history: History, patience: number): boolean {
  const best = bestEvaluation(history);
  return patience > 0 && history.evaluations.filter(({ step }) => step > (best as Evaluation).step).length >= patience;
}
