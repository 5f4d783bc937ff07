/** `intervene` steers and erases a column's direction at each layer of a classifier's run, and sees what its answers do. */
import { join } from 'node:path';
import { parseOptions } from '../../core/options.js';
import { note } from '../../core/progress.js';
import { quotedList } from '../../core/words.js';
import { itemSetting } from '../../data/items.js';
import { requireDevice } from '../../devices/choose.js';
import { answersOf, effectsOf, type Trial } from '../../intervene/effects.js';
import { passName, UNTOUCHED } from '../../intervene/passes.js';
import { INTERVENTIONS, type Interventions } from '../../intervene/results.js';
import { openClassifier } from '../../model/trained-classifier.js';
import { useVerdicts } from '../../report/sweep/use/verdicts.js';
import type { Workspace } from '../../store/draft.js';
import { RunFolder } from '../../store/run/folder.js';
import { type InterventionOutcome, SavedInterventions } from '../../store/run/interventions.js';
import type { PartialWork } from '../../store/run/partial-work.js';
import { reportInto } from '../report/report.js';
import { shareableAnalysis } from '../report/shown.js';
import { modelOfRun } from '../run-model.js';
import { planExperiment } from './design.js';
import { type InterveneOptions, interveneSchema } from './options.js';
import { runTrial, type TrialPlan } from './trial.js';

export interface InterveneResult extends Interventions {
  run: string;
  device: string;
  findings: string[];
  /** The paths of the results as JSON and CSV, and of every text's answers. */
  json: string;
  csv: string;
  answers: string;
  /** The sweep's page shows the results, if the run has one. */
  report?: string;
}

function answerRows(trial: Trial, { experiment: { texts, design }, model }: TrialPlan): object[] {
  const folds = new Map(design.folds.flatMap(({ test }, fold) => test.map((text) => [text, fold + 1])));
  const rowsOf = (pass: string, layer: string, intervention: string): object[] =>
    answersOf(trial, pass).map(({ predicted, margin }, text) => ({
      id: texts[text].id,
      value: design.classes[design.labels[text]].name,
      fold: folds.get(text),
      layer,
      intervention,
      predicted: model.classes[predicted],
      margin,
    }));
  return [
    ...rowsOf(UNTOUCHED, '', 'none'),
    ...trial.layers.flatMap((layer) => INTERVENTIONS.flatMap((own) => rowsOf(passName(layer, own), layer, own))),
  ];
}

async function outcomeOf(plan: TrialPlan, workspace: Workspace): Promise<InterventionOutcome> {
  const { run, experiment, options } = plan;
  const { column, control, design, groups, truth } = experiment;
  const { device, logits } = await runTrial(plan, workspace);
  const layers = run.finished('extract').facts.layers.filter((layer) => passName(layer, 'steered') in logits);
  const trial = { layers, logits, groups, truths: truth?.classes ?? groups.map(() => -1) };
  const { accuracy, layers: effects } = effectsOf(trial);
  const described = { column, classes: design.classes, control, direction: options.direction };
  return {
    device,
    results: {
      ...described,
      texts: groups.length,
      groups: new Set(groups).size,
      units: design.units,
      accuracy: truth && accuracy ? { ...accuracy, column: truth.column } : null,
      layers: effects,
    },
    answers: answerRows(trial, plan),
  };
}

/** Steers and erases a column's direction at each layer of a classifier, beside two controls. */
export async function intervene(given: InterveneOptions, part?: PartialWork): Promise<InterveneResult> {
  const options = parseOptions(interveneSchema, given);
  const { force, direction, sample, seed, onProgress } = options;
  await requireDevice(options);
  return RunFolder.open(options.run, { create: false, force, part, inputs: options }, async (run) => {
    const { checkpoint, maxTokens } = await modelOfRun(run, options);
    const model = await openClassifier(checkpoint, onProgress);
    const experiment = await planExperiment(run, model.classes, options);
    const { column, design, truth } = experiment;
    if (!truth)
      note(
        onProgress,
        `No accuracy is given, since no column names the model's classes: ${quotedList(model.classes)}.`,
      );
    const classes = JSON.stringify(design.classes.map(({ name }) => name));
    const saved = new SavedInterventions(run, {
      labelColumn: column,
      itemColumn: itemSetting(design.units),
      direction,
      sample,
      seed,
      classes,
    });
    const { report } = run.record.stages;
    if (saved.isCurrent) note(onProgress, `intervene is already done in ${run.path}.`);
    else await saved.produce((workspace) => outcomeOf({ run, model, maxTokens, experiment, options }, workspace));
    // The page is drawn after the results are safe, so an interrupted command may still owe it.
    if (report && !saved.isOnPage && part?.kind !== 'survey' && part?.kind !== 'shard')
      await reportInto(run, report.settings, options);

    const results = await saved.read();
    const analysis = run.record.stages.analyze && (await shareableAnalysis(run));
    const [json, csv, answers] = saved.files.map((file) => join(run.path, file));
    return {
      run: run.path,
      device: saved.device,
      ...results,
      findings: useVerdicts(results, analysis),
      ...{ json, csv, answers, report: report && run.file('report') },
    };
  });
}
