/**
 * Shapley values of a Gaussian process fitted to the pairs' differences. The game is taken to be an effect for each
 * player plus interactions, which Kernel SHAP's regression would treat as noise. The effects are solved for apart from
 * the interactions' kernel, so that a game that is all but additive loses no digits.
 */
import { range } from '../core/arrays.js';
import { Cholesky } from '../core/cholesky.js';
import { addMultiple, dot, identity, type Matrix, rowOf, rowProducts, transpose, zeros } from '../core/matrix.js';
import type { Coalition, ShapleyEstimate } from './game.js';
import { InteractionKernel, packed } from './interaction-kernel.js';

/** The candidate decays range from interactions of three players to ones of so many that they are noise. */
const DECAYS = [0.5, 1, 2, 3.2, 5, 8, 14, 30];
/** The interactions' variance over that of all effects together: from no separate effects to nearly nothing else. */
const NOISE_RATIOS = [1e3, 16, 4, 1, 1 / 4, 1 / 16, 1 / 64, 1 / 256, 1e-3, 1e-4, 1e-5, 1e-6, 1e-8, 1e-10];
/** Keeps the kernel of a nearly complete sample positive definite. */
const JITTER = 1e-8;
/** The prior is chosen on this many pairs, or on twice as many as there are players. More would hardly change it. */
const PAIRS_FOR_PRIOR = 384;

/** The observations, transformed so that their interactions are independent and of equal variance. */
interface Whitened {
  kernel: InteractionKernel;
  factor: Cholesky;
  /** +1 for a member and −1 for the rest, [players, pairs]. */
  signs: Matrix;
  differences: Float64Array;
  /** This is the Gram matrix of the signs, [players, players]. */
  products: Matrix;
}

/** A ridge regression of the whitened differences on the signs. */
interface EffectsFit {
  equations: Cholesky;
  effects: Float64Array;
  residuals: Float64Array;
  /** The interactions' variance, in units of the kernel. */
  scale: number;
  logLikelihood: number;
}

function whiten(coalitions: readonly Coalition[], differences: Float64Array, decay: number): Whitened {
  const players = coalitions[0].length;
  const kernel = new InteractionKernel(players, decay);
  const factor = Cholesky.of(kernel.amongPairs(coalitions.map(packed)), JITTER) as Cholesky;
  const byPair = zeros(coalitions.length, players);
  for (const [pair, coalition] of coalitions.entries()) rowOf(byPair, pair).set(signsOf(coalition));
  const signs = factor.whitenRows(transpose(byPair));
  return { kernel, factor, signs, differences: factor.whiten(differences), products: rowProducts(signs, signs) };
}

function signsOf(coalition: Coalition): Float64Array {
  return new Float64Array(coalition).map((present) => 2 * present - 1);
}

function timesVector(matrix: Matrix, vector: Float64Array): Float64Array {
  return new Float64Array(matrix.rows).map((_, row) => dot(rowOf(matrix, row), vector));
}

/** `start` plus `factor` times the rows of the matrix, each with its weight. */
function plusRows(start: Float64Array, factor: number, matrix: Matrix, weights: Float64Array): Float64Array {
  const result = start.slice();
  for (let row = 0; row < matrix.rows; row++) addMultiple(result, factor * weights[row], rowOf(matrix, row));
  return result;
}

function fitEffects({ factor, signs, differences, products }: Whitened, noiseRatio: number): EffectsFit {
  const { rows: players, columns: pairs } = signs;
  const ridge = players * noiseRatio;
  const equations = Cholesky.of(products, ridge) as Cholesky;
  const effects = equations.solve(timesVector(signs, differences));
  const residuals = plusRows(differences, -1, signs, effects);
  const scale = (dot(residuals, residuals) + ridge * dot(effects, effects)) / pairs;
  const logDeterminant = factor.logDeterminant + equations.logDeterminant - players * Math.log(ridge);
  return { equations, effects, residuals, scale, logLikelihood: -(pairs * Math.log(scale) + logDeterminant) / 2 };
}

/** The prior under which the observations are most likely. */
function choosePrior(coalitions: readonly Coalition[], differences: Float64Array): { decay: number; ratio: number } {
  const pairs = Math.max(PAIRS_FOR_PRIOR, 2 * coalitions[0].length);
  const candidates = DECAYS.flatMap((decay) => {
    const whitened = whiten(coalitions.slice(0, pairs), differences.subarray(0, pairs), decay);
    return NOISE_RATIOS.map((ratio) => ({ decay, ratio, fit: fitEffects(whitened, ratio).logLikelihood }));
  });
  return candidates.reduce((best, other) => (other.fit > best.fit ? other : best));
}

export class GaussianProcess {
  private readonly whitened: Whitened;
  private readonly fit: EffectsFit;
  /** Each pair's unit vector, whitened. Products with these undo the whitening. */
  private readonly units: Matrix;
  /** Each pair's weight in the fitted interactions. */
  private readonly duals: Float64Array;
  private readonly pairs: Int32Array[];

  /** The coalitions must tell every player from the others. */
  constructor(
    private readonly coalitions: readonly Coalition[],
    differences: Float64Array,
  ) {
    const { decay, ratio } = choosePrior(coalitions, differences);
    this.whitened = whiten(coalitions, differences, decay);
    this.fit = fitEffects(this.whitened, ratio);
    this.units = this.whitened.factor.whitenRows(identity(coalitions.length));
    this.duals = timesVector(this.units, this.fit.residuals);
    this.pairs = coalitions.map(packed);
  }

  /** The difference that is expected of another pair. */
  predict(coalition: Coalition): number {
    const { pairs, duals, whitened } = this;
    const own = packed(coalition);
    let total = dot(signsOf(coalition), this.fit.effects);
    for (let pair = 0; pair < pairs.length; pair++) total += duals[pair] * whitened.kernel.covariance(own, pairs[pair]);
    return total;
  }

  /**
   * A variance is the mean of the posterior's, which trusts the prior, and the jackknife's, which holds out each pair in
   * turn and does not. `undrawn` is each pair's finite population correction.
   */
  estimate(undrawn: readonly number[]): ShapleyEstimate {
    const { kernel, factor, signs } = this.whitened;
    const { equations, effects, residuals, scale } = this.fit;
    const covariances = factor.whitenRows(kernel.withValues(this.coalitions));
    const values = timesVector(covariances, residuals).map((interactions, player) => interactions + effects[player]);
    const { priorVariance } = kernel;
    const heldOutErrors = this.heldOutErrors();
    const variances = values.map((_, player) => {
      const own = rowOf(covariances, player);
      const throughEffects = timesVector(signs, own).map((product, other) => Number(other === player) - product);
      const solved = equations.solve(throughEffects);
      const posterior = scale * Math.max(0, priorVariance - dot(own, own) + dot(throughEffects, solved));
      const influences = timesVector(this.units, plusRows(own, 1, signs, solved));
      const jackknife = influences.reduce(
        (total, influence, pair) => total + undrawn[pair] * (influence * heldOutErrors[pair]) ** 2,
        0,
      );
      return (posterior + jackknife) / 2;
    });
    return { values, variances };
  }

  /** How far each pair's difference is from what the other pairs predict, in closed form. */
  private heldOutErrors(): number[] {
    const explained = this.fit.equations.whitenRows(rowProducts(this.units, this.whitened.signs));
    return range(this.units.rows).map((pair) => {
      const [unit, byEffects] = [rowOf(this.units, pair), rowOf(explained, pair)];
      return this.duals[pair] / (dot(unit, unit) - dot(byEffects, byEffects));
    });
  }
}
