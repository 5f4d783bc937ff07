/** Declares the result of explaining a text. */

export const PLAYER_KINDS = ['word', 'sentence', 'dimension', 'feature'] as const;
export type PlayerKind = (typeof PLAYER_KINDS)[number];

export function isPartOfText(by: PlayerKind): boolean {
  return by === 'word' || by === 'sentence';
}

/** How a set of Shapley values was found. */
export type Estimator = 'exact' | 'linear' | 'gaussian-process';

/** A part of a text, in UTF-16 units. */
export interface Span {
  start: number;
  end: number;
}

export interface Player {
  /** The word or sentence, or the name of the dimension or feature. */
  text: string;
  /** Offsets into the text, in UTF-16 units; null for a dimension or a feature. */
  start: number | null;
  end: number | null;
  shap: number;
  standardError: number;
  /** The token limit cut this player off, so the model never read it and its value is 0. */
  unseen: boolean;
  /** The model cannot spell this player, or a part of it, so the value is that of the unknown token which it read there. */
  unknown?: 'whole' | 'part';
  /** The text does not have this feature, so its value is 0, and its coordinate only stands in for one. */
  lacking?: true;
  /** For a dimension, the text's coordinate in `reduced.h5`. For a feature, its value. */
  coordinate?: number;
}

/** A value must not pass for that of a word which the model never read. */
export function asRead({ text, unknown }: Pick<Player, 'text' | 'unknown'>): string {
  return unknown ? `[${unknown === 'part' ? 'partly ' : ''}unknown] ${text}` : text;
}

/** Only what the text has and the model saw can be a reason. */
export function isReason({ unseen, lacking }: Player): boolean {
  return !unseen && !lacking;
}

/** What two players add together, beyond what each adds alone: their Shapley interaction index. */
export interface Interaction {
  /** These are positions among the players, the smaller first. */
  players: [number, number];
  value: number;
  standardError: number;
}

/** The game's value as players are removed, at each of `DELETED_SHARES`. */
export interface DeletionCurves {
  /** This curve removes the largest Shapley value first. */
  ranked: number[];
  random: number[];
}

export const DELETED_SHARES = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1];

export interface Explanation {
  id: string;
  text: string;
  /** Where the second text starts, if `text` holds a pair. */
  pairStart?: number;
  /** The label is empty if the input gives none. */
  label: string;
  predicted: string;
  /** For a language model, the share of all probability that its answers hold. */
  share?: number;
  /** The class whose logit margin is explained. */
  target: string;
  /** The margin with every player absent. */
  baseValue: number;
  /** The margin of the text as it is: the base value plus all the Shapley values. */
  value: number;
  evaluations: number;
  estimator: Estimator;
  players: Player[];
  /** If they were asked for, there is one for every two players that the model has seen. */
  interactions?: Interaction[];
  /** For dimensions, this is the mean margin of the background texts themselves. */
  backgroundValue?: number;
  deletion?: DeletionCurves;
}

/** Gives a name such as "word" or "dimension-12". */
export function viewName({ by, layer }: { by: PlayerKind; layer: string | null }): string {
  return layer === null ? by : `${by}-${layer}`;
}

/** An attribution is an explanation without its text. */
export type Attribution = Omit<Explanation, 'id' | 'text' | 'label'>;
