/** Runs of the same texts side by side: base against fine-tuned, reducer against reducer, checkpoints in order. */
import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import * as z from 'zod';
import { analysisTable } from '../analysis/table.js';
import { UserError } from '../core/errors.js';
import { recordsToCsv } from '../io/csv.js';
import { readJson, toJson, writeAtomically } from '../io/files.js';
import { withLockedFolder } from '../io/lock.js';
import { runUnsaved } from '../jobs/pieces.js';
import type { ComparedRun, LayerChange } from '../report/comparison.js';
import { textFindings } from '../report/findings.js';
import { methodsParagraph } from '../report/methods-paragraph.js';
import { withAnalysisThreads } from './analysis-threads.js';
import { ensureAnalysis } from './analyze.js';
import { type CompareOptions, compareSchema, parseOptions } from './options.js';
import { changedSetting, defaultFolder } from './records.js';
import { howMade } from './report.js';
import { analysedStates, recipeOf } from './run/analysed-states.js';
import { readAnalysis } from './run/analysis-file.js';
import { FILES, RunFolder } from './run/folder.js';
import { saveReport } from './save-report.js';

type Options = z.output<typeof compareSchema>;

export interface CompareResult {
  runs: (ComparedRun & { run: string })[];
  /** The paths of the page, and of the numbers as JSON and CSV. */
  report: string;
  json: string;
  csv: string;
}

const NUMBERS = { json: 'comparison.json', csv: 'comparison.csv' };

function forShell(word: string): string {
  return /^[\w./:@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The command that makes a run of `run`'s model and reducer, which compares with `pattern`. */
function mendingCommand(run: RunFolder, pattern: RunFolder): string {
  const [own, other] = [run, pattern].map((each) => each.record.stages.reduce?.settings);
  const flags = [
    ...(own && own.method !== other?.method ? [`--method ${own.method}`] : []),
    ...(own && own.dims !== other?.dims && own.method !== 'none' ? [`--dims ${own.dims}`] : []),
    ...(own?.method === 'subspace' && own.iterations !== other?.iterations ? [`--iterations ${own.iterations}`] : []),
    ...(own && own.standardize !== other?.standardize ? [own.standardize ? '--standardize' : '--no-standardize'] : []),
  ];
  return [
    `bettiscope sweep --like ${forShell(pattern.path)} --model ${forShell(run.finished('extract').facts.model)}`,
    ...flags,
  ].join(' ');
}

function refuse(run: RunFolder, pattern: RunFolder, difference: string): never {
  const remedy =
    run.finished('extract').settings.maxTokens === null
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
  return runs.toSorted((a, b) => leftOut(b) - leftOut(a))[0];
}

function requireSameInput(runs: RunFolder[]): void {
  const pattern = patternOf(runs);
  const wanted = pattern.finished('extract').settings;
  for (const run of runs) {
    const { inputHash, maxTokens, pooling } = run.finished('extract').settings;
    // States from elsewhere do not say how they were read.
    const reading =
      maxTokens === null || wanted.maxTokens === null ? {} : { maxTokens: wanted.maxTokens, pooling: wanted.pooling };
    const difference = changedSetting({ inputHash, maxTokens, pooling }, { inputHash: wanted.inputHash, ...reading });
    if (difference) refuse(run, pattern, difference);
  }
}

/** Folders' own names, since a page is passed around. */
function namesOf(paths: readonly string[]): string[] {
  const names = paths.map((path) => basename(resolve(path)));
  return new Set(names).size === names.length ? names : names.map((name, position) => `${position + 1}. ${name}`);
}

/** Of each run but the first, against the one before it. */
async function changesOf(
  runs: RunFolder[],
  analyses: ComparedRun['analysis'][],
  { threads, onProgress }: Options,
): Promise<LayerChange[][]> {
  const pieces = analyses
    .slice(1)
    .flatMap(({ layers }, before) =>
      layers
        .filter(({ layer }) => analyses[before].layers.some((own) => own.layer === layer))
        .map(({ layer }) => ({ run: before + 1, layer })),
    );
  const side = async (run: number, layer: string) => ({
    states: await analysedStates(runs[run], layer, analyses[run].rows),
    recipe: recipeOf(runs[run]),
  });
  const read = await withAnalysisThreads(threads, pieces.length, (call, concurrency) =>
    runUnsaved<(typeof pieces)[number], LayerChange>(
      {
        name: 'compare',
        settings: null,
        pieces,
        unit: 'layers',
        sizeOf: () => 1,
        concurrency,
        compute: async ({ run, layer }) => ({
          layer,
          ...(await call('compareStates', [await side(run - 1, layer), await side(run, layer)])),
        }),
      },
      onProgress,
    ),
  );
  return Promise.all(runs.map((_, position) => Promise.all(pieces.filter(({ run }) => run === position).map(read))));
}

/** A comparison of the same runs is drawn afresh. Nothing else is overwritten unless forced. */
async function requireOwnFolder(out: string, names: string[], force: boolean): Promise<void> {
  if (existsSync(join(out, FILES.record))) throw new UserError(`${out} is a run folder. Choose another --out.`);
  const taken = [NUMBERS.json, NUMBERS.csv, FILES.report, FILES.figures].find((name) => existsSync(join(out, name)));
  if (!taken || force) return;
  const remedy = 'Choose another --out, or add --force.';
  const schema = z.object({ runs: z.array(z.object({ name: z.string() })) });
  const saved = taken === NUMBERS.json ? await readJson(join(out, taken), schema, remedy) : undefined;
  if (String(saved?.runs.map(({ name }) => name)) !== String(names))
    throw new UserError(`${out} holds ${saved ? 'a comparison of other runs' : taken}. ${remedy}`);
}

/** Sets runs of the same texts side by side, analysing any that is not analysed yet. */
export async function compare(given: CompareOptions): Promise<CompareResult> {
  const options = parseOptions(compareSchema, given);
  const paths = options.runs;
  requireSameInput(await Promise.all(paths.map(RunFolder.read)));
  const out =
    options.out ??
    defaultFolder(
      'runs',
      'comparison',
      paths.map((path) => resolve(path)),
    );
  await requireOwnFolder(out, namesOf(paths), options.force);
  const runs: RunFolder[] = [];
  for (const path of paths) {
    const { record } = await RunFolder.read(path);
    // A finished run may lie where it cannot be locked.
    if (!record.stages.analyze)
      await RunFolder.open(path, { create: false, force: false }, (run) => ensureAnalysis(run, options));
    runs.push(await RunFolder.read(path));
  }
  const analyses = await Promise.all(paths.map(readAnalysis));
  const pattern = patternOf(runs);
  const stranger = analyses.findIndex(({ rows }) => String(rows) !== String(analyses[runs.indexOf(pattern)].rows));
  if (stranger >= 0) refuse(runs[stranger], pattern, 'another --sample, --tested or --seed after extraction');

  const changes = await changesOf(runs, analyses, options);
  const compared = namesOf(paths).map((name, run) => ({ name, analysis: analyses[run], changes: changes[run] }));
  const methods = runs.map((run, position) => {
    const made = { ...howMade(run), analysis: analyses[position] };
    return [methodsParagraph(made), ...textFindings(made.extraction)].join(' ');
  });
  const rows = compared.flatMap(({ name, analysis, changes }) =>
    analysisTable(analysis).map((row) => {
      const change = changes.find(({ layer }) => layer === row.layer);
      return { run: name, ...row, ckaWithRunBefore: change?.cka, divergenceFromRunBefore: change?.divergence };
    }),
  );
  const [report, json, csv] = [FILES.report, NUMBERS.json, NUMBERS.csv].map((name) => join(out, name));
  const page = await (await import('../report/comparison-page.js')).renderComparison(compared, methods);
  await withLockedFolder(out, async () => {
    await writeAtomically(json, toJson({ runs: compared }));
    await writeAtomically(csv, recordsToCsv(rows));
    await saveReport(out, page);
  });
  return { runs: compared.map((own, run) => ({ run: paths[run], ...own })), report, json, csv };
}
