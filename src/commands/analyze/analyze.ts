/** `analyze` tests a run's layers against the null and its classes against each other, and writes `analysis.json`. */

import { analyzeDataset } from '../../analysis/analyze.js';
import type { Analysis } from '../../analysis/results.js';
import { type AnalysisSettings, analysisSettings } from '../../analysis/settings.js';
import { withAnalysisThreads } from '../../analysis/threads.js';
import { parseOptions, type Running } from '../../core/options.js';
import { note } from '../../core/progress.js';
import { withClaims } from '../../report/kit/findings/sentences.js';
import { analysedColumns, datasetOf } from '../../store/run/analysed-states.js';
import { migratedAnalysis, reusableDraws, writeAnalysis } from '../../store/run/analysis-file.js';
import { readRows } from '../../store/run/diagrams-file.js';
import { RunFolder } from '../../store/run/folder.js';
import { requireRemembered } from '../../store/run/remembered.js';
import { type AnalyzeOptions, analyzeSchema } from './options.js';

export interface AnalyzeResult extends Analysis {
  run: string;
  /** The path of `analysis.json`. */
  file: string;
}

export function analyzeInto(run: RunFolder, settings: AnalysisSettings, running: Running): Promise<void> {
  return run.perform('analyze', settings, async (store) => {
    const [dataset, candidates] = [await datasetOf(run), await readRows(run.file('diagrams'))];
    const earlier = await reusableDraws(run, settings);
    if (earlier) note(running.onProgress, 'Reusing the draws of the earlier analysis.');
    const analysed = await withAnalysisThreads(running, store, (workers) =>
      analyzeDataset(dataset, candidates, settings, workers, earlier),
    );
    const ids = dataset.texts.map(({ id }) => id);
    await writeAnalysis(store.output, { ...analysed, analysis: withClaims(analysed.analysis) }, ids);
    return { texts: analysed.analysis.rows.length };
  });
}

/** Fills in what the options leave open from what the run remembers, or else from the defaults. */
async function askAnalysis(run: RunFolder, options: Partial<AnalysisSettings>): Promise<AnalysisSettings> {
  const { seed } = run.finished('homology').settings;
  const settings = analysisSettings(options, run.remembered('analyze') ?? { seed });
  if (!run.record.stages.analyze) requireRemembered(run, settings, options, await analysedColumns(run, []));
  run.ask({ analyze: settings });
  return settings;
}

/** Analyses a run that lacks it, with the run's own settings or the defaults, for a command that builds on that. */
export async function ensureAnalysis(run: RunFolder, running: Running): Promise<void> {
  const settings = await askAnalysis(run, {});
  if (!run.isCurrent('analyze', settings)) await analyzeInto(run, settings, running);
}

export async function analyzeResult(run: RunFolder): Promise<AnalyzeResult> {
  return { run: run.path, file: run.file('analysisJson'), ...(await migratedAnalysis(run)) };
}

/** Tests a run's layers against the null and its classes against each other, and measures baselines. */
export async function analyze(given: AnalyzeOptions): Promise<AnalyzeResult> {
  const options = parseOptions(analyzeSchema, given);
  return RunFolder.open(options.run, { create: false, force: options.force, inputs: options }, async (run) => {
    const settings = await askAnalysis(run, options);
    if (run.needs('analyze', settings, options.onProgress)) await analyzeInto(run, settings, options);
    return analyzeResult(run);
  });
}
