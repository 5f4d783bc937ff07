/**
 * Shapley values and pairwise interactions of a Gaussian process that is fitted to pairs of coalitions. It models the
 * wide interactions that Kernel SHAP's regression would treat as noise.
 */
import { range } from '../../core/arrays.js';
import { addMultiple, dot, type Matrix, matrixFromRows, rowOf, rowProducts } from '../../core/matrix.js';
import type { Coalition, ShapleyEstimate } from '../game.js';
import { type EffectsFit, fitEffects, type Precision, precisionOf, timesVector, type Whitened, whiten } from './fit.js';
import { type Half, InteractionKernel, subjectsOf } from './kernel.js';
import { choosePrior } from './prior.js';

function signsOf(coalitions: readonly Coalition[]): Matrix {
  return matrixFromRows(coalitions.map((coalition) => Array.from(coalition, (present) => 2 * present - 1)));
}

export class GaussianProcess {
  private readonly signs: Matrix;
  private readonly whitened: Whitened;
  private readonly fit: EffectsFit;
  private readonly precision: Precision;

  /** The coalitions must tell every player from the others. `values` has each one's difference or sum with its complement. */
  constructor(
    private readonly half: Half,
    coalitions: readonly Coalition[],
    values: Float64Array,
  ) {
    this.signs = signsOf(coalitions);
    const observations = { signs: this.signs, values };
    const { prior, noiseRatio } = choosePrior(half, observations);
    this.whitened = whiten(observations, new InteractionKernel(prior)) as Whitened;
    this.fit = fitEffects(this.whitened, noiseRatio);
    this.precision = precisionOf(this.whitened, this.fit);
  }

  /** The difference that is expected of another pair. */
  predict(coalition: Coalition): number {
    const [own, { kernel }] = [signsOf([coalition]), this.whitened];
    return (
      dot(own.data, this.fit.effects) +
      dot(kernel.covariances(kernel.agreements(own, this.signs)).data, this.precision.duals)
    );
  }

  /**
   * Estimates the value of each of `subjectsOf`. A variance is the mean of the posterior's, which trusts the prior, and the
   * jackknife's, which holds out each pair in turn and does not. `undrawn` is each pair's finite population correction.
   */
  estimate(undrawn: readonly number[]): ShapleyEstimate {
    const { kernel, factor, features } = this.whitened;
    const { equations, effects, residuals, scale } = this.fit;
    const subjects = subjectsOf(this.half, this.signs.columns);
    // A player's effect is part of its Shapley value, and the constant of the sums is part of no interaction.
    const isOwn = (effect: number, subject: number): number =>
      Number(this.half === 'differences' && effect === subject);
    const covariances = factor.whitenRows(kernel.withValues(subjects, this.signs));
    const values = timesVector(covariances, residuals).map(
      (value, subject) => value + (isOwn(subject, subject) && effects[subject]),
    );
    const posteriors = kernel.priorVariances(subjects).map((before, subject) => {
      const own = rowOf(covariances, subject);
      const throughEffects = timesVector(features, own).map((product, effect) => isOwn(effect, subject) - product);
      const solved = equations.solve(throughEffects);
      const posterior = scale * Math.max(0, before - dot(own, own) + dot(throughEffects, solved));
      // The row now becomes the whitened observations' weights in this estimate.
      for (let effect = 0; effect < features.rows; effect++) addMultiple(own, solved[effect], rowOf(features, effect));
      return posterior;
    });
    const influences = rowProducts(covariances, this.precision.units);
    const noise = Float64Array.from(this.heldOutErrors(), (error, pair) => undrawn[pair] * error * error);
    const variances = values.map((_, subject) => {
      const squares = rowOf(influences, subject).map((influence) => influence * influence);
      return (posteriors[subject] + dot(squares, noise)) / 2;
    });
    return { values, variances };
  }

  /** How far each pair's observation is from what the other pairs predict, in closed form. */
  private heldOutErrors(): number[] {
    const { units, explained, duals } = this.precision;
    return range(units.rows).map((pair) => {
      const [unit, byEffects] = [rowOf(units, pair), rowOf(explained, pair)];
      return duals[pair] / (dot(unit, unit) - dot(byEffects, byEffects));
    });
  }
}
