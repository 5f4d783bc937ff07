/** Monte Carlo tests that are corrected as a family, by the maximum (Westfall and Young). */
import { bisect, deviation, maximum, mean, range } from '../core/arrays.js';

export const LEVEL = 0.05;
/** With fewer draws, no p-value can reach the level. */
export const FEWEST_DRAWS = 19;

/** A statistic that is large when the null is false. Draw i of every member of a family uses the same randomness. */
export interface Statistic {
  observed: number;
  drawn: readonly number[];
}

/** Takes the observed value followed by the drawn ones. */
export function statisticOf([observed, ...drawn]: readonly number[]): Statistic {
  return { observed, drawn };
}

export interface Test {
  observed: number;
  /** This is null if no draw was needed for the verdict. */
  nullMean: number | null;
  /** How many of the draws' standard deviations the observed value lies above their mean. */
  effect: number | null;
  p: number;
  correctedP: number;
  significant: boolean;
  /** Past this value the statistic would be significant after correction. Null if no value would be. */
  limit: number | null;
}

/** Values that agree to this share are ties, whatever rounding made of them. */
const TIE = 1e-9;

function spreadOf(values: readonly number[]): number {
  const spread = deviation(values);
  return spread > TIE * Math.abs(mean(values)) ? spread : 0;
}

function studentised(values: readonly number[]): number[] {
  const [centre, spread] = [mean(values), spreadOf(values)];
  return values.map((value) => (spread > 0 ? (value - centre) / spread : 0));
}

/** Returns the share of the values that reach the first, which counts itself. */
function shareReachingFirst(values: readonly number[]): number {
  return values.filter((value) => value >= values[0] - TIE * Math.abs(values[0])).length / values.length;
}

/**
 * Each statistic is studentised together with its observed value, which keeps that exchangeable with the draws.
 * Statistics that are mostly zero have no deviation to speak of, and are compared as they are.
 */
export function testFamily(family: readonly Statistic[], { studentise = true } = {}): Test[] {
  const scoresOf = (values: number[]): number[] => (studentise ? studentised(values) : values);
  const scores = family.map(({ observed, drawn }) => scoresOf([observed, ...drawn]));
  return family.map(({ observed, drawn }, member) => {
    const others = scores.toSpliced(member, 1);
    const rivals = range(drawn.length + 1).map((draw) => maximum(others.map((own) => own[draw])));
    const correctedAt = (value: number): number =>
      shareReachingFirst(
        scoresOf([value, ...drawn]).map((score, draw) => (draw === 0 ? score : Math.max(score, rivals[draw]))),
      );
    const [nullMean, spread, correctedP] = [mean(drawn), spreadOf(drawn), correctedAt(observed)];
    const isSignificant = (value: number): boolean => correctedAt(value) <= LEVEL;
    const least = Math.min(0, ...drawn);
    const farOut = 1000 * (1 + maximum([0, observed, ...drawn]) - least);
    return {
      observed,
      nullMean,
      effect: spread > 0 ? (observed - nullMean) / spread : null,
      p: shareReachingFirst([observed, ...drawn]),
      correctedP,
      significant: correctedP <= LEVEL,
      limit: isSignificant(farOut) ? least + bisect((above) => isSignificant(least + above), farOut) : null,
    };
  });
}
