/** The Shapley interaction index of every two players (Grabisch and Roubens, 1999), from a game's evaluations so far. */
import { largestMagnitude, mean } from '../core/arrays.js';
import { exactIndices } from './exact.js';
import type { Interaction } from './explanation.js';
import { complementOf, type Evaluator } from './game.js';
import type { PairSample } from './pairs.js';
import { GaussianProcess } from './process/gaussian-process.js';
import { subjectsOf } from './process/kernel.js';

/** The process is cubic in its pairs of coalitions. */
const MOST_PAIRS = 2048;
/** Sums that differ by this share of their size differ only by rounding. */
const ROUNDING = 1e-13;

async function estimate(game: Evaluator, sample: PairSample): Promise<{ values: Float64Array; errors?: Float64Array }> {
  const coalitions = sample.coalitions.slice(0, MOST_PAIRS);
  const sides = await game.values(coalitions.flatMap((coalition) => [coalition, complementOf(coalition)]));
  const sums = coalitions.map((_, pair) => sides[2 * pair] + sides[2 * pair + 1]);
  const centre = mean(sums);
  const offsets = Float64Array.from(sums, (total) => total - centre);
  const unit = largestMagnitude(offsets);
  if (unit <= ROUNDING * largestMagnitude(sides)) return { values: new Float64Array(0) };
  const process = new GaussianProcess(
    'sums',
    coalitions,
    offsets.map((offset) => offset / unit),
  );
  const { values, variances } = process.estimate([
    0,
    ...sample.weighted(1, coalitions.length).map(({ undrawn }) => undrawn),
  ]);
  return {
    values: values.map((value) => unit * value),
    errors: variances.map((variance) => unit * Math.sqrt(variance)),
  };
}

/** Without a sample, every coalition has been evaluated and the values are exact. */
export async function interactionsOf(game: Evaluator, sample: PairSample | undefined): Promise<Interaction[]> {
  const pairs = subjectsOf('sums', game.players);
  const { values, errors } = sample
    ? await estimate(game, sample)
    : { values: await exactIndices(game, pairs), errors: undefined };
  return pairs.map(([first, second], pair) => ({
    players: [first, second],
    value: values[pair] ?? 0,
    standardError: errors?.[pair] ?? 0,
  }));
}
