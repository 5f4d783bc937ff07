/** How many evaluations a game needs, and how many it may have. */
import { UserError } from '../core/errors.js';
import { counted } from '../core/words.js';

export const ESTIMATOR_CHOICES = ['auto', 'linear'] as const;
export type EstimatorChoice = (typeof ESTIMATOR_CHOICES)[number];

const MAX_PLAYERS = 1024;
/** Pairs grow with the square of the players, and the evaluations tell ever less about each. */
const MAX_INTERACTING = 128;
export const MAX_EVALUATIONS = 2 ** 20;
/** Every coalition is held in memory, a few times over, at a byte for each player. */
const MAX_MEMBERSHIPS = 2 ** 26;
/** Where sampling to a tolerance gives up, unless told otherwise. */
export const TOLERANCE_CAP = 16_384;
/** What explaining one text may cost unless told otherwise: about half a minute of bert-base on two cores. */
export const TOKENS_PER_TEXT = 32_768;
export const AMPLE_EVALUATIONS = 1024;

/** The regression needs a pair for each player, and eight more from which to judge the errors. */
export function minimumEvaluations(players: number): number {
  return Math.min(2 ** players, 2 * players + 16);
}

/** Useful values need about twice as many pairs as there are players. */
export function modestEvaluations(players: number): number {
  return Math.min(2 ** players, 4 * players + 32);
}

/** Spends the budget of tokens, up to an ample sample, but never takes less than a modest one. */
export function affordableEvaluations(players: number, tokensPerEvaluation: number): number {
  const affordable = Math.min(Math.floor(TOKENS_PER_TEXT / tokensPerEvaluation), AMPLE_EVALUATIONS);
  return Math.max(modestEvaluations(players), affordable);
}

/** `subject` completes "... needs at least". */
export function requireBudget(players: number, evaluations: number, subject: string, interactions = false): void {
  if (interactions && players > MAX_INTERACTING)
    throw new UserError(
      `${subject} is over the limit of ${counted(MAX_INTERACTING, 'player')} for --interactions. Use fewer, such as sentences.`,
    );
  if (players > MAX_PLAYERS)
    throw new UserError(`${subject} is over the limit of ${counted(MAX_PLAYERS, 'player')}. Group them.`);
  const [least, most] = [minimumEvaluations(players), Math.floor(MAX_MEMBERSHIPS / players)];
  if (evaluations < least)
    throw new UserError(`${subject} needs at least ${least} evaluations, not ${evaluations}. Raise --evaluations.`);
  if (evaluations > most) throw new UserError(`${subject} can have at most ${most} evaluations. Lower --evaluations.`);
}
