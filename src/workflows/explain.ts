/** Explains a classifier's answers by Kernel SHAP, and saves the values with a report. */
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Explanation, PlayerKind } from '../core/explanation.js';
import { note } from '../core/progress.js';
import { groupNumbers } from '../data/fingerprint.js';
import { writeAtomically } from '../io/files.js';
import { shareableName } from '../model/checkpoint.js';
import { toleranceShortfall } from '../report/attributions.js';
import type { Report } from '../report/figure.js';
import type { Workspace } from '../store/draft.js';
import { defaultFolder } from '../store/records.js';
import { isDetector } from './detector/saved.js';
import { requireSenseOf } from './explain/plan.js';
import { detectorTask, type ExplanationTask, transformerTask } from './explain/task.js';
import { type ExplainOptions, explainSchema, type ParsedExplainOptions } from './explain-options.js';
import { parseOptions } from './options.js';
import { reportInto } from './report.js';
import { explanationsCsv } from './run/explanations-file.js';
import { RunFolder } from './run/folder.js';
import type { Part } from './run/part.js';
import type { ViewSettings } from './run/record.js';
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

async function play(task: ExplanationTask, workspace: Workspace): Promise<ViewOutcome> {
  const { device, explanations } = await task.play(workspace);
  const { input, model, classes, background = null } = task;
  return { facts: { input, model, device, classes, backgroundIds: background }, explanations };
}

async function drawPage(task: ExplanationTask, settings: ViewSettings, outcome: ViewOutcome): Promise<Report> {
  const { renderExplanations } = await import('../report/explanation-page.js');
  return renderExplanations({
    ...settings,
    ...outcome.facts,
    input: basename(task.input),
    model: shareableName(task.model, settings.modelRevision),
    textsRead: task.textsRead,
    groups: groupNumbers(task.texts),
    explanations: outcome.explanations,
  });
}

async function explainInto(
  run: RunFolder,
  task: ExplanationTask,
  settings: ViewSettings,
  options: ParsedExplainOptions,
): Promise<ExplainResult> {
  const { by, layer, classes } = task;
  const view = new View(run, settings, options.run !== undefined);
  const { page, table } = view;
  const [report, csv] = [page, table].map((file) => join(run.path, file));
  const saved = await view.saved(task.texts.map(({ id }) => id));
  if (saved) note(options.onProgress, `explain is already done in ${run.path}.`);

  // Where only the page or the table is lost, it is made again from the saved values.
  const produce = async (workspace: Workspace): Promise<ViewOutcome> => {
    const outcome = saved ?? (await play(task, workspace));
    await saveReport(workspace.output, await drawPage(task, settings, outcome), page);
    const contents = saved && existsSync(csv) ? await readFile(csv) : explanationsCsv(outcome.explanations);
    await writeAtomically(workspace.output(table), contents);
    return outcome;
  };
  const { facts, explanations } = saved && view.hasFiles() ? saved : await view.produce(produce);
  const paths = { run: run.path, report, json: run.file('explanations'), csv };
  return { by, layer, classes, device: facts.device, ...paths, explanations };
}

async function explainAsAsked(options: ParsedExplainOptions, part?: Part): Promise<ExplainResult> {
  const { force, model } = options;
  requireSenseOf(options);
  if (options.run !== undefined) {
    return RunFolder.open(options.run, { create: false, force, part }, async (run) => {
      const task = await transformerTask(options, run);
      const before = JSON.stringify(run.record.views);
      const result = await explainInto(run, task, await task.settings(), options);
      // The sweep's page shows the texts with their attributions.
      const { report } = run.record.stages;
      if (report && task.by !== 'dimension' && JSON.stringify(run.record.views) !== before)
        await reportInto(run, report.settings, options);
      return result;
    });
  }
  const task = await (model && isDetector(model) ? detectorTask(model, options) : transformerTask(options));
  if (options.text !== undefined && options.out === undefined)
    return { by: task.by, classes: task.classes, ...(await task.play()) };
  const settings = await task.settings();
  const path = options.out ?? defaultFolder('runs', task.input, settings);
  return RunFolder.open(path, { create: true, force, part }, (run) => explainInto(run, task, settings, options));
}

/** Explains one text, a file of them, or the texts of a run. Only a lone text without `out` is not saved. */
export async function explain(given: ExplainOptions, part?: Part): Promise<ExplainResult> {
  const options = parseOptions(explainSchema, given);
  const result = await explainAsAsked(options, part);
  for (const shortfall of toleranceShortfall(result.explanations, options.tolerance ?? null))
    note(options.onProgress, `${shortfall} Raise --evaluations${result.run ? ', and add --force' : ''}.`);
  return result;
}
