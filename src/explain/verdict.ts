/** Declares the server's answer for one text. */
import { percent } from '../core/words.js';
import type { Attribution, PlayerKind } from './explanation.js';

/** A model's accuracy on the test texts of its own training, with its 95% interval. */
export interface TestAccuracy {
  value: number;
  interval: [number, number];
  texts: number;
  /** Whether it was shown to beat chance there. It is null for a model that was saved without that test. */
  beatsChance: boolean | null;
}

export function doubtOf(test: TestAccuracy | null | undefined, model = 'The model'): string | undefined {
  return test?.beatsChance === false
    ? `${model} was not shown to beat chance on its own test texts, so its answers and their reasons may be noise.`
    : undefined;
}

export function shareWords(share: number): string {
  return `The answers hold ${share < 0.005 ? 'under 1%' : percent(share)} of the model’s probability`;
}

export interface ModelPrediction {
  model: string;
  label: string;
  probabilities: Record<string, number>;
  /** For a language model, the share of all probability that its answers hold. */
  share?: number;
  /** Whether the model read only part of the text. */
  truncated: boolean;
  /** It is null for a model that was trained elsewhere. */
  testAccuracy: TestAccuracy | null;
}

/** `target` is the predicted class. */
export interface ModelAttribution extends Pick<Attribution, 'target' | 'baseValue' | 'value' | 'players'> {
  model: string;
  by: PlayerKind;
  leavesOut?: true;
}

export interface Verdict {
  predictions: ModelPrediction[];
  features: Record<string, number>;
  attributions: ModelAttribution[];
  explanation: string;
  caution: string;
}
