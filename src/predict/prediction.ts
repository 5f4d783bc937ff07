/** A text's class and probabilities, from its logits. */
import { predictedClass, softmax } from '../stats/softmax.js';

/** An empty text keeps its place, with an empty label and no probabilities or logits. */
export interface Prediction {
  id: string;
  text: string;
  /** The second text, if this is a pair. */
  textPair?: string;
  label: string;
  probabilities: Record<string, number>;
  /** The logits are in the order of the classes. */
  logits: number[];
  /** For a language model, the share of all probability that its answers hold. */
  share?: number;
  truncated: boolean;
}

export function predictionOf(
  classes: readonly string[],
  logits: Float64Array,
): Omit<Prediction, 'id' | 'text' | 'truncated'> {
  const probabilities = Object.fromEntries(
    Array.from(softmax(logits), (probability, label) => [classes[label], probability]),
  );
  return { label: classes[predictedClass(logits)], probabilities, logits: Array.from(logits) };
}
