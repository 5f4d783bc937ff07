/** `sweep --checkpoints` sweeps each kept model of a training on the same texts, and sets the runs side by side. */
import { existsSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { TrajectoryStep } from '../../analysis/trajectory/results.js';
import { UserError } from '../../core/errors.js';
import { parseOptions } from '../../core/options.js';
import { note } from '../../core/progress.js';
import { counted } from '../../core/words.js';
import { sha256OfJson, statOf } from '../../io/files.js';
import { openCheckpoint } from '../../model/checkpoint.js';
import { trainerCheckpoints } from '../../model/files/locate.js';
import { withoutSettingsHash } from '../../model/files/revision.js';
import { UNFINISHED } from '../../model/files/sources.js';
import { textFindings } from '../../report/sweep/findings.js';
import { trajectoryVerdicts } from '../../report/sweep/trajectory/verdicts.js';
import { changedSetting, readResultRecord } from '../../store/records.js';
import { saveReport, saveTable } from '../../store/report-files.js';
import { produceInto } from '../../store/result-folder.js';
import { FILES as RUN_FILES, RunFolder } from '../../store/run/folder.js';
import { studyOfTexts } from '../report/report.js';
import { type SweepOptions, sweepSchema } from './options.js';
import { settleSweep } from './settings.js';
import { defaultSweepFolder, planSweep, type SweepPlan, sweepInto } from './stages.js';
import { readTrajectory } from './trajectory.js';

export interface TrajectoryResult {
  /** The folder, which holds a run for each step. */
  run: string;
  /** The paths of the page, and of its numbers as JSON and CSV. */
  report: string;
  json: string;
  csv: string;
  findings: string[];
  steps: (TrajectoryStep & { run: string })[];
}

interface Step {
  step: number;
  /** The name of its run's folder. */
  folder: string;
  plan: SweepPlan;
}

interface Settings {
  modelRevision: string;
  /** This is a hash of all else that decides the steps' runs. */
  sweep: string;
}

const FILES = { record: 'trajectory.json', table: 'trajectory.csv', page: 'report.html' } as const;

async function findCheckpoints(model: string | undefined): Promise<string[]> {
  if (model === undefined || !(await statOf(model))?.isDirectory())
    throw new UserError(
      `--checkpoints needs the folder of a training${model ? `, and ${model} is none` : ''}. Name one with --model, from "finetune --keep-checkpoints" or a Hugging Face Trainer.`,
    );
  const paths = trainerCheckpoints(model);
  if (paths.length >= 2) return paths;
  if (paths.length === 0 && (await statOf(join(model, UNFINISHED))))
    throw new UserError(`${model} has not finished training. Run its finetune command again: it resumes.`);
  throw new UserError(
    `${model} has ${paths.length === 0 ? 'no checkpoints' : 'only one checkpoint'}, in folders named checkpoint-STEP. Train with "finetune --keep-checkpoints 5", or name a Trainer's folder that has two or more.`,
  );
}

/** The texts are read once. Every checkpoint is opened now, so that a broken one is refused before any long work. */
async function planSteps(paths: string[], given: SweepOptions): Promise<Step[]> {
  const last = await planSweep({ ...given, model: paths.at(-1) });
  const { extraction, options } = last;
  const steps: Step[] = [];
  for (const model of paths) {
    const checkpoint =
      model === options.model ? extraction.checkpoint : await openCheckpoint(model, options.onProgress);
    const [own, final] = [checkpoint.spec, extraction.checkpoint.spec];
    if (own.blocks !== final.blocks || own.width !== final.width)
      throw new UserError(
        `${model} has another shape than ${options.model}, so it is of another training. Move it out.`,
      );
    await checkpoint.openWeights();
    const settings = { ...extraction.settings, modelRevision: await checkpoint.revision() };
    const step = Number(basename(model).replace('checkpoint-', ''));
    const plan = {
      ...last,
      extraction: { ...extraction, options: { ...extraction.options, model }, checkpoint, settings },
    };
    steps.push({ step, folder: `step-${step}`, plan });
  }
  return steps;
}

/**
 * A training's page is drawn again if the training has added or dropped checkpoints, or a step's run has changed or gone.
 * That of another training is replaced only by force.
 */
async function isOutdated(path: string, steps: Step[], settings: Settings): Promise<boolean> {
  if (!(await statOf(join(path, FILES.record)))) return false;
  const { settings: old } = await readResultRecord(join(path, FILES.record));
  const isOwn = withoutSettingsHash(settings.modelRevision)
    .split(' ')
    .some((revision) => String(old.modelRevision).includes(revision));
  const hasRuns = steps.every(({ folder }) => existsSync(join(path, folder, FILES.page)));
  return isOwn && (!hasRuns || changedSetting(old, settings) !== undefined);
}

/** Gives the runs that an earlier sweep left in the folder, the last step first. */
function earlierSteps(path: string): Promise<RunFolder[]> {
  const stepOf = (name: string): number => Number(/^step-(\d+)$/.exec(name)?.[1]);
  const names = existsSync(join(path, FILES.record)) ? readdirSync(path) : [];
  const steps = names.filter((name) => stepOf(name) >= 0 && existsSync(join(path, name, RUN_FILES.record)));
  return Promise.all(steps.sort((a, b) => stepOf(b) - stepOf(a)).map((name) => RunFolder.read(join(path, name))));
}

function trainingCaveat({ extraction: { checkpoint } }: SweepPlan): string[] {
  if (checkpoint.seenTexts.size > 0) return [];
  return [
    'These checkpoints do not record the texts that they learnt from. Any that are among these flatter the later steps.',
  ];
}

export async function sweepCheckpoints(given: SweepOptions): Promise<TrajectoryResult> {
  const { randomWeights, force, out, onProgress } = parseOptions(sweepSchema, given);
  if (randomWeights) throw new UserError('--random-weights would make every checkpoint the same. Leave it out.');
  const checkpoints = await findCheckpoints(given.model);
  const steps = await planSteps(checkpoints, given);
  const [{ plan }] = steps;
  const revisions = steps.map((step) => step.plan.extraction.settings.modelRevision);
  // A training keeps its folder while its checkpoints come and go.
  const extract = { ...plan.extraction.settings, modelRevision: resolve(given.model as string) };
  const path = out ?? defaultSweepFolder(plan, { extract });
  const settled = settleSweep(plan, await earlierSteps(path));
  const inputs = { ...plan.options, model: checkpoints };
  const settings = {
    modelRevision: revisions.join(' '),
    sweep: sha256OfJson([{ ...extract, modelRevision: '' }, settled.settings]),
  };
  const production = {
    path,
    recordName: FILES.record,
    inputs,
    files: [FILES.table, FILES.page],
    settings,
    force: force || (await isOutdated(path, steps, settings)),
    onProgress,
  };
  const result = await produceInto(production, async ({ output }) => {
    // No step is redone if a later one would be refused.
    for (const { folder, plan: own } of steps)
      await RunFolder.open(join(path, folder), { create: true, force, inputs }, async (run) =>
        run.guard({ extract: own.extraction.settings, ...settled.settings }),
      );
    note(
      onProgress,
      `Sweeping ${counted(plan.extraction.texts.length, 'text')} at each of ${counted(steps.length, 'step')}.`,
    );
    for (const caveat of trainingCaveat(plan)) note(onProgress, caveat);
    const runs: RunFolder[] = [];
    for (const [position, { step, folder, plan: own }] of steps.entries()) {
      note(onProgress, `Step ${step}: ${position + 1} of ${counted(steps.length, 'checkpoint')}.`);
      runs.push(await RunFolder.read((await sweepInto(join(path, folder), own, undefined, settled)).run));
    }
    const { cells, layers, rows } = await readTrajectory(runs);
    const measured = steps.map(({ step, folder }, position) => ({ step, folder, layers: cells[position] }));
    const last = await studyOfTexts(runs[runs.length - 1], rows);
    const findings = [
      ...trajectoryVerdicts(measured, last.analysis),
      ...trainingCaveat(plan),
      ...textFindings(last.extraction),
    ];
    const { renderTrajectory } = await import('../../report/sweep/trajectory/page.js');
    const model = basename(resolve(given.model as string));
    await saveReport(output, await renderTrajectory({ model, findings, steps: measured, layers, last }), FILES.page);
    const table = measured.flatMap(({ step, layers: own }) =>
      own.map(({ significant, claimed, ...cell }) => ({ step, ...cell, ...significant })),
    );
    await saveTable(output, FILES.table, table);
    return { findings, steps: measured };
  });
  const [report, json, csv] = [FILES.page, FILES.record, FILES.table].map((file) => join(path, file));
  const measured = result.steps.map(({ step, folder, layers }) => ({ step, run: join(path, folder), layers }));
  return { run: path, report, json, csv, findings: result.findings, steps: measured };
}
