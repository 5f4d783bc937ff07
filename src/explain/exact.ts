/** Shapley values and interaction indices by their definition, from every coalition. */
import { binomial, bitCount, range, sum } from '../core/arrays.js';
import type { Evaluator } from './game.js';

/** Each subject is one player, for its Shapley value, or two, for their interaction. */
export async function exactIndices(game: Evaluator, subjects: readonly number[][]): Promise<Float64Array> {
  const { players } = game;
  const table = await game.values(
    range(2 ** players).map((members) => new Uint8Array(players).map((_, player) => (members >> player) & 1)),
  );
  return Float64Array.from(subjects, (subject) => {
    const [own, first] = [sum(subject.map((player) => 1 << player)), 1 << subject[0]];
    const rest = players - subject.length;
    // The chance that the subject arrives to find one given coalition of each size.
    const chances = range(rest + 1).map((size) => 1 / ((rest + 1) * binomial(rest, size)));
    let total = 0;
    for (let others = 0; others < table.length; others++) {
      if (others & own) continue;
      const gain = table[others | own] - table[others | (own ^ first)];
      total += chances[bitCount(others)] * (own === first ? gain : gain - table[others | first] + table[others]);
    }
    return total;
  });
}
