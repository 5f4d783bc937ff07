/** Kernel SHAP on any game: exact if the budget covers every coalition, and otherwise estimated from sampled pairs. */
import { largestMagnitude, maximum, sum } from '../core/arrays.js';
import type { Random } from '../core/random.js';
import { AMPLE_EVALUATIONS, type EstimatorChoice, minimumEvaluations, modestEvaluations } from './budget.js';
import { exactIndices } from './exact.js';
import type { Estimator, Interaction } from './explanation.js';
import { complementOf, type Evaluator, type ShapleyEstimate } from './game.js';
import { interactionsOf } from './interactions.js';
import { linearEstimate, normalEquations } from './linear.js';
import { PairSample } from './pairs.js';
import { GaussianProcess } from './process/gaussian-process.js';
import { subjectsOf } from './process/kernel.js';

export interface SolverSettings {
  /** The most coalitions to evaluate, the empty and the full one included. */
  evaluations: number;
  estimator: EstimatorChoice;
  /** Stop as soon as no standard error is above this. */
  tolerance?: number;
  interactions?: boolean;
}

export interface ShapleyValues {
  /** Each player has one value. They sum to `value` minus `baseValue`. */
  shap: number[];
  standardErrors: number[];
  /** This is the value of the empty coalition. */
  baseValue: number;
  /** This is the value of all players together. */
  value: number;
  evaluations: number;
  estimator: Estimator;
  /** If they were asked for, there is one for every two players. */
  interactions?: Interaction[];
}

type NamedEstimate = ShapleyEstimate & { estimator: Estimator };

/** The Gaussian process is cubic in its pairs, so it takes about this many, or twice as many as there are players. */
const PROCESS_PAIRS = 1024;
/** Errors this small, beside the largest difference, are rounding: the regression has fitted every pair. */
const NEGLIGIBLE_VARIANCE = 1e-26;
const PERFECT_FIT = 1e-9;
/** When sampling to a tolerance, the budget grows by this factor in each round. */
const GROWTH = 1.5;

function startSample(players: number, random: Random): PairSample {
  for (;;) {
    const sample = new PairSample(players, random).growTo(minimumEvaluations(players) / 2);
    // Now and then, two players are together in every one of so few pairs.
    if (normalEquations(sample.weighted())) return sample;
  }
}

/** Pairs that the process did not see estimate its error. That correction counts as far as it is the more precise. */
function corrected(fitted: ShapleyEstimate, correction: ShapleyEstimate): ShapleyEstimate {
  const weight = sum(fitted.variances) / (sum(fitted.variances) + sum(correction.variances));
  return {
    values: fitted.values.map((value, player) => value + weight * correction.values[player]),
    variances: fitted.variances.map(
      (variance, player) => (1 - weight) ** 2 * variance + weight ** 2 * correction.variances[player],
    ),
  };
}

function processEstimate(sample: PairSample, differences: Float64Array): ShapleyEstimate {
  const { coalitions, players } = sample;
  const most = Math.max(PROCESS_PAIRS, 2 * players);
  // A remainder must be large enough to hold every size of coalition.
  const pairs = coalitions.length > 1.25 * most + 1 ? most : coalitions.length;
  const process = new GaussianProcess('differences', coalitions.slice(0, pairs), differences.subarray(0, pairs));
  const fitted = process.estimate([0, ...sample.weighted(1, pairs).map(({ undrawn }) => undrawn)]);
  if (pairs === coalitions.length) return fitted;
  const errors = differences.map((difference, pair) =>
    pair < pairs ? 0 : difference - process.predict(coalitions[pair]),
  );
  const correction = linearEstimate(sample.weighted(pairs), errors);
  return correction ? corrected(fitted, correction) : fitted;
}

/** `differences` are at most 1 in size. */
function bestEstimate(sample: PairSample, differences: Float64Array, choice: EstimatorChoice): NamedEstimate {
  const linear = linearEstimate(sample.weighted(), differences) as ShapleyEstimate;
  if (choice === 'auto' && sum(linear.variances) > NEGLIGIBLE_VARIANCE) {
    const refined = processEstimate(sample, differences);
    if (sum(refined.variances) < sum(linear.variances)) return { ...refined, estimator: 'gaussian-process' };
  }
  return { ...linear, estimator: 'linear' };
}

type Solution = Pick<ShapleyValues, 'shap' | 'standardErrors' | 'estimator'>;

async function solveSample(game: Evaluator, sample: PairSample, choice: EstimatorChoice): Promise<Solution> {
  const sides = await game.values(sample.coalitions.flatMap((coalition) => [coalition, complementOf(coalition)]));
  const differences = Float64Array.from(sample.coalitions, (_, pair) => sides[2 * pair] - sides[2 * pair + 1]);
  const unit = largestMagnitude(differences) || 1;
  const scaled = differences.map((difference) => difference / unit);
  const { values, variances, estimator } = bestEstimate(sample, scaled, choice);
  // The process meets the total only to within its jitter.
  const shortfall = (scaled[0] - sum(values)) / game.players;
  return {
    shap: Array.from(values, (value) => unit * (value + shortfall)),
    standardErrors: Array.from(variances, (variance) => unit * Math.sqrt(variance)),
    estimator,
  };
}

function meetsTolerance({ shap, standardErrors }: Solution, tolerance: number, evaluations: number): boolean {
  const largestError = maximum(standardErrors);
  // A perfect fit to a small sample may only have missed a rare rule, such as a deep branch of a tree.
  const isPerfect = largestError <= PERFECT_FIT * maximum(shap.map(Math.abs));
  return largestError <= tolerance && (!isPerfect || evaluations >= AMPLE_EVALUATIONS);
}

/** An exact solution has no sample. */
async function solveWithinBudget(
  game: Evaluator,
  settings: SolverSettings,
  random: Random,
): Promise<Solution & { sample?: PairSample }> {
  const { players } = game;
  const { evaluations, estimator, tolerance } = settings;
  let budget = tolerance === undefined ? evaluations : Math.min(evaluations, modestEvaluations(players));
  let sample: PairSample | undefined;
  while (budget < 2 ** players) {
    sample ??= startSample(players, random);
    const solution = await solveSample(game, sample.growTo(Math.floor(budget / 2)), estimator);
    if (budget === evaluations || meetsTolerance(solution, tolerance as number, budget)) return { ...solution, sample };
    budget = Math.min(evaluations, Math.ceil(GROWTH * budget));
  }
  const shap = Array.from(await exactIndices(game, subjectsOf('differences', players)));
  return { shap, standardErrors: shap.map(() => 0), estimator: 'exact' };
}

/** The budget must have passed `requireBudget`. */
export async function solve(game: Evaluator, settings: SolverSettings, random: Random): Promise<ShapleyValues> {
  const { sample, ...solution } = await solveWithinBudget(game, settings, random);
  const nobody = new Uint8Array(game.players);
  const [baseValue, value] = await game.values([nobody, complementOf(nobody)]);
  const pairwise = settings.interactions && { interactions: await interactionsOf(game, sample) };
  return { ...solution, baseValue, value, evaluations: game.evaluations, ...pairwise };
}
