/** A run remembers what each stage after extraction was asked for, also once that stage's results are gone. */
import { type AnalysisSettings, OF_LABEL_UNSET, SAMPLED_TEXTS } from '../../analysis/settings.js';
import { UserError } from '../../core/errors.js';
import { flagOf, quoted } from '../../core/words.js';
import type { Columns } from '../../data/other-columns.js';
import { NO_COLUMN, plainName } from '../../data/table.js';
import { reduceSettingsSchema, relevantSettings, USUAL_DIMS } from '../../reduce/settings.js';
import type { Remembered, RunRecord } from './record.js';

/** What the stages after extraction work on, and so what their settings must fit. */
export interface Swept {
  width: number;
  texts: number;
  columns: Columns;
  /** The names of the columns of labels, ids and so on. */
  roles: Record<string, string>;
}

/** Earlier releases recorded only what was done. A limit that took all there was may have been capped, and gives way to the default. */
export function rememberedIn({ stages: { extract, reduce, homology, analyze, report } }: RunRecord): Remembered {
  const [reduction, texts] = [reduce && relevantSettings(reduce.settings), extract?.facts.texts ?? 0];
  const isCapped = reduction?.dims === extract?.facts.width && Number(reduction?.dims) < USUAL_DIMS;
  const whole = texts > SAMPLED_TEXTS ? 'all' : SAMPLED_TEXTS;
  return {
    reduce: reduction && reduceSettingsSchema.parse({ ...reduction, ...(isCapped && { dims: USUAL_DIMS }) }),
    homology: homology && { ...homology.settings, ...(homology.settings.sample === texts && { sample: whole }) },
    analyze: analyze?.settings,
    report: report?.settings,
  };
}

/** The kind and the items of a run's own labels say nothing of another column that takes their place. */
export function forOtherLabels(remembered: Remembered): Remembered {
  const { analyze } = remembered;
  return analyze && !analyze.labelColumn ? { ...remembered, analyze: { ...analyze, ...OF_LABEL_UNSET } } : remembered;
}

const COLUMN_SETTINGS = ['labelColumn', 'cycleColumn', 'within', 'transferColumn', 'itemColumn'] as const;

/** An analysis that went on without a remembered column would answer another question. */
export function requireRemembered(
  { path }: { path: string },
  settings: AnalysisSettings,
  given: Partial<AnalysisSettings>,
  columns: Columns,
): void {
  const names = [...columns.keys()].map(plainName);
  for (const setting of COLUMN_SETTINGS) {
    const [column = NO_COLUMN, flag] = [settings[setting], flagOf(setting)];
    if (given[setting] !== undefined || column === NO_COLUMN || names.includes(plainName(column))) continue;
    throw new UserError(
      `${path} remembers ${flag} ${quoted(column)}, but these texts have no such column. Give analyze or sweep another ${flag}, or ${flag} none.`,
    );
  }
}
