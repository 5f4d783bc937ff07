/** A run's results to `report.html` and `figures/`. */
import { basename, join } from 'node:path';
import { selectRows } from '../core/matrix.js';
import type { ProgressListener } from '../core/progress.js';
import { shareableName } from '../model/checkpoint.js';
import { principalLayout } from '../reduce/layout.js';
import type { LayerResults, Study } from '../report/study.js';
import { DEFAULTS, parseOptions, type ReportOptions, reportSchema } from './options.js';
import { readLayerDiagrams, readRows } from './run/diagrams-file.js';
import { FILES, RunFolder } from './run/folder.js';
import type { Settings } from './run/record.js';
import { readLabelsAndGroups, readStates } from './run/states-file.js';
import { saveReport } from './save-report.js';

export interface ReportResult {
  run: string;
  /** The path of `report.html`. */
  report: string;
  figures: string[];
}

export function reportSettings(scales: readonly number[] = DEFAULTS.scales): Settings<'report'> {
  return { scales: [...new Set(scales)].sort((a, b) => a - b) };
}

async function readStudy(run: RunFolder, { scales }: Settings<'report'>): Promise<Study> {
  const extraction = run.finished('extract');
  const reduction = run.finished('reduce');
  const { maxDim, metric } = run.finished('homology').settings;
  const rows = await readRows(run.file('diagrams'));
  const texts = await readLabelsAndGroups(run.file('states'));
  const layers: LayerResults[] = [];
  for (const name of extraction.facts.layers) {
    layers.push({
      name,
      layout: await principalLayout(selectRows(await readStates(run.file('states'), name), rows)),
      diagrams: await readLayerDiagrams(run.file('diagrams'), name, maxDim),
      distortion: reduction.facts.distortion[name],
    });
  }
  return {
    // A report is passed around, so it names the file and not the folders above it.
    extraction: {
      ...extraction.facts,
      ...extraction.settings,
      input: basename(extraction.facts.input),
      model: shareableName(extraction.facts.model, extraction.settings.modelRevision),
    },
    reduction: { ...reduction.settings, device: reduction.facts.device },
    homologyDevice: run.finished('homology').facts.device,
    labels: rows.map((row) => texts[row].label),
    maxDim,
    metric,
    scales,
    layers,
  };
}

export function reportInto(run: RunFolder, settings: Settings<'report'>, listener: ProgressListener): Promise<void> {
  return run.perform('report', settings, async ({ output }) => {
    const total = run.finished('extract').facts.layers.length;
    const onLayer = (done: number): void => listener({ kind: 'progress', task: 'report', unit: 'layers', done, total });
    onLayer(0);
    const { renderReport } = await import('../report/page.js');
    await saveReport(output, await renderReport(await readStudy(run, settings), onLayer));
    return {};
  });
}

export function reportResult(run: RunFolder): ReportResult {
  const figures = Object.keys(run.finished('report').files).filter((name) => name !== FILES.report);
  return { run: run.path, report: run.file('report'), figures: figures.map((name) => join(run.path, name)) };
}

/** Draws a run's page and figures afresh. */
export async function report(given: ReportOptions): Promise<ReportResult> {
  const options = parseOptions(reportSchema, given);
  return RunFolder.open(options.run, { create: false, force: options.force }, async (run) => {
    run.finished('homology');
    await reportInto(
      run,
      reportSettings(options.scales ?? run.record.stages.report?.settings.scales),
      options.onProgress,
    );
    return reportResult(run);
  });
}
