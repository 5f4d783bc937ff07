/** A trained transformer or detector, as `predict`, `explain` and `serve` all use it. */

import type { Matrix } from '../core/matrix.js';
import type { Learner } from '../data/fingerprint.js';
import type { TextOrPair } from '../data/pairs.js';
import type { LabelledText } from '../data/texts.js';
import type { Features } from '../detect/features.js';
import type { Measurer } from '../detect/measurer.js';
import type { DeviceOptions } from '../devices/choose.js';
import type { Attribution, Explanation, PlayerKind } from '../explain/explanation.js';
import type { Players } from '../explain/players.js';
import type { SolverSettings } from '../explain/solver.js';
import type { TestAccuracy } from '../explain/verdict.js';
import type { PieceStore } from '../jobs/pieces.js';
import type { Workspace } from '../store/draft.js';

export interface PredictorOptions extends DeviceOptions {
  maxTokens?: number;
  pairColumn?: string;
  answers?: string[];
}

export interface ExplanationRequest
  extends Partial<Omit<SolverSettings, 'estimator'>>,
    Pick<SolverSettings, 'estimator'> {
  /** If it is absent, the predictor chooses. */
  by?: PlayerKind;
  /** Takes the place of `by`, for players that only a run has. */
  players?: Players;
  /** The class to explain. If it is absent, each text's predicted one is. */
  target?: number;
  seed: number;
}

export interface ExplanationPlan {
  by: PlayerKind;
  /** With a workspace it resumes, and adds what the report needs. */
  explain(workspace?: Workspace): Promise<{ device: string; explanations: Explanation[] }>;
}

/** A predictor that stays in memory, and answers one text after another. */
export interface LoadedPredictor {
  /** A detector lends its measurer, so that its features need not be measured twice. */
  measurer?: Measurer;
  testAccuracy: TestAccuracy | null;
  answer(
    text: TextOrPair,
    measure: (measurer: Measurer) => Promise<Features>,
    signal?: AbortSignal,
  ): Promise<{ logits: Float64Array; truncated: boolean; by: PlayerKind; attribution: Attribution }>;
}

export interface Predictor {
  name: string;
  classes: string[];
  /** It is null for a detector, which reads whole texts. */
  maxTokens: number | null;
  learner: Learner;
  /** It goes with every answer of a detector. */
  caution?: string;
  /** It goes with every answer of a model that its own test did not show to beat chance. */
  doubt?: string;
  /** A decoder's absent words are left out, where an encoder's are masked. */
  leavesOut?: true;
  revision(): Promise<string>;
  /** Gives a row of logits for each text. A language model adds the share of all probability that its answers hold. With a store for the pieces, it resumes. */
  predict(
    texts: LabelledText[],
    store?: PieceStore,
  ): Promise<{ device: string; logits: Matrix; truncated: boolean[]; shares?: number[] }>;
  /** Refuses what cannot be explained, before any long work. */
  planExplanations(texts: LabelledText[], request: ExplanationRequest): ExplanationPlan;
  load(seed: number): Promise<LoadedPredictor>;
}
