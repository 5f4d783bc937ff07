/**
 * The game of a layer's reduced directions. Along an absent one, all tokens move until the text has a background text's
 * coordinate, and the rest of the network runs on from there.
 * The value is the mean margin over the background texts.
 */
import { type Matrix, rowOf } from '../core/matrix.js';
import type { FloatTensor } from '../core/tensor.js';
import { inFittingBatches } from '../engine/batching.js';
import type { Device } from '../engine/computation.js';
import { logitMargin } from '../stats/softmax.js';
import type { Coalition } from './game.js';
import type { OpenText, Subject, TextGames } from './model-game.js';
import type { SplitNetwork } from './split-network.js';

/** Positions along the orthonormal directions, [texts, directions]. */
export interface Coordinates {
  subjects: Matrix;
  background: Matrix;
}

/** Case c pairs coalition ⌊c / backgrounds⌋ with background text c mod backgrounds. */
function movesOf(
  coalitions: Coalition[],
  own: Float64Array,
  background: Matrix,
  from: number,
  to: number,
): FloatTensor {
  const data = new Float32Array((to - from) * own.length);
  for (let index = from; index < to; index++) {
    const coalition = coalitions[Math.floor(index / background.rows)];
    const other = rowOf(background, index % background.rows);
    for (let direction = 0; direction < own.length; direction++) {
      if (!coalition[direction]) data[(index - from) * own.length + direction] = other[direction] - own[direction];
    }
  }
  return { shape: [to - from, own.length], data };
}

export function dimensionGames(
  device: Device,
  network: SplitNetwork,
  subjects: readonly Subject[],
  coordinates: Coordinates,
): TextGames {
  const { background } = coordinates;
  return {
    async open(index): Promise<OpenText> {
      const own = rowOf(coordinates.subjects, index);
      const { tokens } = subjects[index];
      const states = await network.statesOf(tokens);
      const [length] = states.shape;
      const unmoved = { shape: [1, own.length], data: new Float32Array(own.length) };
      return {
        logits: (await network.logitsAfter(tokens, states, unmoved)).data,
        game: (target, onTokens) => ({
          players: own.length,
          async values(coalitions): Promise<Float64Array> {
            const totals = new Float64Array(coalitions.length);
            const cases = coalitions.length * background.rows;
            await inFittingBatches(device, cases, length, async (from, to) => {
              const moves = movesOf(coalitions, own, background, from, to);
              const logits = await network.logitsAfter(tokens, states, moves);
              for (let row = 0; row < logits.rows; row++)
                totals[Math.floor((from + row) / background.rows)] += logitMargin(rowOf(logits, row), target);
              onTokens(logits.rows * length);
            });
            return totals.map((total) => total / background.rows);
          },
        }),
      };
    },
    dispose: network.dispose,
  };
}
