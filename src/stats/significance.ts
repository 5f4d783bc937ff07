/** Monte Carlo tests that are corrected as a family, by the maximum (Westfall and Young). */

import { bisect, deviation, maximum, mean, range } from '../core/arrays.js';
import { pValuesAt, stagesOf } from './sequential.js';

export const LEVEL = 0.05;
/** With fewer draws, no p-value can reach the level. */
export const FEWEST_DRAWS = 19;

/** A statistic that is large when the null is false. Draw i of every member of a family uses the same randomness. */
export interface Statistic {
  observed: number;
  drawn: readonly number[];
  /** A rival's draws must be beaten, but it can itself be no finding. */
  isRival?: boolean;
  /** A statistic whose tail is known has this in place of draws. */
  p?: number;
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
  /** How many draws the verdict rests on. 0.1.0 did not record it. */
  draws?: number;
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

/** Counts the later values that reach the first. */
function reachingFirst(values: readonly number[]): number {
  return values.filter((value) => value >= values[0] - TIE * Math.abs(values[0])).length - 1;
}

export interface FamilyRule {
  /** Statistics that are mostly zero have no deviation to speak of, and are compared as they are. */
  studentise?: boolean;
  /** With this, the number of draws that count is decided as `sequential.ts` says. Otherwise they all do. */
  planned?: number;
  most?: number;
}

/**
 * Gives each member a function: how many draws reach a value of it, by the largest score of any member. Each statistic is
 * studentised together with its observed value, which keeps that exchangeable with the draws.
 */
function familyCounts(family: readonly Statistic[], { studentise = true }: FamilyRule): ((value: number) => number)[] {
  const scoresOf = (values: number[]): number[] => (studentise ? studentised(values) : values);
  const scores = family.map(({ observed, drawn }) => scoresOf([observed, ...drawn]));
  return family.map(({ drawn }, member) => {
    const others = scores.toSpliced(member, 1);
    const rivals = range(drawn.length + 1).map((draw) => maximum(others.map((own) => own[draw])));
    return (value) =>
      reachingFirst(
        scoresOf([value, ...drawn]).map((score, draw) => (draw === 0 ? score : Math.max(score, rivals[draw]))),
      );
  });
}

function firstDraws<Member extends Statistic>(family: readonly Member[], count: number): Member[] {
  return family.map((member) => ({ ...member, drawn: member.drawn.slice(0, count) }));
}

/** Gives the number of draws that settled the family's clearest member, or else a larger one than it has, to try next. */
export function drawsWanted(family: readonly Statistic[], rule: FamilyRule): number {
  const [{ length }, { planned, most }] = [family[0]?.drawn ?? [], rule];
  if (planned === undefined) return length;
  let least = Infinity;
  for (const { draws, futile, clear } of stagesOf(planned, most)) {
    // What no draw has reached yet will most likely need all that are planned.
    if (draws > length) return least === 0 ? Math.max(draws, planned) : draws;
    const counts = familyCounts(firstDraws(family, draws), rule);
    least = Math.min(...family.map(({ observed, isRival }, member) => (isRival ? Infinity : counts[member](observed))));
    if (least >= futile || least <= clear) return draws;
  }
  return length;
}

/** Rounding cannot tell smaller p-values apart. */
export const LEAST_P = 1e-15;

/** Without draws, nothing tells how alike the members are, so the correction is Bonferroni's. */
function withoutDraws({ observed, p: given = 1 }: Statistic, members: number): Test {
  const p = Math.max(LEAST_P, given);
  const correctedP = Math.min(1, members * p);
  return { observed, nullMean: null, effect: null, p, correctedP, significant: correctedP <= LEVEL, limit: null };
}

export function testFamily(given: readonly Statistic[], rule: FamilyRule = {}): Test[] {
  if (given[0]?.p !== undefined) return given.map((member) => withoutDraws(member, given.length));
  const draws = drawsWanted(given, rule);
  const family = firstDraws(given, draws);
  const [counts, pValues] = [familyCounts(family, rule), pValuesAt(draws, rule.planned, rule.most)];
  return family.map(({ observed, drawn }, member) => {
    const correctedAt = (value: number): number => pValues[counts[member](value)];
    const [nullMean, spread, correctedP] = [mean(drawn), spreadOf(drawn), correctedAt(observed)];
    const isSignificant = (value: number): boolean => correctedAt(value) <= LEVEL;
    const least = Math.min(0, ...drawn);
    const farOut = 1000 * (1 + maximum([0, observed, ...drawn]) - least);
    return {
      observed,
      nullMean,
      effect: spread > 0 ? (observed - nullMean) / spread : null,
      p: pValues[reachingFirst([observed, ...drawn])],
      correctedP,
      significant: correctedP <= LEVEL,
      limit: isSignificant(farOut) ? least + bisect((above) => isSignificant(least + above), farOut) : null,
      draws,
    };
  });
}
