/** `draws.json`: every value that the analysis has drawn, so that asking for more draws repeats none. */
import * as z from 'zod';
import type { Drawn } from '../../analysis/draws/steps.js';
import type { AnalysisSettings } from '../../analysis/settings.js';
import { VERSION } from '../../core/package.js';
import { readJson, writeAtomically } from '../../io/files.js';
import type { Output } from '../draft.js';
import { areIntact, changedSetting } from '../records.js';
import { FILES, type RunFolder } from './folder.js';

/** The saved draws serve an analysis that differs only in how many it plans. Whoever forces the very same one wants it afresh. */
export async function reusableDraws(run: RunFolder, settings: AnalysisSettings): Promise<Drawn[] | undefined> {
  const earlier = run.record.stages.analyze;
  const { draws, alphaDraws, permutations, ...others } = settings;
  if (
    earlier?.version !== VERSION ||
    !changedSetting(earlier.settings, settings) ||
    changedSetting(earlier.settings, others)
  )
    return undefined;
  if (!areIntact(run.path, { [FILES.draws]: earlier.files[FILES.draws] })) return undefined;
  return readJson(run.file('draws'), z.custom<Drawn[]>(Array.isArray), 'Delete it, and run analyze again.');
}

export function writeDraws(output: Output, draws: Drawn[]): Promise<void> {
  return writeAtomically(output(FILES.draws), JSON.stringify(draws));
}
