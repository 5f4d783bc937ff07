/** `compare` sets runs of the same texts side by side: base against fine-tuned, reducer against reducer, checkpoints in order. */

import { basename, join, resolve } from 'node:path';
import type * as z from 'zod';
import type { ComparedRun } from '../../analysis/results.js';
import { analysisSettings } from '../../analysis/settings.js';
import { analysisTable } from '../../analysis/table.js';
import { UserError } from '../../core/errors.js';
import { HEAD, isImported } from '../../core/layers.js';
import { parseOptions } from '../../core/options.js';
import { forShell } from '../../core/words.js';
import { withoutSettingsHash } from '../../model/files/revision.js';
import { reduceSettingsSchema, relevantSettings } from '../../reduce/settings.js';
import { textFindings } from '../../report/sweep/findings.js';
import { methodsParagraph, modelWords } from '../../report/sweep/methods-paragraph.js';
import { NUMBERS, produceComparison } from '../../store/comparison-folder.js';
import type { Output } from '../../store/draft.js';
import { changedSetting, changedSettings, defaultFolder } from '../../store/records.js';
import { saveReport, saveTable } from '../../store/report-files.js';
import { FILES, RunFolder } from '../../store/run/folder.js';
import { ensureAnalysis } from '../analyze/analyze.js';
import { howMade } from '../report/report.js';
import { shareableAnalysis } from '../report/shown.js';
import { changesBetween, columnSettingsOf } from './changes.js';
import { type CompareOptions, compareSchema } from './options.js';

type Options = z.output<typeof compareSchema>;

export interface CompareResult {
  runs: (ComparedRun & { run: string })[];
  /** The paths of the page, and of the numbers as JSON and CSV. */
  report: string;
  json: string;
  csv: string;
}

/** The command that makes a run of `run`'s model, reducer and metric, which compares with `pattern`. */
function mendingCommand(run: RunFolder, pattern: RunFolder): string {
  const [own, other] = [run, pattern].map(({ record: { stages } }) => {
    const { method, dims, iterations, standardize } = stages.reduce ? relevantSettings(stages.reduce.settings) : {};
    return new Map(Object.entries({ method, dims, iterations, standardize, metric: stages.homology?.settings.metric }));
  });
  const { site } = run.finished('extract').settings;
  const flags = [...own]
    .filter(([name, value]) => value !== undefined && value !== other.get(name))
    .map(([name, value]) => (typeof value === 'boolean' ? `--${value ? '' : 'no-'}${name}` : `--${name} ${value}`));
  return [
    `bettiscope sweep --like ${forShell(pattern.path)} --model ${forShell(run.finished('extract').facts.model)}`,
    ...(run.finished('extract').settings.randomWeights === undefined ? [] : ['--random-weights']),
    ...(site === pattern.finished('extract').settings.site ? [] : [`--site ${site ?? 'residual'}`]),
    ...flags,
  ].join(' ');
}

function learntTexts(run: RunFolder): number {
  const { texts, excluded } = run.finished('extract').facts.trained;
  return excluded ? 0 : texts;
}

function isOfStates(run: RunFolder): boolean {
  return isImported(run.finished('extract').settings);
}

function laterSettings(run: RunFolder): object {
  return {
    site: run.finished('extract').settings.site ?? 'residual',
    ...relevantSettings(run.finished('reduce').settings),
    metric: run.finished('homology').settings.metric,
    ...analysisSettings({}, run.finished('analyze').settings),
  };
}

/** Lists the settings that differ between two runs, which could be mistaken for a difference between their models. */
function settingsAgainst(run: RunFolder, before: RunFolder): string[] {
  const [own, other] = [run, before].map(laterSettings);
  // A setting that only one of the reducers reads follows from the choice of reducer.
  const isOfOneReducer = (name: string): boolean => name in reduceSettingsSchema.shape && !(name in own);
  return changedSettings(own, Object.fromEntries(Object.entries(other).filter(([name]) => !isOfOneReducer(name))));
}

function modelOf(run: RunFolder): ComparedRun['model'] {
  const { extraction } = howMade(run);
  const layers = run.finished('extract').facts.layers.filter((layer) => layer !== HEAD);
  return {
    name: modelWords(extraction),
    revision: [withoutSettingsHash(extraction.modelRevision), extraction.randomWeights ?? []]
      .flat()
      .join(', random weights of seed '),
    blocks: isOfStates(run) ? null : Number(layers.at(-1)),
  };
}

function refuse(run: RunFolder, pattern: RunFolder, difference: string): never {
  const remedy = isOfStates(run)
    ? `Import its states again with the texts and options of ${pattern.path}`
    : `Run "${mendingCommand(run, pattern)}", and compare that`;
  throw new UserError(
    `${run.path} cannot be compared with ${pattern.path}: it was made with ${difference}. ${remedy}.`,
  );
}

/** A fine-tuned model's run has left out the texts that it learnt from, so the others must follow it. */
function patternOf(runs: RunFolder[]): RunFolder {
  const leftOut = (run: RunFolder): number => {
    const { texts, excluded } = run.finished('extract').facts.trained;
    return excluded ? texts : 0;
  };
  return runs.toSorted((a, b) => leftOut(b) - leftOut(a) || Number(isOfStates(a)) - Number(isOfStates(b)))[0];
}

function requireSameInput(runs: RunFolder[]): void {
  const pattern = patternOf(runs);
  const wanted = pattern.finished('extract').settings;
  for (const run of runs) {
    const { inputHash, maxTokens, pooling } = run.finished('extract').settings;
    // States from elsewhere do not say how they were read.
    const isKnown = !isOfStates(run) && !isOfStates(pattern);
    // Limits that cut no text make no difference.
    const isCut = [run, pattern].some((each) => each.finished('extract').facts.truncated > 0);
    const reading = isKnown ? { ...(isCut && { maxTokens: wanted.maxTokens }), pooling: wanted.pooling } : {};
    const difference = changedSetting({ inputHash, maxTokens, pooling }, { inputHash: wanted.inputHash, ...reading });
    if (difference) refuse(run, pattern, difference);
  }
}

/** Says what tells a run from the others: its model, its weights or its settings. */
function distinctionOf(run: RunFolder, runs: readonly RunFolder[]): string {
  const [own, ...all] = [run, ...runs].map((each) => howMade(each).extraction);
  const seeds = new Set(all.flatMap(({ randomWeights }) => randomWeights ?? []));
  const twins = runs.filter((_, at) => all[at].model === own.model && all[at].randomWeights === own.randomWeights);
  const random =
    own.randomWeights === undefined ? '' : `random ${seeds.size > 1 ? `(seed ${own.randomWeights}) ` : ''}`;
  const model = twins.length < runs.length ? random + basename(own.model) : '';
  const settings = twins.flatMap((twin) => settingsAgainst(run, twin)).map((words) => words.replace(/, not .*/s, ''));
  return [model, ...new Set(settings)].join(' ').trim();
}

/** Runs go by their folders' names and not their paths, since a page is passed around. A default folder's hash would tell a reader nothing. */
function namesOf(runs: readonly RunFolder[]): string[] {
  const names = runs.map((run) => {
    const folder = basename(resolve(run.path));
    return (/-[\da-f]{10}$/.test(folder) && distinctionOf(run, runs)) || folder;
  });
  return new Set(names).size === names.length ? names : names.map((name, position) => `${position + 1}. ${name}`);
}

/** Sets runs of the same texts side by side, analysing any that is not analysed yet. */
export async function compare(given: CompareOptions): Promise<CompareResult> {
  const options = parseOptions(compareSchema, given);
  const paths = options.runs;
  requireSameInput(await Promise.all(paths.map(RunFolder.read)));
  const out =
    options.out ??
    defaultFolder('runs', 'comparison', [
      ...paths.map((path) => resolve(path)),
      ...(options.seed === undefined ? [] : [options.seed]),
    ]);
  return produceComparison({ ...options, out, isDefault: options.out === undefined }, (output) =>
    compareInto(output, out, options),
  );
}

async function compareInto(output: Output, out: string, options: Options): Promise<CompareResult> {
  const paths = options.runs;
  const runs: RunFolder[] = [];
  for (const path of paths) {
    const { record } = await RunFolder.read(path);
    // A finished run may lie where it cannot be locked.
    if (!record.stages.analyze)
      await RunFolder.open(path, { create: false, force: false, inputs: {} }, (run) => ensureAnalysis(run, options));
    runs.push(await RunFolder.read(path));
  }
  const analyses = await Promise.all(runs.map(shareableAnalysis));
  const pattern = patternOf(runs);
  for (const run of runs) {
    const difference = changedSetting(columnSettingsOf(run), columnSettingsOf(pattern));
    if (difference)
      throw new UserError(
        `${run.path} cannot be compared with ${pattern.path}: it was analysed with ${difference}. Analyse both alike, with --force.`,
      );
  }
  const samples = analyses.map(({ rows, duplicates }) => String([...rows, ...duplicates].sort()));
  const stranger = samples.findIndex((sample) => sample !== samples[runs.indexOf(pattern)]);
  if (stranger >= 0) refuse(runs[stranger], pattern, 'another --sample, --tested or --seed after extraction');

  const { seed = pattern.finished('analyze').settings.seed } = options;
  const outcomes = await changesBetween(runs, analyses, seed, options);
  const compared = namesOf(runs).map((name, run) => ({
    name,
    model: modelOf(runs[run]),
    distortion: runs[run].finished('reduce').facts.distortion,
    analysis: outcomes[run].analysis,
    changedSettings: run > 0 ? settingsAgainst(runs[run], runs[run - 1]) : [],
    changes: outcomes[run].changes,
    learntTexts: learntTexts(runs[run]),
  }));
  const methods = runs.map((run, position) => {
    const made = { ...howMade(run), analysis: outcomes[position].analysis };
    return [
      methodsParagraph(made),
      ...textFindings(made.extraction),
      ...(made.analysis.classes.length > 0 ? [`The probes’ folds and shuffles were drawn with seed ${seed}.`] : []),
    ].join(' ');
  });
  const rows = compared.flatMap(({ name, analysis, distortion, changes }) =>
    analysisTable(analysis).map((row) => {
      const change = changes.find(({ layer }) => layer === row.layer);
      const [probeGainLow, probeGainHigh] = change?.probeGain?.interval ?? [];
      return {
        run: name,
        ...row,
        ckaWithRunBefore: change?.cka,
        divergenceFromRunBefore: change?.divergence,
        probeGain: change?.probeGain?.value,
        probeGainLow,
        probeGainHigh,
        ...distortion[row.layer as string],
      };
    }),
  );
  const [report, json, csv] = [FILES.report, NUMBERS.json, NUMBERS.csv].map((name) => join(out, name));
  const page = await (await import('../../report/comparison/page.js')).renderComparison(compared, methods);
  await saveTable(output, NUMBERS.csv, rows);
  await saveReport(output, page);
  return { runs: compared.map((own, run) => ({ run: paths[run], ...own })), report, json, csv };
}
