/** Chooses the prior under which the observations are most likely: first one decay for all players, then one for each. */

import { sum } from '../../core/arrays.js';
import { dot, rowOf, rowProducts, transpose, zeros } from '../../core/matrix.js';
import { effectiveCount } from '../../stats/intervals.js';
import { minimise } from '../../stats/minimise.js';
import { fitEffects, type Observations, precisionOf, type Whitened, whiten } from './fit.js';
import { type Half, InteractionKernel, type Prior } from './kernel.js';

/** The sum of all decays ranges from interactions of three players to ones of so many that they are noise. */
const DECAYS = [0.5, 1, 2, 3.2, 5, 8, 14, 30];
/** From no separate effects to nearly nothing else. The constant of the sums is always free. */
const NOISE_RATIOS: Record<Half, number[]> = {
  differences: [1e3, 16, 4, 1, 1 / 4, 1 / 16, 1 / 64, 1 / 256, 1e-3, 1e-4, 1e-5, 1e-6, 1e-8, 1e-10],
  sums: [1e-8],
};
const PAIRWISE: Record<Half, number[]> = { differences: [0], sums: [0.1, 3, 1000] };
/** The prior is chosen on this many pairs, or on twice as many as there are players. More would hardly change it. */
const PAIRS_FOR_PRIOR = 256;
/** Fewer pairs than this for each player say too little about any one of them. */
const PAIRS_PER_DECAY = 4;
/** Decays that are fitted to a rare rule, which only a few pairs have met, would promise far too small errors. */
const FEWEST_TELLING = 10;
/** A player's log decay is expected within this of the common one, which itself may move further from its start. */
const SPREADS = { player: 1, common: 3 };
/** Slopes of the log likelihood that are this small promise no gain that matters. */
const FLAT_SLOPE = 1;

export interface ChosenPrior {
  prior: Prior;
  noiseRatio: number;
}

function bestOf(observations: Observations, priors: Prior[]): ChosenPrior {
  const candidates = priors.flatMap((prior) => {
    const whitened = whiten(observations, new InteractionKernel(prior));
    return (whitened ? NOISE_RATIOS[prior.half] : []).map((noiseRatio) => ({
      prior,
      noiseRatio,
      fit: fitEffects(whitened as Whitened, noiseRatio).logLikelihood,
    }));
  });
  return candidates.reduce((best, other) => (other.fit > best.fit ? other : best));
}

/** Gives the log likelihood, and its slopes by the logarithms of the decays and of the pairwise variance. */
export function likelihoodOf(
  observations: Observations,
  { prior, noiseRatio }: ChosenPrior,
): { value: number; byDecays: Float64Array; byPairwise: number } | undefined {
  const whitened = whiten(observations, new InteractionKernel(prior));
  if (!whitened) return undefined;
  const fit = fitEffects(whitened, noiseRatio);
  const { units, explained, duals } = precisionOf(whitened, fit);
  const [inverse, ofEffects] = [rowProducts(units, units), rowProducts(explained, explained)];
  const pairs = duals.length;
  const byAgreement = zeros(pairs, pairs);
  let [byTotal, byPairwise] = [0, 0];
  for (let first = 0; first < pairs; first++) {
    for (let second = 0; second <= first; second++) {
      const cell = first * pairs + second;
      const surprise = (duals[first] * duals[second]) / fit.scale - inverse.data[cell] + ofEffects.data[cell];
      const weight = first === second ? surprise / 2 : surprise;
      const slopes = whitened.kernel.at(whitened.agreements.data[cell]);
      byAgreement.data[cell] = weight * slopes.byAgreement;
      byTotal += weight * slopes.byTotal;
      byPairwise += weight * slopes.ofPairs;
    }
  }
  const byPlayer = transpose(observations.signs);
  const weighted = rowProducts(byPlayer, byAgreement);
  const byDecays = prior.decays.map(
    (decay, player) => decay * (byTotal + dot(rowOf(weighted, player), rowOf(byPlayer, player))),
  );
  return { value: fit.logLikelihood, byDecays, byPairwise };
}

/** The point holds each player's log decay beside the common one, and then the changes in that and in the pairwise variance. */
function refined(observations: Observations, { prior: start, noiseRatio }: ChosenPrior): Prior {
  const players = start.decays.length;
  const priorAt = (point: Float64Array): Prior => ({
    half: start.half,
    decays: start.decays.map((decay, player) => decay * Math.exp(point[player] + point[players])),
    pairwise: start.pairwise * Math.exp(point[players + 1]),
  });
  const loss = (point: Float64Array, gradient: Float64Array): number => {
    const likelihood = likelihoodOf(observations, { prior: priorAt(point), noiseRatio });
    if (!likelihood) return Infinity;
    const slopes = [...likelihood.byDecays, sum(likelihood.byDecays), likelihood.byPairwise];
    const pulls = point.map((own, at) => own / (at < players ? SPREADS.player : SPREADS.common) ** 2);
    gradient.set(pulls.map((pull, at) => pull - slopes[at]));
    return dot(point, pulls) / 2 - likelihood.value;
  };
  return priorAt(minimise(loss, new Float64Array(players + 2), FLAT_SLOPE));
}

/** Counts how many pairs the interactions really rest on. */
function tellingPairs(observations: Observations, { prior, noiseRatio }: ChosenPrior): number {
  const whitened = whiten(observations, new InteractionKernel(prior)) as Whitened;
  return effectiveCount(Array.from(fitEffects(whitened, noiseRatio).residuals, (residual) => residual * residual));
}

export function choosePrior(half: Half, { signs, values }: Observations): ChosenPrior {
  const players = signs.columns;
  const pairs = Math.min(signs.rows, Math.max(PAIRS_FOR_PRIOR, 2 * players));
  const some = {
    signs: { ...signs, rows: pairs, data: signs.data.subarray(0, pairs * players) },
    values: values.subarray(0, pairs),
  };
  const even = bestOf(
    some,
    DECAYS.flatMap((total) =>
      PAIRWISE[half].map((pairwise) => ({ half, decays: new Float64Array(players).fill(total / players), pairwise })),
    ),
  );
  const isAmple = pairs >= PAIRS_PER_DECAY * players && tellingPairs(some, even) >= FEWEST_TELLING;
  return isAmple ? bestOf(some, [refined(some, even)]) : even;
}
