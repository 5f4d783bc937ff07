/** Aggregates the Shapley values of many texts, for the page and for the terminal. */
import { maximum, mean, positionsByKey, sum } from '../../core/arrays.js';
import { counted } from '../../core/words.js';
import { featureName } from '../../detect/feature-names.js';
import {
  asRead,
  DELETED_SHARES,
  type Explanation,
  isReason,
  type Player,
  type PlayerKind,
} from '../../explain/explanation.js';

export interface ExplanationStudy {
  input: string;
  model: string;
  modelRevision: string;
  device: string;
  classes: string[];
  by: PlayerKind;
  layer: string | null;
  backgroundIds: string[] | null;
  /** For dimensions, this method found them. */
  reducer?: string;
  maxTokens: number | null;
  seed: number;
  tolerance: number | null;
  textsRead: number;
  /** A model that was not shown to beat chance says so here. */
  doubt?: string;
  /** A decoder's absent words are left out, where an encoder's are masked. */
  leavesOut?: true;
  /** This is set where words were left out, and their players go by position. */
  hidesWords?: boolean;
  explanations: Explanation[];
  /** Each text has a number, which it shares with its group and its duplicates. */
  groups?: readonly number[];
}

/** A feature goes by its plain name, and any other player by its own text. */
export function shownName({ by }: Pick<ExplanationStudy, 'by'>, text: string): string {
  return by === 'feature' ? featureName(text).name : text;
}

/** A stretch of a text: a player, or what lies between two. */
export interface Stretch {
  text: string;
  player?: Player;
  /** The player's value over the largest in the text, from −1 to 1. */
  strength: number;
}

/** Cuts the whole text into stretches. The part that the model did not read is one stretch. */
export function stretchesOf({ text, players }: Explanation): Stretch[] {
  const largest = maximum(players.map(({ shap }) => Math.abs(shap))) || 1;
  const stretches: Stretch[] = [];
  let position = 0;
  const inOrder = players.toSorted((a, b) => (a.start as number) - (b.start as number));
  for (const [index, player] of inOrder.entries()) {
    if (player.unseen && inOrder[index - 1]?.unseen) continue;
    const [start, last] = [player.start as number, player.unseen ? inOrder.findLast(({ unseen }) => unseen) : player];
    stretches.push({ text: text.slice(position, start), strength: 0 });
    position = last?.end as number;
    stretches.push({ text: text.slice(start, position), player, strength: player.shap / largest });
  }
  return [...stretches, { text: text.slice(position), strength: 0 }];
}

/** The reasons, largest value in either direction first. Those of a pair's second text are named so. */
export function strongestFirst({ players, pairStart = Infinity }: Explanation): Player[] {
  return players
    .filter(isReason)
    .map((player) => ({ ...player, text: asRead(player) + ((player.start ?? 0) < pairStart ? '' : ' (2nd)') }))
    .sort((a, b) => Math.abs(b.shap) - Math.abs(a.shap));
}

export type TextValues = Pick<Explanation, 'id' | 'players'>;

/**
 * Each text's players with their values towards one class. Of two classes, one's margin is minus the other's, so every
 * text counts. Of more, only the texts that were explained for that class do.
 */
export function towardsClass(name: string, classes: readonly string[], explanations: Explanation[]): TextValues[] {
  return explanations.flatMap(({ id, target, players }) => {
    const seen = players.filter(({ unseen }) => !unseen);
    if (target === name) return [{ id, players: seen }];
    return classes.length === 2 ? [{ id, players: seen.map((player) => ({ ...player, shap: -player.shap })) }] : [];
  });
}

export interface Importance {
  text: string;
  occurrences: number;
  /** The sum of its values, over the number of texts. */
  shap: number;
}

/** The words or sentences that add most to a class's margin, whatever their case. */
export function mostImportant(texts: TextValues[], count: number): Importance[] {
  const players = texts.flatMap((text) => text.players);
  return [...positionsByKey(players.map((player) => asRead(player).normalize().toLowerCase()))]
    .map(([text, positions]) => ({
      text,
      occurrences: positions.length,
      shap: sum(positions.map((position) => players[position].shap)) / texts.length,
    }))
    .filter(({ shap }) => shap > 0)
    .sort((a, b) => b.shap - a.shap)
    .slice(0, count);
}

export function meanDeletion(explanations: Explanation[]): { share: number; ranked: number; random: number }[] {
  const curves = explanations.flatMap(({ deletion }) => deletion ?? []);
  return DELETED_SHARES.map((share, step) => ({
    share,
    ranked: mean(curves.map(({ ranked }) => ranked[step])),
    random: mean(curves.map(({ random }) => random[step])),
  }));
}

const ESTIMATOR_NAMES = {
  exact: 'exact',
  linear: 'estimated by regression',
  'gaussian-process': 'estimated by a Gaussian process',
};

/** Gives a phrase such as "exact, from 32 evaluations". */
export function describeEstimate({ estimator, evaluations }: Explanation): string {
  // A detector's values are read off its tables.
  if (evaluations === 1) return ESTIMATOR_NAMES[estimator];
  return `${ESTIMATOR_NAMES[estimator]}, from ${evaluations.toLocaleString('en-US')} evaluations`;
}

/** Warns if some standard error is still above the tolerance. */
export function toleranceShortfall(explanations: Explanation[], tolerance: number | null): string[] {
  const { length } = explanations.filter(({ players }) =>
    players.some(({ standardError }) => standardError > (tolerance ?? Infinity)),
  );
  return length > 0 ? [`${counted(length, 'text')} did not reach the tolerance of ${tolerance}.`] : [];
}
