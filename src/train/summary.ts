/** Declares the results of a fine-tuning run, as `training.json` holds them. */
import type { SplitName } from '../data/split.js';
import type { Comparisons } from '../stats/comparisons.js';
import type { Estimate } from '../stats/intervals.js';
import type { Scores } from '../stats/scores.js';
import type { BaselineScores } from './baselines.js';
import type { History } from './history.js';
import type { HEADS, Recipe } from './recipe.js';

/** These settings decide the trained weights. */
export interface TrainingSettings extends Recipe {
  modelRevision: string;
  maxTokens: number;
  head: (typeof HEADS)[number];
  inputHash: string;
  /** These columns name the items that the labels belong to. */
  itemColumn?: string;
  keepCheckpoints?: number;
}

/** The optional fields are absent from the results of versions that did not record them. */
export interface TrainingSummary {
  /** This version of Bettiscope trained the model. */
  version: string;
  input: string;
  /** The user's own file for that part, or null if the part was split off the input. */
  validationInput?: string | null;
  testInput?: string | null;
  columns: Record<string, string>;
  baseModel: string;
  device: string;
  settings: TrainingSettings;
  classes: string[];
  /** How many texts of each class a part has. */
  counts: Record<SplitName, number[]>;
  truncated: number;
  plannedSteps: number;
  /** The step after which the saved weights were taken. */
  bestStep: number;
  /** With `keepCheckpoints`, the steps after which a model was kept. */
  keptSteps?: number[];
  history: History;
  /** The scores are measured on the test texts. */
  scores: Record<'model' | 'uncalibrated', Scores> & BaselineScores;
  comparisons?: Comparisons;
  /** The mean probability of the predicted class, minus the accuracy. */
  overconfidence?: Estimate;
}
