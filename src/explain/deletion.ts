/** A check of the values: removing the players that they rank highest should lower the game's value fastest. */
import { mean, range } from '../core/arrays.js';
import { type Random, shuffled } from '../core/random.js';
import { DELETED_SHARES, type DeletionCurves } from './explanation.js';
import type { Coalition, Evaluator } from './game.js';

const RANDOM_ORDERS = 3;

/** This is an upper bound. It omits the full and the empty coalition, which are known already. */
export const DELETION_EVALUATIONS = (1 + RANDOM_ORDERS) * (DELETED_SHARES.length - 2);

function remaining(order: readonly number[], deletedShare: number): Coalition {
  const coalition = new Uint8Array(order.length).fill(1);
  for (const player of order.slice(0, Math.round(deletedShare * order.length))) coalition[player] = 0;
  return coalition;
}

export async function deletionCurves(
  game: Evaluator,
  shap: readonly number[],
  random: Random,
): Promise<DeletionCurves> {
  const players = range(game.players);
  const orders = [
    players.toSorted((a, b) => shap[b] - shap[a]),
    ...range(RANDOM_ORDERS).map(() => shuffled(players, random)),
  ];
  const values = await game.values(DELETED_SHARES.flatMap((share) => orders.map((order) => remaining(order, share))));
  const steps = DELETED_SHARES.map((_, step) => [...values.subarray(step * orders.length, (step + 1) * orders.length)]);
  return { ranked: steps.map(([ranked]) => ranked), random: steps.map(([, ...atRandom]) => mean(atRandom)) };
}
