import { maximum, sum } from '../core/arrays.js';

export function logSumExp(values: Float64Array): number {
  // Plain loops, since every fit calls this for every case at every step.
  let largest = -Infinity;
  for (let at = 0; at < values.length; at++) if (values[at] > largest) largest = values[at];
  let total = 0;
  for (let at = 0; at < values.length; at++) total += Math.exp(values[at] - largest);
  return largest + Math.log(total);
}

export function softmax(logits: Float64Array): Float64Array {
  const normaliser = logSumExp(logits);
  return logits.map((logit) => Math.exp(logit - normaliser));
}

/** Returns a class's log odds against the rest, which stay distinct where probabilities round to 1. */
export function logitMargin(logits: Float64Array, label: number): number {
  return logits[label] - logSumExp(logits.filter((_, other) => other !== label));
}

/** Computes every class's margin, in one pass over the logits. */
export function logitMargins(logits: Float64Array): Float64Array {
  const top = predictedClass(logits);
  const odds = logits.map((logit) => Math.exp(logit - logits[top]));
  const total = sum(odds);
  // Only the largest can cancel the total when it is taken away.
  return logits.map((logit, label) =>
    label === top ? logitMargin(logits, top) : logit - logits[top] - Math.log(total - odds[label]),
  );
}

/** A tie goes to the first class. */
export function predictedClass(logits: Float64Array): number {
  return logits.indexOf(maximum(logits));
}
