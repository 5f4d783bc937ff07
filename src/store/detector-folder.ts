/** A trained detector's folder. `detector.json` has the settings and scores, and `model.json` all that it computes with. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { UserError } from '../core/errors.js';
import type { Detector, DetectorSummary } from '../detect/detector.js';
import { readJson } from '../io/files.js';
import { readResultRecord } from './records.js';

export const DETECTOR_FILES = { record: 'detector.json', model: 'model.json' } as const;

const numbers = z.array(z.number());

const axis = z.object({ feature: z.int(), cuts: numbers });

const modelSchema = z.object({
  classes: z.array(z.string()).length(2),
  features: z.array(z.string()),
  recipe: z.object({
    encoder: z.object({ model: z.string(), revision: z.string() }).nullable(),
    lexicon: z.record(z.string(), z.array(z.string())).nullable(),
    parser: z.literal('link-grammar').nullable(),
  }),
  seenTexts: z.array(z.string()),
  intercept: z.number(),
  terms: z.array(z.object({ axes: z.array(axis).min(1).max(2), scores: numbers, spreads: numbers, counts: numbers })),
});

export function isDetector(model: string): boolean {
  return existsSync(join(model, DETECTOR_FILES.record));
}

export async function readDetector(folder: string): Promise<Detector & { testScores: unknown }> {
  const { result } = await readResultRecord(join(folder, DETECTOR_FILES.record));
  if (result === undefined)
    throw new UserError(`${folder} has not finished training. Run its train-detector command again: it resumes.`);
  const model = await readJson(
    join(folder, DETECTOR_FILES.model),
    modelSchema,
    'Run its train-detector command again.',
  );
  const { scores, comparisons } = result as DetectorSummary;
  return { ...model, testScores: { ...scores, comparisons } };
}
