/** Settles the stages after extraction: each setting from the options, or else from earlier runs, or else its default. */

import { requireColumns } from '../../analysis/dataset.js';
import {
  type AnalysisSettings,
  analysisSettings,
  askedHomologySchema,
  OF_LABEL_UNSET,
} from '../../analysis/settings.js';
import { settle } from '../../core/options.js';
import { note } from '../../core/progress.js';
import { flagOf, inWords } from '../../core/words.js';
import { reduceSettings, reduceSettingsSchema } from '../../reduce/settings.js';
import type { RunFolder } from '../../store/run/folder.js';
import type { LaterSettings, Remembered, Settings } from '../../store/run/record.js';
import { requireRemembered, type Swept } from '../../store/run/remembered.js';
import { askedHomology, homologySettings } from '../homology/homology.js';
import { pageColumnsIn, reportSettings } from '../report/shown.js';
import type { ParsedSweepOptions, SweepOptions } from './options.js';

export interface SweepRequest extends Swept {
  given: SweepOptions;
  options: ParsedSweepOptions;
  like?: { run: RunFolder; borrowed?: unknown };
}

export interface Settled {
  /** The run remembers what was asked for, which the texts and the model may cap. */
  asked: Required<Remembered>;
  settings: LaterSettings;
}

function analysisOf(
  { options, roles, like }: SweepRequest,
  source: RunFolder | undefined,
  seed: number | undefined,
): AnalysisSettings {
  const earlier = source?.remembered('analyze');
  // In a file, the label column is read as the run's own. Borrowed texts keep theirs, and the analysis takes the other.
  const labelColumn = like?.borrowed ? options.labelColumn : undefined;
  const kept = options.labelColumn && !like?.borrowed ? undefined : earlier?.labelColumn;
  const probed = earlier?.labelColumn ?? source?.record.stages.extract?.facts.columns.label ?? roles.label;
  const inherited = { ...earlier, labelColumn: kept, ...((kept ?? roles.label) !== probed && OF_LABEL_UNSET) };
  return analysisSettings({ ...options, seed, labelColumn }, inherited);
}

/**
 * The run of `--like` goes before `own`, the runs that the sweep redoes. Texts that any of them leaves out stay out.
 * Settings that the columns cannot serve are refused.
 */
export function settleSweep(request: SweepRequest, own: readonly RunFolder[] = []): Settled {
  const { given, options, like, width, texts, columns, roles } = request;
  const sources = [...(like ? [like.run] : []), ...own];
  const sourceOf = (stage: keyof Remembered): RunFolder | undefined => sources.find((run) => run.remembered(stage));
  const earlier = <Name extends keyof Remembered>(stage: Name): Remembered[Name] => sourceOf(stage)?.remembered(stage);
  // Later stages may have had seeds of their own, which only a given seed replaces.
  const seedOf = (stage: keyof Remembered): number | undefined => (earlier(stage) ? given.seed : options.seed);
  const reducing = { ...options, seed: seedOf('reduce') };
  const sample = given.sample ?? earlier('homology')?.sample ?? options.sample;
  const homology = askedHomology({ ...options, seed: seedOf('homology'), sample }, earlier('homology'));
  const analysed = sourceOf('analyze');
  const analyze = analysisOf(request, analysed, seedOf('analyze'));
  if (analysed) requireRemembered(analysed, analyze, given, columns);
  requireColumns(columns, analyze, roles.label);
  const isWithheld = sources.some((run) => run.remembered('report')?.excerpt === 0);
  const report = reportSettings(
    { ...options, seed: given.seed },
    { seed: analyze.seed, ...earlier('report'), ...(isWithheld && { excerpt: 0 }) },
  );
  pageColumnsIn(columns, roles, report);
  return {
    asked: { reduce: settle(reduceSettingsSchema, reducing, earlier('reduce')), homology, analyze, report },
    settings: {
      reduce: reduceSettings(reducing, width, earlier('reduce')),
      homology: homologySettings(homology, texts),
      analyze,
      report,
    },
  };
}

/** Says which flags a sweep takes from its folder, since its command does not show them. */
function noteRemembered({ given, options, like }: SweepRequest, run: RunFolder, { asked }: Settled): void {
  if (like || !run.folder.hasRecord) return;
  const usual: Record<string, unknown> = {
    ...{ ...reduceSettingsSchema.parse({}), ...askedHomologySchema.parse({}) },
    ...{ ...analysisSettings({}), ...reportSettings({}) },
  };
  const flags = Object.values(asked)
    .flatMap((settings) => Object.entries(settings))
    .filter(([name, value]) => given[name as keyof SweepOptions] === undefined && String(value) !== String(usual[name]))
    .map(([name, value]) =>
      typeof value === 'boolean' ? flagOf(value ? name : `no-${name}`) : `${flagOf(name)} ${value}`,
    );
  if (flags.length > 0) note(options.onProgress, `${run.path} remembers ${inWords([...new Set(flags)])}.`);
}

/** Settles a sweep's later stages in the folder where it works, and refuses before any work what cannot be done there. */
export function askSweep(
  run: RunFolder,
  request: SweepRequest,
  extract: Settings<'extract'>,
  settled = settleSweep(request, [run]),
): LaterSettings {
  run.guard({ extract, ...settled.settings });
  run.ask(settled.asked);
  noteRemembered(request, run, settled);
  return settled.settings;
}
