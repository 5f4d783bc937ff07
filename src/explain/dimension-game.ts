/**
 * The game of a layer's reduced directions. Along an absent one, all tokens move until the text has a background text's
 * coordinate, and the rest of the network runs on from there.
 * The value is the mean margin over the background texts.
 */

import { range } from '../core/arrays.js';
import { asMatrix, type Matrix, rowOf, rowProducts, transpose, zeros } from '../core/matrix.js';
import { inFittingBatches } from '../engine/batching.js';
import type { Device } from '../engine/computation.js';
import { padBatch } from '../model/batch.js';
import type { LayeredNetwork } from '../model/layered-network.js';
import { logitMargin } from '../stats/softmax.js';
import type { Coalition } from './game.js';
import type { OpenText, Subject, TextGames } from './model-game.js';

/** Positions along the orthonormal directions, [texts, directions]. */
export interface Coordinates {
  subjects: Matrix;
  background: Matrix;
  /** The directions of the `layer`, one in each row. */
  basis: Matrix;
  layer: string;
  /** A language model's answers hold these shares of all probability. */
  shares?: number[];
}

/** Case c pairs coalition ⌊c / backgrounds⌋ with background text c mod backgrounds. */
function movesOf(coalitions: Coalition[], own: Float64Array, background: Matrix, from: number, to: number): Matrix {
  const data = new Float64Array((to - from) * own.length);
  for (let index = from; index < to; index++) {
    const coalition = coalitions[Math.floor(index / background.rows)];
    const other = rowOf(background, index % background.rows);
    for (let direction = 0; direction < own.length; direction++) {
      if (!coalition[direction]) data[(index - from) * own.length + direction] = other[direction] - own[direction];
    }
  }
  return { rows: to - from, columns: own.length, data };
}

export function dimensionGames(
  device: Device,
  network: LayeredNetwork,
  subjects: readonly Subject[],
  coordinates: Coordinates,
): TextGames {
  const { spec, layers } = network;
  const { background, shares } = coordinates;
  const [cut, axes] = [layers.indexOf(coordinates.layer), transpose(coordinates.basis)];
  return {
    async open(index): Promise<OpenText> {
      const own = rowOf(coordinates.subjects, index);
      const { tokens } = subjects[index];
      const whole = padBatch(spec, [tokens]);
      const states = await network.advance(0, cut, await network.embed(whole), whole);
      // Where nothing reads the other tokens, there is only the one that is read.
      const read = states.shape.length > 2 ? tokens : { ids: tokens.ids.subarray(0, 1) };
      const { length } = read.ids;
      const logitsAfter = async (moves: Matrix): Promise<Matrix> => {
        const batch = padBatch(spec, new Array(moves.rows).fill(read), { editedFrom: () => 0 });
        const shifts = rowProducts(moves, axes);
        const copies = range(moves.rows).map((row) => ({
          first: 0,
          from: 0,
          to: length,
          edit: { shift: rowOf(shifts, row) },
        }));
        return asMatrix(await network.editedLogits(cut, { ...states, shape: [length, axes.rows] }, copies, batch));
      };
      return {
        logits: (await logitsAfter(zeros(1, own.length))).data,
        share: shares?.[index],
        game: (target, onTokens) => ({
          players: own.length,
          async values(coalitions): Promise<Float64Array> {
            const totals = new Float64Array(coalitions.length);
            const cases = coalitions.length * background.rows;
            await inFittingBatches(device, cases, length, async (from, to) => {
              const logits = await logitsAfter(movesOf(coalitions, own, background, from, to));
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
