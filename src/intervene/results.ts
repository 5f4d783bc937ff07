/** Declares the results of interventions. */
import type { TaskScore } from '../data/task.js';
import type { Estimate, Interval, Units } from '../stats/intervals.js';

export const DIRECTIONS = ['mean', 'pooled'] as const;
export type Direction = (typeof DIRECTIONS)[number];

/** An edit changes the span's tokens, or all of a text's. */
export const EDITED_TOKENS = ['span', 'all'] as const;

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
  /** Whether the answers tell less of the column after erasing it than before, and than after erasing other directions. Results before 0.4.0 lack it. */
  needed?: boolean;
}

/** What all kinds of results say of their trial. */
export interface Conditions {
  column: string;
  direction: Direction;
  /** Results without this changed all tokens. */
  tokens?: (typeof EDITED_TOKENS)[number];
  /** The run has no span, so it cannot tell which token holds the column. */
  lacksSpan?: boolean;
  /** For a language model, how well it does the task that its answers set. */
  task?: TaskScore;
  texts: number;
}

export interface Interventions extends Conditions {
  /** Numbers are cut in two at their median. */
  classes: { name: string; texts: number }[];
  /**
   * How the column was kept apart from what the model tells. It is the model's `own` label, or was fitted `within` that, or
   * never varies apart from it and so is `confounded`. With `none`, that label is unknown, and a column that is the `span` needs no control.
   * A null column is the model's answers.
   */
  control: { kind: 'own' | 'within' | 'confounded' | 'span' | 'none'; column: string | null };
  groups: number;
  /** 0.2.0 did not look for items. */
  units?: Units;
  /** The model's accuracy without any intervention, against the column that names its classes. */
  accuracy: (Estimate & { column: string }) | null;
  layers: LayerEffects[];
}

/** Each moves a text from its own value towards a target. The last three test the ring: two controls, and a target that its centroid had no part in. */
export const SHIFTS = ['whole', 'ring', 'rest', 'shuffledRing', 'random', 'unseen'] as const;
export type Shift = (typeof SHIFTS)[number];

export interface ShiftEffect {
  /** The share of the divergence from the model's own answers for the target that the shift removes. */
  effect: number;
  /** This is a 95% interval over templates. */
  interval: Interval;
  /** The share of the texts whose answer changed. */
  changed: number;
}

export interface RingLayer extends Record<Shift, ShiftEffect> {
  layer: string;
  /** Whether the ring's shift helps, and does more than in shuffled orders. */
  usesRing: boolean;
  /**
   * How much more a turn does for its target than for the value as far the other way, the mean of that in shuffled orders, and
   * the p-value that is corrected across layers. A cycle of few values has no test.
   */
  amongOrders?: { lead: number; shuffled: number; p: number };
}

/** One text's answers as its place on the ring goes once round. */
export interface Dial {
  id: string;
  value: string;
  answers: string[];
  /** For each layer, a row of probabilities for each of equally spaced turns. */
  layers: Record<string, number[][]>;
}

export interface RingUse extends Conditions {
  /** The column's values in their order. */
  cycle: string[];
  /** Those are the remainders of numbers by this period. */
  period?: number;
  /** The values leave uneven gaps in the period, but were steered as evenly spaced. */
  isUneven?: boolean;
  /** Templates that share a group count as one. */
  templates: number;
  /** The mean divergence in nats that there is to remove. */
  divergence: number;
  /** So many shuffled orders were tried, each on so many texts. */
  orders: { count: number; texts: number };
  layers: RingLayer[];
  dial: Dial;
}

export function isRingUse(results: Interventions | RingUse): results is RingUse {
  return 'cycle' in results;
}
