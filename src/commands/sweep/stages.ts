/** Settles all five stages of a sweep before any long work, and then does those that a run still lacks. */

import { fileURLToPath } from 'node:url';
import type { SummaryRow } from '../../analysis/summary.js';
import { parseOptions, type Running } from '../../core/options.js';
import { packageFile } from '../../core/package.js';
import { note } from '../../core/progress.js';
import { withRoles } from '../../data/other-columns.js';
import { defaultFolder } from '../../store/records.js';
import { RunFolder } from '../../store/run/folder.js';
import type { PartialWork } from '../../store/run/partial-work.js';
import type { LaterSettings, Settings, Stage } from '../../store/run/record.js';
import { type AnalyzeResult, analyzeInto, analyzeResult } from '../analyze/analyze.js';
import { type ExtractResult, extractInto, extractResult } from '../extract/extract.js';
import { type ExtractionPlan, planExtraction } from '../extract/plan.js';
import { homologyInto, homologyResult, noteChords } from '../homology/homology.js';
import { type ReduceResult, reduceInto, reduceResult } from '../reduce/reduce.js';
import { type ReportResult, reportInto, reportResult } from '../report/report.js';
import { likenessOf } from './like.js';
import { type ParsedSweepOptions, type SweepOptions, sweepSchema } from './options.js';
import { askSweep, type Settled, type SweepRequest, settleSweep } from './settings.js';

export interface SweepResult extends ReportResult {
  extraction: ExtractResult;
  reduction: ReduceResult;
  summary: SummaryRow[];
  analysis: AnalyzeResult;
}

const BUNDLED_SAMPLE = fileURLToPath(packageFile('examples/two-topics.csv'));

export interface SweepPlan extends SweepRequest {
  extraction: ExtractionPlan;
}

export async function planSweep(given: SweepOptions): Promise<SweepPlan> {
  const { like: likePath } = parseOptions(sweepSchema, given);
  const like = likePath === undefined ? undefined : await likenessOf(likePath, given);
  const options = parseOptions(sweepSchema, like?.options ?? given);
  const { onProgress } = options;
  if (options.texts === undefined && !like)
    note(onProgress, 'No file was given, so the bundled sample of model-written texts is used.');
  const plan = await planExtraction({ ...options, texts: options.texts ?? BUNDLED_SAMPLE }, like);
  noteChords(options);
  return {
    ...{ given, options, like, extraction: plan },
    ...{ width: plan.checkpoint.spec.width, texts: plan.texts.length },
    ...{ columns: withRoles(plan.others, plan.texts, plan.columns), roles: plan.columns },
  };
}

/** `more` is whatever else decides the results. */
export function defaultSweepFolder(plan: SweepPlan, more = {}): string {
  const [{ input, settings: extract }, { settings }] = [plan.extraction, settleSweep(plan)];
  // The maps' seed and the page's columns are part of the folder's name only where they are not the usual ones.
  const pageColumns = settings.report.pageColumns === true ? undefined : settings.report.pageColumns;
  const seed = settings.report.seed === settings.analyze.seed ? undefined : settings.report.seed;
  const report = { ...settings.report, seed, pageColumns };
  return defaultFolder('runs', input, { extract, ...settings, report, ...more });
}

async function unlessDone<Name extends Stage>(
  run: RunFolder,
  stage: Name,
  settings: Settings<Name>,
  { onProgress }: Running,
  work: () => Promise<void>,
): Promise<void> {
  if (run.isCurrent(stage, settings)) note(onProgress, `${stage} is already done in ${run.path}.`);
  else await work();
}

/** Does the stages after extraction. */
export async function finishSweep(
  run: RunFolder,
  settings: LaterSettings,
  options: ParsedSweepOptions,
): Promise<SweepResult> {
  const { reduce, homology, analyze, report } = settings;
  await unlessDone(run, 'reduce', reduce, options, () => reduceInto(run, reduce, options));
  await unlessDone(run, 'homology', homology, options, () => homologyInto(run, homology, options));
  await unlessDone(run, 'analyze', analyze, options, () => analyzeInto(run, analyze, options));
  await unlessDone(run, 'report', report, options, () => reportInto(run, report, options));
  return {
    ...reportResult(run),
    extraction: extractResult(run),
    reduction: reduceResult(run),
    summary: (await homologyResult(run)).summary,
    analysis: await analyzeResult(run),
  };
}

/** The steps of a training are `settled` together. */
export function sweepInto(path: string, plan: SweepPlan, part?: PartialWork, settled?: Settled): Promise<SweepResult> {
  const { options, extraction } = plan;
  const inputs = { ...extraction.options, like: options.like };
  return RunFolder.open(path, { create: true, force: options.force, part, inputs }, async (run) => {
    const settings = askSweep(run, plan, extraction.settings, settled);
    await unlessDone(run, 'extract', extraction.settings, options, () => extractInto(run, extraction));
    return finishSweep(run, settings, options);
  });
}
