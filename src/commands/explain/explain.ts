/** Explains a classifier's answers by Kernel SHAP, and saves the values with a report. */

import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../../core/errors.js';
import { parseOptions, refuseIdle } from '../../core/options.js';
import { note } from '../../core/progress.js';
import { quoted, quotedList } from '../../core/words.js';
import { groupNumbers, hashOfTexts } from '../../data/fingerprint.js';
import { plainLabel } from '../../data/labels.js';
import { NO_COLUMN } from '../../data/table.js';
import type { LabelledText } from '../../data/texts.js';
import { requireDevice } from '../../devices/choose.js';
import type { Explanation, PlayerKind } from '../../explain/explanation.js';
import type { Players } from '../../explain/players.js';
import { openPredictor } from '../../predict/open.js';
import type { ExplanationPlan, Predictor } from '../../predict/predictor.js';
import { transformerPredictor } from '../../predict/transformer.js';
import { toleranceShortfall } from '../../report/explanation/attributions.js';
import type { Workspace } from '../../store/draft.js';
import { defaultFolder } from '../../store/records.js';
import { RunFolder } from '../../store/run/folder.js';
import type { PartialWork } from '../../store/run/partial-work.js';
import type { ViewSettings } from '../../store/run/record.js';
import { View, type ViewOutcome } from '../../store/run/view.js';
import { columns } from '../options.js';
import { reportInto } from '../report/report.js';
import { withheldBy } from '../report/shown.js';
import { dimensionPlayers } from './dimensions.js';
import { type ExplainOptions, explainSchema, type ParsedExplainOptions } from './options.js';
import { saveView } from './page.js';
import { type Source, sourceOfRun, textsToExplain } from './source.js';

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
  /** With `interactions`, the path of their CSV file. */
  pairs?: string;
  /** Texts with one number are of one group. */
  groups?: number[];
  explanations: Explanation[];
}

/** An explanation that is ready to be worked out. */
interface Task extends Source, ExplanationPlan {
  predictor: Predictor;
  texts: LabelledText[];
  target?: number;
  /** Only dimensions have these. The background is the ids of its texts. */
  layer?: string;
  background?: string[];
  movesAllTokens?: true;
  answers?: string[];
}

function requireSenseOf(options: ParsedExplainOptions): void {
  const { text, texts, run, model, by } = options;
  const inputs = [text, texts, run].filter((input) => input !== undefined).length;
  if (inputs !== 1)
    throw new UserError(`explain takes one of a file of texts, a run folder or --text, not ${inputs}. Give one.`);
  if (by === 'dimension' && run === undefined)
    throw new UserError('--by dimension needs the reduced states of a run. Sweep the texts, then explain that run.');
  if (by !== 'dimension') refuseIdle(options, ['layer', 'background'], 'applies to --by dimension. Add that');
  if (text !== undefined)
    refuseIdle(options, [...Object.keys(columns), 'sample'], 'does not apply to --text. Leave it out');
  else refuseIdle(options, ['textPair'], 'applies to --text. For a file, use --pair-column');
  if (run === undefined && model === undefined)
    throw new UserError('explain needs a trained classifier. Name one with --model.');
}

function findTarget(classes: string[], asked: string | undefined): number | undefined {
  if (asked === undefined) return undefined;
  const target = classes.includes(asked) ? classes.indexOf(asked) : classes.map(plainLabel).indexOf(plainLabel(asked));
  if (target >= 0) return target;
  throw new UserError(`The model has no class ${quoted(asked)}. Give --target one of ${quotedList(classes)}.`);
}

function taskOf(source: Source, predictor: Predictor, options: ParsedExplainOptions, players?: Players): Task {
  const [texts, target] = [source.rows.map((row) => source.all[row]), findTarget(predictor.classes, options.target)];
  return {
    ...source,
    ...players,
    predictor,
    texts,
    target,
    answers: options.answers,
    ...predictor.planExplanations(texts, { ...options, target, players }),
  };
}

async function taskOfRun(run: RunFolder, options: ParsedExplainOptions): Promise<Task> {
  await requireDevice(options);
  const { checkpoint, maxTokens, ...source } = await sourceOfRun(run, options);
  // The run has settled whether its texts are pairs.
  const predictor = await transformerPredictor(checkpoint, { ...options, maxTokens, pairColumn: NO_COLUMN });
  const players = options.by === 'dimension' ? await dimensionPlayers(run, source, checkpoint, options) : undefined;
  return taskOf(
    source,
    predictor,
    { ...options, answers: options.answers ?? run.finished('extract').settings.answers },
    players,
  );
}

async function viewSettings(task: Task, options: ParsedExplainOptions): Promise<ViewSettings> {
  const { predictor, by, layer = null, target } = task;
  const { evaluations = null, estimator, tolerance = null, seed } = options;
  return {
    modelRevision: await predictor.revision(),
    by,
    layer,
    maxTokens: predictor.maxTokens,
    seed,
    inputHash: hashOfTexts(task.texts),
    background: task.background?.length ?? null,
    target: target === undefined ? null : predictor.classes[target],
    evaluations,
    estimator,
    tolerance,
    interactions: options.interactions || undefined,
    movesAllTokens: task.movesAllTokens,
    answers: task.answers,
  };
}

async function outcomeOf(task: Task, workspace: Workspace): Promise<ViewOutcome> {
  const { device, explanations } = await task.explain(workspace);
  const { input, predictor, background = null } = task;
  return {
    facts: {
      input,
      model: predictor.name,
      device,
      classes: predictor.classes,
      doubt: predictor.doubt,
      leavesOut: predictor.leavesOut,
      backgroundIds: background,
      withheld: {},
    },
    explanations,
  };
}

async function explainInto(
  run: RunFolder,
  task: Task,
  settings: ViewSettings,
  options: ParsedExplainOptions,
): Promise<ExplainResult> {
  const {
    by,
    layer,
    predictor: { classes },
  } = task;
  const view = new View(run, settings, options.run !== undefined);
  const { page, table, pairs } = view;
  const [report, csv] = [page, table].map((file) => join(run.path, file));
  const saved = await view.saved(task.texts.map(({ id }) => id));
  if (saved) note(options.onProgress, `explain is already done in ${run.path}.`);

  // Where only the page or the table is lost or outdated, it is made again from the saved values.
  const drawing = { all: task.all, withheld: withheldBy(run), isSaved: saved !== undefined };
  const produce = async (workspace: Workspace): Promise<ViewOutcome> =>
    saveView(workspace.output, view, saved ?? (await outcomeOf(task, workspace)), drawing);
  const isCurrent = saved && view.hasFiles() && isDeepStrictEqual(saved.facts.withheld, drawing.withheld);
  const { facts, explanations } = isCurrent ? saved : await view.produce(produce);
  const paths = { run: run.path, report, json: run.file('explanations'), csv, pairs: pairs && join(run.path, pairs) };
  return { by, layer, classes, device: facts.device, ...paths, groups: groupNumbers(task.texts), explanations };
}

async function explainAsAsked(options: ParsedExplainOptions, part?: PartialWork): Promise<ExplainResult> {
  const { force, model } = options;
  requireSenseOf(options);
  if (options.run !== undefined) {
    return RunFolder.open(options.run, { create: false, force, part, inputs: options }, async (run) => {
      const task = await taskOfRun(run, options);
      const before = JSON.stringify(run.record.views);
      const result = await explainInto(run, task, await viewSettings(task, options), options);
      // The sweep's page shows the texts with their attributions, and links to every view.
      const { report } = run.record.stages;
      if (report && JSON.stringify(run.record.views) !== before) await reportInto(run, report.settings, options);
      return result;
    });
  }
  const task = taskOf(await textsToExplain(options), await openPredictor(model as string, options), options);
  if (options.text !== undefined && options.out === undefined)
    return { by: task.by, classes: task.predictor.classes, ...(await task.explain()) };
  const settings = await viewSettings(task, options);
  const path = options.out ?? defaultFolder('runs', task.input, settings);
  return RunFolder.open(path, { create: true, force, part, inputs: options }, (run) =>
    explainInto(run, task, settings, options),
  );
}

/** Explains one text, a file of them, or the texts of a run. Only a lone text without `out` is not saved. */
export async function explain(given: ExplainOptions, part?: PartialWork): Promise<ExplainResult> {
  const options = parseOptions(explainSchema, given);
  const result = await explainAsAsked(options, part);
  for (const shortfall of toleranceShortfall(result.explanations, options.tolerance ?? null))
    note(options.onProgress, `${shortfall} Raise --evaluations${result.run ? ', and add --force' : ''}.`);
  return result;
}
