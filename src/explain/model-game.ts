/** Declares what all games on a classifier share. Their value is the target class's logit margin. */
import { range } from '../core/arrays.js';
import type { Tokens } from '../model/tokens.js';
import type { Interaction, Player } from './explanation.js';
import type { Game } from './game.js';

export type PlayerName = Omit<Player, 'shap' | 'standardError'>;

/** A text to explain. */
export interface Subject {
  tokens: Tokens;
  /** Players that the model has not seen come last, and take no part in the game. */
  players: PlayerName[];
  /** How many tokens the network runs on to value one coalition. */
  tokensPerEvaluation: number;
}

export function seenPlayers({ players }: Subject): number {
  return players.filter(({ unseen }) => !unseen).length;
}

/** The players with their values, in the order of the text. Those that the model has not seen have 0. */
export function valuedPlayers({ players }: Subject, shap: number[], standardErrors: number[]): Player[] {
  return players
    .map((name, player) => ({ ...name, shap: shap[player] ?? 0, standardError: standardErrors[player] ?? 0 }))
    .sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
}

/** Renumbers pairs from the game's players, in which the unseen have no place, to those of `valuedPlayers`. */
export function pairsInText({ players }: Subject, interactions: readonly Interaction[]): Interaction[] {
  const order = range(players.length).sort((a, b) => (players[a].start ?? 0) - (players[b].start ?? 0));
  return interactions.map(({ players: [first, second], ...rest }) => ({
    players: [order.indexOf(first), order.indexOf(second)],
    ...rest,
  }));
}

export interface OpenText {
  /** These are the logits with every player present. */
  logits: Float64Array;
  share?: number;
  /** `onTokens` hears of each batch's tokens when it is done. */
  game(target: number, onTokens: (tokens: number) => void): Game;
}

/** A loaded network that plays the game of each subject. */
export interface TextGames {
  open(subject: number): Promise<OpenText>;
  dispose(): Promise<void>;
}
