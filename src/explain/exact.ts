/** Shapley values by their definition, from every coalition. */
import { binomial, range } from '../core/arrays.js';
import { bitCount } from '../core/bits.js';
import type { Evaluator } from './game.js';

export async function exactShapley(game: Evaluator): Promise<Float64Array> {
  const { players } = game;
  const table = await game.values(
    range(2 ** players).map((members) => new Uint8Array(players).map((_, player) => (members >> player) & 1)),
  );
  // The chance that a player arrives to find one given coalition of each size.
  const chances = range(players).map((size) => 1 / (players * binomial(players - 1, size)));
  return new Float64Array(players).map((_, player) => {
    const own = 1 << player;
    let total = 0;
    for (let others = 0; others < table.length; others++) {
      if (!(others & own)) total += chances[bitCount(others)] * (table[others | own] - table[others]);
    }
    return total;
  });
}
