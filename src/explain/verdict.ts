/** What the server says of one text. */
import type { Player, PlayerKind } from './explanation.js';

export interface ModelPrediction {
  model: string;
  label: string;
  probabilities: Record<string, number>;
  /** Whether the model read only part of the text. */
  truncated: boolean;
}

export interface ModelAttribution {
  model: string;
  by: PlayerKind;
  /** The predicted class, whose log odds are explained. */
  target: string;
  baseValue: number;
  value: number;
  players: Player[];
}

export interface Verdict {
  predictions: ModelPrediction[];
  features: Record<string, number>;
  attributions: ModelAttribution[];
  explanation: string;
  caution: string;
}
