/** All four stages in one run folder. */
import { fileURLToPath } from 'node:url';
import { note } from '../core/progress.js';
import { type ExtractResult, extractInto, extractResult, planExtraction } from './extract.js';
import { homologyInto, homologyResult, homologySettings } from './homology.js';
import { parseOptions, type SweepOptions, sweepSchema } from './options.js';
import { defaultFolder } from './records.js';
import { type ReduceResult, reduceInto, reduceResult, reduceSettings } from './reduce.js';
import { type ReportResult, reportInto, reportResult, reportSettings } from './report.js';
import { RunFolder } from './run/folder.js';
import { STAGES, type Stage } from './run/record.js';
import type { SummaryRow } from './run/summary.js';

export interface SweepResult extends ReportResult {
  extraction: ExtractResult;
  reduction: ReduceResult;
  summary: SummaryRow[];
}

const BUNDLED_SAMPLE = fileURLToPath(new URL('../../examples/two-topics.csv', import.meta.url));

/** Extracts, reduces, computes homology and writes the report. Stages that are already done are kept. */
export async function sweep(given: SweepOptions = {}): Promise<SweepResult> {
  const options = parseOptions(sweepSchema, given);
  const { onProgress, force } = options;
  if (options.texts === undefined)
    note(onProgress, 'No file was given, so the bundled sample of model-written texts is used.');
  const plan = await planExtraction({ ...options, texts: options.texts ?? BUNDLED_SAMPLE });
  const settings = {
    extract: plan.settings,
    reduce: reduceSettings(options, plan.checkpoint.config.hidden_size),
    homology: homologySettings({ ...options, sample: 'all' }, plan.texts.length),
    report: reportSettings(options.scales),
  };

  return RunFolder.open(
    options.out ?? defaultFolder('runs', plan.input, settings),
    { create: true, force },
    async (run) => {
      for (const stage of STAGES) run.guard(stage, settings[stage]);
      const work: Record<Stage, () => Promise<void>> = {
        extract: () => extractInto(run, plan),
        reduce: () => reduceInto(run, settings.reduce, options),
        homology: () => homologyInto(run, settings.homology, options),
        report: () => reportInto(run, settings.report, onProgress),
      };
      for (const stage of STAGES) {
        if (run.isCurrent(stage, settings[stage])) note(onProgress, `${stage} is already done in ${run.path}.`);
        else await work[stage]();
      }
      const { summary } = await homologyResult(run);
      return { ...reportResult(run), extraction: extractResult(run), reduction: reduceResult(run), summary };
    },
  );
}
