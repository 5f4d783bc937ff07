/**
 * Fits a Gaussian process to one half of a game. Its plain effects, one for each player in the differences and a constant
 * in the sums, are solved for apart from the kernel, so that a game that is all but additive loses no digits.
 */
import { Cholesky } from '../../core/cholesky.js';
import { addMultiple, dot, identity, type Matrix, rowOf, rowProducts, transpose, zeros } from '../../core/matrix.js';
import type { InteractionKernel } from './kernel.js';

/** Keeps the kernel of a nearly complete sample positive definite. */
const JITTER = 1e-8;

export interface Observations {
  /** Each pair's first coalition, [pairs, players]. */
  signs: Matrix;
  values: Float64Array;
}

/** The observations, transformed so that their interactions are independent and of equal variance. */
export interface Whitened {
  kernel: InteractionKernel;
  agreements: Matrix;
  factor: Cholesky;
  /** What each effect adds to each observation, [effects, pairs]. */
  features: Matrix;
  values: Float64Array;
  /** This is the Gram matrix of the features. */
  products: Matrix;
}

/** A ridge regression of the whitened observations on the features. */
export interface EffectsFit {
  equations: Cholesky;
  effects: Float64Array;
  residuals: Float64Array;
  /** The interactions' variance, in units of the kernel. */
  scale: number;
  logLikelihood: number;
}

/** The inverse of the observations' covariance is `units` times its transpose, minus the same of `explained`. */
export interface Precision {
  /** Each pair's unit vector, whitened. Products with these undo the whitening. */
  units: Matrix;
  explained: Matrix;
  /** Each pair's weight in the fitted interactions. */
  duals: Float64Array;
}

export function timesVector(matrix: Matrix, vector: Float64Array): Float64Array {
  return new Float64Array(matrix.rows).map((_, row) => dot(rowOf(matrix, row), vector));
}

/** Gives nothing if rounding has made the kernel singular. */
export function whiten({ signs, values }: Observations, kernel: InteractionKernel): Whitened | undefined {
  const agreements = kernel.agreements(signs);
  const factor = Cholesky.of(kernel.covariances(agreements), JITTER * (1 + kernel.prior.pairwise / 1000));
  if (!factor) return undefined;
  const plain = kernel.prior.half === 'differences' ? transpose(signs) : zeros(1, signs.rows);
  if (kernel.prior.half === 'sums') plain.data.fill(1);
  const features = factor.whitenRows(plain);
  return {
    kernel,
    agreements,
    factor,
    features,
    values: factor.whiten(values),
    products: rowProducts(features, features),
  };
}

/** `noiseRatio` is the interactions' variance over that of all effects together. */
export function fitEffects({ factor, features, values, products }: Whitened, noiseRatio: number): EffectsFit {
  const { rows: count, columns: pairs } = features;
  const ridge = count * noiseRatio;
  const equations = Cholesky.of(products, ridge) as Cholesky;
  const effects = equations.solve(timesVector(features, values));
  const residuals = values.slice();
  for (let effect = 0; effect < count; effect++) addMultiple(residuals, -effects[effect], rowOf(features, effect));
  const scale = (dot(residuals, residuals) + ridge * dot(effects, effects)) / pairs;
  const logDeterminant = factor.logDeterminant + equations.logDeterminant - count * Math.log(ridge);
  return { equations, effects, residuals, scale, logLikelihood: -(pairs * Math.log(scale) + logDeterminant) / 2 };
}

export function precisionOf({ factor, features }: Whitened, { equations, residuals }: EffectsFit): Precision {
  const units = factor.whitenRows(identity(residuals.length));
  return { units, explained: equations.whitenRows(rowProducts(units, features)), duals: timesVector(units, residuals) };
}
