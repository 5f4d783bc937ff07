/** `report` draws a run's results as `report.html` and `figures/`. */

import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { labelsOf } from '../../analysis/dataset.js';
import type { LayerMaps } from '../../analysis/maps.js';
import { type Analysis, shapeClasses } from '../../analysis/results.js';
import type { ReportSettings } from '../../analysis/settings.js';
import { withAnalysisThreads } from '../../analysis/threads.js';
import { parseOptions, type Running } from '../../core/options.js';
import { note } from '../../core/progress.js';
import { quotedList } from '../../core/words.js';
import { wholeText } from '../../data/pairs.js';
import { readJson, sha256OfJson, writeAtomically } from '../../io/files.js';
import { shareableName } from '../../model/files/locate.js';
import type { LayerResults, ShownText, Study } from '../../report/sweep/study.js';
import { claimableUse } from '../../report/sweep/use/verdicts.js';
import type { Workspace } from '../../store/draft.js';
import { areIntact } from '../../store/records.js';
import { saveReport } from '../../store/report-files.js';
import { analysedColumns, analysedStates, datasetOf } from '../../store/run/analysed-states.js';
import { readClassLoops } from '../../store/run/analysis-file.js';
import { readLayerDiagrams } from '../../store/run/diagrams-file.js';
import { readExplanations } from '../../store/run/explanations-file.js';
import { FILES, RunFolder } from '../../store/run/folder.js';
import { readInterventions } from '../../store/run/interventions.js';
import type { Settings } from '../../store/run/record.js';
import { readTokenCounts } from '../../store/run/states-file.js';
import { pageOfView } from '../../store/run/view.js';
import { ensureAnalysis } from '../analyze/analyze.js';
import { redrawViews } from '../explain/page.js';
import { type ReportOptions, reportSchema } from './options.js';
import { pageColumnsIn, reportSettings, shareableAnalysis, shownColumns, shownIds, withheldBy } from './shown.js';

export interface ReportResult {
  run: string;
  /** The path of `report.html`. */
  report: string;
  /** The paths of the SVG files. Each has a CSV file beside it. */
  figures: string[];
}

async function savedMaps(run: RunFolder, { tsne, seed }: Settings<'report'>): Promise<LayerMaps[] | undefined> {
  const { report } = run.record.stages;
  if (report?.settings.tsne !== tsne || report.settings.seed !== seed) return undefined;
  if (!areIntact(run.path, { [FILES.maps]: report.files[FILES.maps] })) return undefined;
  return readJson(run.file('maps'), z.custom<LayerMaps[]>(Array.isArray), 'Delete it, and run report again.');
}

/** `maps.json`: each analysed layer in two dimensions. It is kept so that a report can be drawn again quickly. */
async function mapsOfRun(
  run: RunFolder,
  { layers, rows }: Analysis,
  settings: Settings<'report'>,
  workspace: Workspace,
  running: Running,
): Promise<LayerMaps[]> {
  const { tsne, seed } = settings;
  const names = layers.map(({ layer }) => layer);
  const maps =
    (await savedMaps(run, settings)) ??
    (await withAnalysisThreads(running, workspace, ({ each, call }) =>
      each('maps', names, async (layer) =>
        call('mapLayer', { states: await analysedStates(run, layer, rows), tsne, seed }),
      ),
    ));
  await writeAtomically(workspace.output(FILES.maps), JSON.stringify(maps));
  return maps;
}

async function shownTexts(run: RunFolder, settings: ReportSettings, { rows }: Analysis): Promise<ShownText[]> {
  const dataset = await datasetOf(run);
  const { texts } = dataset;
  const ids = shownIds(run, texts, withheldBy(run, settings));
  const labels = labelsOf(dataset, run.finished('analyze').settings);
  const counts = await readTokenCounts(run.file('states'));
  const explanations = new Map(Object.entries(await readExplanations(run.file('explanations'))));
  return rows.map((row) => {
    const views = explanations.get(texts[row].id);
    return {
      ...(settings.excerpt > 0 ? { ...texts[row], explanation: views?.word ?? views?.sentence } : { text: '' }),
      id: ids[row],
      label: labels[row],
      group: '',
      row,
      length: counts?.tokens[row] ?? wholeText(texts[row]).length,
      truncated: counts?.truncated[row] ?? false,
    };
  });
}

export function howMade(run: RunFolder): Pick<Study, 'extraction' | 'reduction' | 'homology' | 'testing'> {
  const [{ facts, settings }, reduction, homology] = [
    run.finished('extract'),
    run.finished('reduce'),
    run.finished('homology'),
  ];
  // A report is passed around, so it names files and not the folders above them.
  const names = { input: basename(facts.input), model: shareableName(facts.model, settings.modelRevision) };
  return {
    extraction: { ...facts, ...settings, ...names },
    reduction: { ...reduction.settings, device: reduction.facts.device },
    homology: { ...homology.settings, ...homology.facts },
    testing: run.finished('analyze').settings,
  };
}

async function readStudy(
  run: RunFolder,
  settings: Settings<'report'>,
  analysis: Analysis,
  maps: LayerMaps[],
): Promise<Study> {
  const [reduction, homology] = [run.finished('reduce'), run.finished('homology')];
  const layers: LayerResults[] = [];
  for (const name of run.finished('extract').facts.layers) {
    const position = analysis.layers.findIndex(({ layer }) => layer === name);
    const classes = position < 0 ? [] : shapeClasses(analysis);
    layers.push({
      name,
      diagrams: await readLayerDiagrams(run.file('diagrams'), name, homology.settings.maxDim),
      distortion: reduction.facts.distortion[name],
      analysis: analysis.layers[position],
      maps: maps[position],
      classLoops: await Promise.all(classes.map((_, label) => readClassLoops(run.file('classes'), name, label))),
    });
  }
  const { interventions, ringUses } = await readInterventions(run);
  return {
    ...howMade(run),
    ...settings,
    analysis,
    texts: await shownTexts(run, settings, analysis),
    columns: await shownColumns(run, settings, analysis.rows),
    layers,
    interventions: Object.fromEntries(
      Object.entries(interventions).map(([name, own]) => [name, claimableUse(own, analysis)]),
    ),
    ringUses,
    explanationPages: Object.fromEntries(
      Object.keys(run.record.views)
        .map((view) => [view, pageOfView(view)])
        .filter(([, page]) => existsSync(join(run.path, page))),
    ),
  };
}

/** Reads a reported run again for a page that shows these of its analysed texts, and none of its own maps. */
export async function studyOfTexts(run: RunFolder, rows: number[]): Promise<Study> {
  return readStudy(run, run.finished('report').settings, { ...(await shareableAnalysis(run)), rows }, []);
}

export function reportInto(run: RunFolder, settings: Settings<'report'>, running: Running): Promise<void> {
  return run.perform('report', settings, async (workspace) => {
    const analysis = await shareableAnalysis(run);
    // Vega takes as long to load as the threads take to make the maps.
    const [maps, { renderReport }] = await Promise.all([
      mapsOfRun(run, analysis, settings, workspace, running),
      import('../../report/sweep/page.js'),
    ]);
    const total = run.finished('extract').facts.layers.length;
    const onLayer = (done: number): void =>
      running.onProgress({ kind: 'progress', task: 'report', unit: 'layers', done, total });
    onLayer(0);
    const study = await readStudy(run, settings, analysis, maps);
    await saveReport(workspace.output, await renderReport(study, onLayer));
    // Their figures lie beside the report's, so they follow it before it is there to be shared.
    await redrawViews(run, withheldBy(run, settings));
    return { interventions: Object.values({ ...study.interventions, ...study.ringUses }).map(sha256OfJson) };
  });
}

export function reportResult(run: RunFolder): ReportResult {
  const figures = Object.keys(run.finished('report').files).filter((name) => name.endsWith('.svg'));
  return { run: run.path, report: run.file('report'), figures: figures.map((name) => join(run.path, name)) };
}

/** Draws a run's page and figures afresh, after analysing it if that is still to do. */
export async function report(given: ReportOptions): Promise<ReportResult> {
  const options = parseOptions(reportSchema, given);
  return RunFolder.open(options.run, { create: false, force: options.force, inputs: options }, async (run) => {
    // Without earlier settings, the maps take the seed of the analysis.
    const { seed } = run.remembered('analyze') ?? run.finished('homology').settings;
    const settings = reportSettings(options, run.remembered('report') ?? { seed });
    pageColumnsIn(await analysedColumns(run, []), run.finished('extract').facts.columns, settings);
    run.guard({ report: settings });
    if (options.pageColumns === undefined && Array.isArray(settings.pageColumns))
      note(
        options.onProgress,
        `The page holds ${quotedList(settings.pageColumns)}, as an earlier --page-columns asked.`,
      );
    run.ask({ report: settings });
    await ensureAnalysis(run, options);
    await reportInto(run, settings, options);
    return reportResult(run);
  });
}
