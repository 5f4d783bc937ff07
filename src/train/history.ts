/** Records a run's losses and evaluations, and decides on early stopping. */

/** Of evaluations with the same lowest loss, the earliest is best. */
export function bestEvaluation({ evaluations }: History): Evaluation | undefined {
  return evaluations.toSorted((a, b) => a.loss - b.loss)[0];
}

export function hasStalled(history: History, patience: number): boolean {
  const best = bestEvaluation(history);
  return patience > 0 && history.evaluations.filter(({ step }) => step > (best as Evaluation).step).length >= patience;
}

export interface Evaluation {
  /** How many steps came before it. */
  step: number;
  loss: number;
  accuracy: number;
}

/** With the weights and moments, this is all that resuming needs. */
export interface History {
  /** The training loss of each finished step. */
  losses: number[];
  /** The model is evaluated on the validation texts. */
  evaluations: Evaluation[];
}
