/**
 * A growing sample of complementary pairs of coalitions, without replacement and with equally many coalitions of each
 * size. Shapley values depend only on the differences v(S) − v(complement of S), so a pair is one observation.
 */
import { binomial, positionsByKey, range } from '../core/arrays.js';
import { type Random, shuffled } from '../core/random.js';
import { type Coalition, complementOf, keyOf } from './game.js';

/** The pairs whose smaller side has one size. */
interface Stratum {
  size: number;
  /** A half where both sides have the same size, else 1. */
  share: number;
  population: number;
  drawn: number;
}

/** How a pair enters Kernel SHAP's regression. */
export interface WeightedPair {
  coalition: Coalition;
  /** The Shapley kernel's weight of all the pairs that this one stands for. */
  weight: number;
  /** The share of those that were not drawn: the finite population correction. */
  undrawn: number;
}

export class PairSample {
  /** The smaller side of each pair, except that the first is the coalition of all players. */
  readonly coalitions: Coalition[];
  private readonly strata: Stratum[];
  private readonly strataOfPairs: Stratum[] = [];
  private readonly seen = new Set<string>();

  constructor(
    readonly players: number,
    private readonly random: Random,
  ) {
    this.coalitions = [new Uint8Array(players).fill(1)];
    this.strata = range(players >> 1).map((index) => {
      const size = index + 1;
      const share = 2 * size === players ? 0.5 : 1;
      return { size, share, population: share * binomial(players, size), drawn: 0 };
    });
  }

  /** Strata take turns, so that every beginning of the sample is a fair sample too. */
  growTo(pairs: number): this {
    while (this.coalitions.length < pairs) {
      const stratum = this.strata
        .filter(({ drawn, population }) => drawn < population)
        .reduce((behind, other) => (other.drawn / other.share < behind.drawn / behind.share ? other : behind));
      this.coalitions.push(this.drawNew(stratum.size));
      this.strataOfPairs.push(stratum);
      stratum.drawn++;
    }
    return this;
  }

  /** The first `count` pairs, without the very first. The first `selfStanding` stand for themselves alone. */
  weighted(selfStanding = 1, count = this.coalitions.length): WeightedPair[] {
    const strata = this.strataOfPairs.slice(0, count - 1);
    const alone = positionsByKey(strata.slice(0, selfStanding - 1));
    const standingIn = positionsByKey(strata.slice(selfStanding - 1));
    return strata.map((stratum, index) => {
      const { size, share, population } = stratum;
      const coalition = this.coalitions[index + 1];
      const mass = share / (size * (this.players - size));
      if (index + 1 < selfStanding) return { coalition, weight: mass / population, undrawn: 0 };
      const [taken, drawn] = [alone, standingIn].map((part) => part.get(stratum)?.length ?? 0);
      return {
        coalition,
        weight: (mass * (1 - taken / population)) / drawn,
        undrawn: 1 - drawn / (population - taken),
      };
    });
  }

  private drawNew(size: number): Coalition {
    for (;;) {
      const coalition = new Uint8Array(this.players);
      for (const player of shuffled(range(this.players), this.random).slice(0, size)) coalition[player] = 1;
      const key = keyOf(coalition[0] ? complementOf(coalition) : coalition);
      if (this.seen.has(key)) continue;
      this.seen.add(key);
      return coalition;
    }
  }
}
