/** A ratio with nothing to divide by is stored as a large number, so that layers can be ranked by it. No table or figure may show that number. */
import { LARGEST_RATIO, LONE_RATIO } from '../limits.js';
import type { Measure, Measures } from '../results.js';

const LONE_LOOP = { from: LONE_RATIO, meaning: 'only one loop' };
const STAND_INS: Partial<Record<Measure, { from: number; meaning: string }>> = {
  ripsLeadRatio: LONE_LOOP,
  alphaLeadRatio: LONE_LOOP,
  spreadRatio: { from: LARGEST_RATIO, meaning: 'a class is one point' },
};

/** Says why a measure has no value, if its number is a stand-in. */
export function whyUnmeasured(measures: Measures, measure: Measure): string | undefined {
  const standIn = STAND_INS[measure];
  return standIn && Number(measures[measure]) >= standIn.from ? standIn.meaning : undefined;
}

export function measuredValue(measures: Measures, measure: Measure): number | undefined {
  return whyUnmeasured(measures, measure) ? undefined : measures[measure];
}
