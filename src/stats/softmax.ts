import { maximum, sum } from '../core/arrays.js';

export function logSumExp(values: Float64Array): number {
  const largest = maximum(values);
  return largest + Math.log(sum(values.map((value) => Math.exp(value - largest))));
}

export function softmax(logits: Float64Array): Float64Array {
  const normaliser = logSumExp(logits);
  return logits.map((logit) => Math.exp(logit - normaliser));
}

/** A class's logit minus the log-sum-exp of the others: its log odds, which stay distinct where probabilities round to 1. */
export function logitMargin(logits: Float64Array, label: number): number {
  return logits[label] - logSumExp(logits.filter((_, other) => other !== label));
}

/** The first of the most probable classes. */
export function predictedClass(logits: Float64Array): number {
  return logits.indexOf(maximum(logits));
}
