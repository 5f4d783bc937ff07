/**
 * A prior over games, in which two coalitions that differ in h players have values with correlation ρ^h. A smaller ρ
 * expects interactions of more players. By Owen's multilinear formula, its covariances with Shapley values are integrals
 * over the chance t that a player is present.
 */
import { range, sum } from '../core/arrays.js';
import { bitCount } from '../core/bits.js';
import { type Matrix, zeros } from '../core/matrix.js';
import type { Coalition } from './game.js';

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

function integral(integrand: (t: number) => number): number {
  return sum(NODES.map(({ t, weight }) => weight * integrand(t)));
}

/** Packs a coalition into bits, 32 players to a word. */
export function packed(coalition: Coalition): Int32Array {
  const words = new Int32Array(Math.ceil(coalition.length / 32));
  for (const [player, present] of coalition.entries()) words[player >> 5] |= present << (player & 31);
  return words;
}

export class InteractionKernel {
  private readonly rho: number;
  /** The covariance of two pairs' differences, by the number of players in which their coalitions differ. */
  private readonly byDistance: Float64Array;

  /** A coalition and its complement have correlation e^−decay. */
  constructor(
    private readonly players: number,
    decay: number,
  ) {
    const rho = Math.exp(-decay / players);
    this.rho = rho;
    this.byDistance = new Float64Array(players + 1).map((_, distance) => rho ** distance - rho ** (players - distance));
  }

  covariance(first: Int32Array, second: Int32Array): number {
    let distance = 0;
    for (let word = 0; word < first.length; word++) distance += bitCount(first[word] ^ second[word]);
    return this.byDistance[distance];
  }

  /** [pairs, pairs] */
  amongPairs(pairs: readonly Int32Array[]): Matrix {
    const { length } = pairs;
    const matrix = zeros(length, length);
    for (let i = 0; i < length; i++) {
      for (let j = 0; j <= i; j++)
        matrix.data[i * length + j] = matrix.data[j * length + i] = this.covariance(pairs[i], pairs[j]);
    }
    return matrix;
  }

  /** The covariance of each Shapley value with each pair's difference, [players, pairs]. */
  withValues(coalitions: readonly Coalition[]): Matrix {
    const { players, rho } = this;
    const agreement = (members: number, outsiders: number): number =>
      (1 - rho) * integral((t) => (rho + (1 - rho) * t) ** members * (1 - (1 - rho) * t) ** outsiders);
    const matrix = zeros(players, coalitions.length);
    for (const [pair, coalition] of coalitions.entries()) {
      const size = sum(coalition);
      const [ofMember, ofOutsider] = [agreement(size - 1, players - size), -agreement(size, players - size - 1)];
      for (let player = 0; player < players; player++)
        matrix.data[player * coalitions.length + pair] = coalition[player] ? ofMember : ofOutsider;
    }
    return matrix;
  }

  /** The variance of a Shapley value before any evaluation. */
  get priorVariance(): number {
    const { players, rho } = this;
    return (1 - rho) * integral((s) => integral((t) => (1 - (1 - rho) * (s + t - 2 * s * t)) ** (players - 1)));
  }
}
