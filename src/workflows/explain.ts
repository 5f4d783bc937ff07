/** Explains a classifier's answers by Kernel SHAP, and saves the values with a report. */
import { basename, join } from 'node:path';
import type { Explanation, PlayerKind } from '../core/explanation.js';
import { note } from '../core/progress.js';
import { writeAtomically } from '../io/files.js';
import { shareableName } from '../model/checkpoint.js';
import { type ExplanationPlan, planExplanation, viewSettings } from './explain/plan.js';
import { playAll } from './explain/play.js';
import { type ExplainOptions, explainSchema } from './explain-options.js';
import { parseOptions } from './options.js';
import { defaultFolder } from './records.js';
import { explanationsCsv } from './run/explanations-file.js';
import { FILES, RunFolder, type Workspace } from './run/folder.js';
import type { ViewRecord, ViewSettings } from './run/record.js';
import { View, type ViewOutcome } from './run/view.js';
import { saveReport } from './save-report.js';

export interface ExplainResult {
  by: PlayerKind;
  layer?: string;
  classes: string[];
  device: string;
  /** The folder, and the paths of the page and of the values as JSON and CSV. Absent if nothing was saved. */
  run?: string;
  report?: string;
  json?: string;
  csv?: string;
  explanations: Explanation[];
}

interface ViewFiles {
  page: string;
  csv: string;
}

async function produceView(
  plan: ExplanationPlan,
  settings: ViewSettings,
  files: ViewFiles,
  workspace: Workspace,
): Promise<ViewOutcome> {
  const { device, explanations } = await playAll(plan, workspace);
  const { input, checkpoint, classes, background = null } = plan;
  const facts: ViewRecord['facts'] = { input, model: checkpoint.name, device, classes, backgroundIds: background };
  const { renderExplanations } = await import('../report/explanation-page.js');
  const report = await renderExplanations({
    ...settings,
    ...facts,
    input: basename(input),
    model: shareableName(checkpoint.name, settings.modelRevision),
    textsRead: plan.all.length,
    explanations,
  });
  await saveReport(workspace.output, report, files.page);
  await writeAtomically(join(workspace.output, files.csv), explanationsCsv(explanations));
  return { facts, explanations };
}

async function explainInto(run: RunFolder, plan: ExplanationPlan, settings: ViewSettings): Promise<ExplainResult> {
  const { by, layer, classes, options } = plan;
  const view = new View(run, settings, options.run !== undefined);
  const files = options.run
    ? { page: `explanations-${view.name}.html`, csv: `explanations-${view.name}.csv` }
    : { page: FILES.report, csv: 'explanations.csv' };
  const saved = await view.current(plan.texts.map(({ id }) => id));
  if (saved) note(options.onProgress, `explain is already done in ${run.path}.`);
  const { facts, explanations } =
    saved ?? (await view.produce((workspace) => produceView(plan, settings, files, workspace)));
  const [report, csv] = [files.page, files.csv].map((file) => join(run.path, file));
  const paths = { run: run.path, report, json: run.file('explanations'), csv };
  return { by, layer, classes, device: facts.device, ...paths, explanations };
}

/** Explains one text, a file of them, or the texts of a run. Only a lone text without `out` is not saved. */
export async function explain(given: ExplainOptions): Promise<ExplainResult> {
  const options = parseOptions(explainSchema, given);
  const { force } = options;
  if (options.run !== undefined) {
    return RunFolder.open(options.run, { create: false, force }, async (run) => {
      const plan = await planExplanation(options, run);
      return explainInto(run, plan, await viewSettings(plan));
    });
  }
  const plan = await planExplanation(options);
  if (options.text !== undefined && options.out === undefined)
    return { by: plan.by, classes: plan.classes, ...(await playAll(plan)) };
  const settings = await viewSettings(plan);
  const path = options.out ?? defaultFolder('runs', plan.input, settings);
  return RunFolder.open(path, { create: true, force }, (run) => explainInto(run, plan, settings));
}
