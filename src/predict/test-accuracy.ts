/** Reads a model's accuracy from the scores that its training recorded. */
import * as z from 'zod';
import type { TestAccuracy } from '../explain/verdict.js';
import { sideOf } from '../stats/comparisons.js';
import { FEWEST_INDEPENDENT } from '../stats/intervals.js';

const interval = z.tuple([z.number(), z.number()]);

const scoresSchema = z.object({
  accuracy: z.number(),
  accuracyInterval: interval,
  texts: z.int(),
  comparisons: z
    .object({ groups: z.int(), balancedAccuracy: z.object({ value: z.number(), interval }), chance: z.number() })
    .optional(),
});

/** Gives null if there are no scores, as for a model that was kept halfway through its training. */
export function testAccuracyOf(scores: unknown): TestAccuracy | null {
  const { data } = scoresSchema.safeParse(scores);
  if (!data) return null;
  const { accuracy, accuracyInterval, texts, comparisons: tested } = data;
  const beatsChance = tested
    ? tested.groups >= FEWEST_INDEPENDENT && sideOf(tested.balancedAccuracy, tested.chance) > 0
    : null;
  return { value: accuracy, interval: accuracyInterval, texts, beatsChance };
}
