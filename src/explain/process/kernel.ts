/**
 * A prior over games. Each player has a decay, and the values of two coalitions have the correlation e^−h, where h sums
 * the decays of the players in which they differ. So a player with a larger decay takes part in more interactions. By
 * Owen's multilinear formula, covariances with Shapley values are integrals over the chance t that a player is present.
 */
import { range, sum } from '../../core/arrays.js';
import { type Matrix, rowOf, rowProducts, zeros } from '../../core/matrix.js';

/** Shapley values depend only on the differences v(S) − v(complement of S), and pairwise interactions only on the sums. */
export type Half = 'differences' | 'sums';

export interface Prior {
  half: Half;
  decays: Float64Array;
  /** Sums have a term of this variance for interactions of exactly two players. */
  pairwise: number;
}

/** Gauss-Legendre quadrature on [0, 1]. Newton's method finds the roots of the Legendre polynomial. */
function quadrature(count: number): { t: number; weight: number }[] {
  return range(count).map((index) => {
    let root = Math.cos((Math.PI * (index + 0.75)) / (count + 0.5));
    let slope = 0;
    for (let step = 0; step < 8; step++) {
      let [previous, value] = [1, root];
      for (let degree = 2; degree <= count; degree++)
        [previous, value] = [value, ((2 * degree - 1) * root * value - (degree - 1) * previous) / degree];
      slope = (count * (root * value - previous)) / (root * root - 1);
      root -= value / slope;
    }
    return { t: (root + 1) / 2, weight: 1 / ((1 - root * root) * slope * slope) };
  });
}

const NODES = quadrature(32);

/** Lists the sets of players whose values a half decides: single players, or all pairs. */
export function subjectsOf(half: Half, players: number): number[][] {
  if (half === 'differences') return range(players).map((player) => [player]);
  return range(players).flatMap((first) => range(players - first - 1).map((gap) => [first, first + gap + 1]));
}

/** A coalition is a row of signs: +1 for a member and −1 for the rest. */
export class InteractionKernel {
  private readonly total: number;
  private readonly side: number;
  private readonly spreads: Float64Array;

  constructor(readonly prior: Prior) {
    this.total = sum(prior.decays);
    this.side = prior.half === 'sums' ? 1 : -1;
    this.spreads = prior.decays.map((decay) => 1 - Math.exp(-decay));
  }

  /** Sums, for every two coalitions, the decays of the players on which they agree minus those of the rest. */
  agreements(signs: Matrix, others = signs): Matrix {
    const { decays } = this.prior;
    return rowProducts({ ...signs, data: signs.data.map((sign, at) => sign * decays[at % decays.length]) }, others);
  }

  /** Gives the covariance of two pairs' observations, with its slopes by their agreement and by the sum of all decays. */
  at(agreement: number): { value: number; byAgreement: number; byTotal: number; ofPairs: number } {
    const { total, side } = this;
    const near = Math.exp((agreement - total) / 2);
    const far = side * Math.exp((-agreement - total) / 2);
    const ofPairs = this.prior.pairwise * (agreement / total) ** 2;
    return {
      value: near + far + ofPairs,
      byAgreement: (near - far) / 2 + (2 * this.prior.pairwise * agreement) / total ** 2,
      byTotal: -(near + far) / 2 - (2 * ofPairs) / total,
      ofPairs,
    };
  }

  covariances(agreements: Matrix): Matrix {
    return { ...agreements, data: agreements.data.map((agreement) => this.at(agreement).value) };
  }

  /** The covariance of each subject's value with each pair's observation, [subjects, pairs]. */
  withValues(subjects: readonly number[][], signs: Matrix): Matrix {
    const { spreads } = this;
    const matrix = zeros(subjects.length, signs.rows);
    const [ratios, whole] = [zeros(signs.columns, NODES.length), new Float64Array(NODES.length)];
    const pairVariances = subjects.map((members) => this.pairVariance(members));
    for (let pair = 0; pair < signs.rows; pair++) {
      const own = rowOf(signs, pair);
      // The integrand is a product over the players, in which a subject's factors give way to their slopes.
      for (const [node, { t, weight }] of NODES.entries()) {
        whole[node] = weight;
        for (let player = 0; player < own.length; player++) {
          const factor = 1 - spreads[player] * (own[player] > 0 ? 1 - t : t);
          whole[node] *= factor;
          ratios.data[player * NODES.length + node] = (own[player] * spreads[player]) / factor;
        }
      }
      for (let subject = 0; subject < subjects.length; subject++) {
        const members = subjects[subject];
        let total = members.length > 1 ? (pairVariances[subject] / 2) * own[members[0]] * own[members[1]] : 0;
        for (let node = 0; node < NODES.length; node++) {
          let term = whole[node];
          for (let at = 0; at < members.length; at++) term *= ratios.data[members[at] * NODES.length + node];
          total += term;
        }
        matrix.data[subject * signs.rows + pair] = total;
      }
    }
    return matrix;
  }

  /** The variance of each subject's value before any evaluation. */
  priorVariances(subjects: readonly number[][]): number[] {
    const { spreads } = this;
    const variances = subjects.map((members) => this.pairVariance(members));
    for (const first of NODES) {
      for (const second of NODES) {
        const factors = spreads.map((spread) => 1 - spread * (first.t + second.t - 2 * first.t * second.t));
        const whole = factors.reduce((product, factor) => product * factor, (first.weight * second.weight) / 2);
        for (const [subject, members] of subjects.entries())
          variances[subject] += members.reduce((term, member) => (term * 2 * spreads[member]) / factors[member], whole);
      }
    }
    return variances;
  }

  /** The part of an interaction's variance that comes from the pairwise term. */
  private pairVariance(members: readonly number[]): number {
    const { decays, pairwise } = this.prior;
    return members.length > 1 ? (8 * pairwise * decays[members[0]] * decays[members[1]]) / this.total ** 2 : 0;
  }
}
