/** Declares the results of interventions. */
import type { Estimate, Interval, Units } from '../stats/intervals.js';

export const DIRECTIONS = ['mean', 'pooled'] as const;
export type Direction = (typeof DIRECTIONS)[number];

/** The last two are controls: any direction of the same length, and the direction that shuffled labels give. */
export const INTERVENTIONS = ['steered', 'erased', 'random', 'shuffled'] as const;
export type Intervention = (typeof INTERVENTIONS)[number];

/** Each interval is a 95% one, for its own layer. */
export interface Effect {
  /** The share of the texts whose predicted class changed. */
  changed: number;
  changedInterval: Interval;
  /** The mean change in the margin of the class that was predicted before. */
  marginChange: number;
  marginChangeInterval: Interval;
  /** These are null if the run has no labels that name the model's classes. */
  accuracy: number | null;
  accuracyChange: number | null;
  accuracyChangeInterval: Interval | null;
}

export interface LayerEffects extends Record<Intervention, Effect> {
  layer: string;
  /** Steering's share of changed predictions minus random's. The intervals of all layers hold together. */
  overRandom: Estimate;
  /** Steering's root mean square change in margin over that of shuffled labels, and what chance could make it. */
  overShuffled: { ratio: number | null; limit: number };
  /** Whether steering beats both controls. */
  used: boolean;
  /** Whether it beats them in the size of its change in margin, which it can do without changing any answer. */
  movesMargin: boolean;
}

export interface Interventions {
  column: string;
  /** Numbers are cut in two at their median. */
  classes: { name: string; texts: number }[];
  /**
   * How the column was kept apart from what the model tells. It is the model's `own` label, or was fitted `within` that, or
   * never varies apart from it and so is `confounded`. With `none`, that label is unknown. A null column is the model's answers.
   */
  control: { kind: 'own' | 'within' | 'confounded' | 'none'; column: string | null };
  direction: Direction;
  texts: number;
  groups: number;
  /** 0.2.0 did not look for items. */
  units?: Units;
  /** The model's accuracy without any intervention, against the column that names its classes. */
  accuracy: (Estimate & { column: string }) | null;
  layers: LayerEffects[];
}
