/** `intervene` changes one layer at a time of a run's model, along a ring or a column's direction, and sees what its answers do. */
import { join } from 'node:path';
import { UserError } from '../../core/errors.js';
import { parseOptions, refuseIdle } from '../../core/options.js';
import { note } from '../../core/progress.js';
import { quoted, quotedList } from '../../core/words.js';
import { requireDevice } from '../../devices/choose.js';
import { type Interventions, isRingUse, type RingUse } from '../../intervene/results.js';
import { openClassifier } from '../../model/trained-classifier.js';
import { taskSentences } from '../../report/kit/task-words.js';
import { ringVerdicts } from '../../report/sweep/use/ring-verdicts.js';
import { useVerdicts } from '../../report/sweep/use/verdicts.js';
import { RunFolder } from '../../store/run/folder.js';
import { SavedInterventions } from '../../store/run/interventions.js';
import type { PartialWork } from '../../store/run/partial-work.js';
import { reportInto } from '../report/report.js';
import { shareableAnalysis } from '../report/shown.js';
import { modelOfRun, requireResidual } from '../run-model.js';
import { columnExperiment } from './column.js';
import { type InterveneOptions, interveneSchema, type ParsedInterveneOptions } from './options.js';
import { answersFor, cycleOf, FEWEST_TEMPLATES, ringExperiment, templatesOf } from './ring.js';
import { conduct, type Experiment, type RunModel, withinOf } from './session.js';

/** A result that has a `cycle` is of steering along a ring. */
export type InterveneResult = (Interventions | RingUse) & {
  run: string;
  device: string;
  findings: string[];
  /** The paths of the results as JSON and CSV, and of every text's answers. */
  json: string;
  csv: string;
  answers: string;
  /** The sweep's page shows the results, if the run has one. */
  report?: string;
};

async function planOf(run: RunFolder, options: ParsedInterveneOptions): Promise<[RunModel, Experiment]> {
  requireResidual(run, 'intervene');
  const { facts, settings } = run.finished('extract');
  const hasSpan = settings.pooling === 'span';
  const { tokens = hasSpan ? 'span' : 'all' } = options;
  if (tokens === 'span' && !hasSpan)
    throw new UserError(`${run.path} has no span. Sweep its texts with --span-column.`);
  const cycle = await cycleOf(run, options);
  if (cycle) refuseIdle(options, ['labelColumn', 'itemColumn'], 'does not apply to a ring. Give --cycle-column none');
  else refuseIdle(options, ['orders', 'period'], 'applies to a ring. Give --cycle-column');
  const answers = options.answers ?? settings.answers ?? (facts.classes ? undefined : cycle && answersFor(cycle));
  if (answers && !options.answers && !settings.answers)
    note(options.onProgress, `The model chooses among ${quotedList(answers)}. Change that with --answers.`);
  const { checkpoint, maxTokens } = await modelOfRun(run, { ...options, answers });
  const model = await openClassifier(checkpoint, options.onProgress);
  const subject = { run, model, maxTokens, options: { ...options, answers, tokens } };
  // A classifier's run may have a cycle that was never meant for steering.
  const mayPass =
    cycle && !answers && facts.columns.label && (options.cycleColumn ?? options.period ?? options.orders) === undefined;
  if (mayPass && templatesOf(cycle, withinOf(run, options)).length < FEWEST_TEMPLATES)
    note(
      options.onProgress,
      `The run has too few templates to steer along ${quoted(cycle.column)}, so its label is steered.`,
    );
  else if (cycle) return [subject, ringExperiment(subject, cycle)];
  return [subject, await columnExperiment(subject)];
}

/** Steers along a run's ring, or steers and erases a column's direction, at each layer and beside controls. */
export async function intervene(given: InterveneOptions, part?: PartialWork): Promise<InterveneResult> {
  const options = parseOptions(interveneSchema, given);
  await requireDevice(options);
  return RunFolder.open(options.run, { create: false, force: options.force, part, inputs: options }, async (run) => {
    const [subject, experiment] = await planOf(run, options);
    const { direction, tokens, sample, seed, answers: words } = subject.options;
    const saved = new SavedInterventions(run, {
      ...experiment.settings,
      answers: words,
      tokens,
      direction,
      sample,
      seed,
    });
    const { report } = run.record.stages;
    if (saved.isCurrent) note(options.onProgress, `intervene is already done in ${run.path}.`);
    else await saved.produce((workspace) => conduct(subject, experiment, workspace));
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
      findings: [
        ...taskSentences(results.task),
        ...(isRingUse(results) ? ringVerdicts(results) : useVerdicts(results, analysis)),
      ],
      ...{ json, csv, answers, report: report && run.file('report') },
    };
  });
}
