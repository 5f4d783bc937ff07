/** `analyze` tests a run's layers against the null and its classes against each other, and writes `analysis.json`. */

import { equalClasses, type TextFacts } from '../../analysis/design.js';
import { type Statistics, testLayers } from '../../analysis/draws/families.js';
import type { LayerDescription } from '../../analysis/layer.js';
import { testRings } from '../../analysis/loops/ring.js';
import { type Surface, withProbes } from '../../analysis/probes.js';
import { type Analysis, FEWEST_TESTED, type LayerAnalysis } from '../../analysis/results.js';
import { type AnalysisSettings, analysisSettings } from '../../analysis/settings.js';
import { unitGram } from '../../analysis/similarity.js';
import { withAnalysisThreads } from '../../analysis/threads.js';
import { maximum, positionsByKey } from '../../core/arrays.js';
import { matrixFromRows, rowOf, rowProducts } from '../../core/matrix.js';
import { parseOptions, type Running } from '../../core/options.js';
import { note } from '../../core/progress.js';
import { counted } from '../../core/words.js';
import { isOnePoint } from '../../reduce/reduce.js';
import { analysedColumns, analysedStates, cloudRecipeOf } from '../../store/run/analysed-states.js';
import { writeAnalysis } from '../../store/run/analysis-file.js';
import { reusableDraws, writeDraws } from '../../store/run/draws-file.js';
import { RunFolder } from '../../store/run/folder.js';
import { requireRemembered } from '../../store/run/remembered.js';
import { readSavedTexts } from '../../store/run/states-file.js';
import { withLeads } from './leads.js';
import { type AnalyzeOptions, analyzeSchema } from './options.js';
import { AnalysisRounds, type AnalysisWork, type LayerResult } from './rounds.js';
import { analysisOf, chooseTexts, factsOf } from './texts.js';

export interface AnalyzeResult extends Analysis {
  run: string;
  /** The path of `analysis.json`. */
  file: string;
}

/** A round has about this many pieces. */
const MOST_USEFUL_THREADS = 32;

/** Renumbers the bars' rows from the analysed texts to the run's. */
function barsOfRun({ loops, merges }: LayerDescription, rows: number[]): Pick<LayerAnalysis, 'loops' | 'merges'> {
  const inRun = <Bar extends { rows: number[] }>(bars: Bar[]): Bar[] =>
    bars.map((bar) => ({ ...bar, rows: bar.rows.map((row) => rows[row]) }));
  return { loops: { rips: inRun(loops.rips), alpha: inRun(loops.alpha) }, merges: inRun(merges) };
}

function classFacts({ design, shapeDesign }: TextFacts): Pick<Analysis, 'classes' | 'classSize'> {
  if (!design || !shapeDesign) return { classes: [], classSize: 0 };
  return {
    classes: design.classes.map((own) =>
      shapeDesign.classes.includes(own) ? own : { ...own, tooSmallForShape: true },
    ),
    classSize: equalClasses(shapeDesign, shapeDesign.labels)[0].length,
  };
}

function cycleFacts({ cycle }: TextFacts): Analysis['cycle'] {
  if (!cycle) return undefined;
  const { members, ...named } = cycle;
  return { ...named, texts: members.map(({ length }) => length) };
}

/** The probes' tests are among the others, so their draws are left out here. */
function probed(
  analysis: Analysis,
  results: LayerResult[],
  facts: TextFacts,
  surface: Surface,
  seed: number,
): Analysis {
  const design = facts.design ?? facts.regression;
  const probes = results.flatMap(({ probe }) => (probe ? [{ ...probe, drawn: [] }] : []));
  return design ? withProbes(analysis, probes, { ...surface, design, seed }) : analysis;
}

function analysedLayers(
  { layers, settings }: AnalysisWork,
  { results, statistics }: { results: LayerResult[]; statistics: Statistics[] },
  rows: number[],
): Pick<Analysis, 'layers' | 'cka'> {
  const [tests, rings] = [testLayers(statistics, settings), testRings(results.map(({ ring }) => ring))];
  const grams = matrixFromRows(layers.map(({ states }) => unitGram(states)));
  const products = rowProducts(grams, grams);
  const cka = layers.map((_, layer) => Array.from(rowOf(products, layer)));
  const analysed = results.map((result, position) => ({
    layer: layers[position].layer,
    measures: { ...result.measures, ckaWithPrevious: cka[position][position - 1] },
    tests: { ...tests[position], ...rings[position] },
    centroids: result.ring?.centroids,
    ...barsOfRun(result, rows),
    topCoordinates: result.topCoordinates,
    classSpreads: result.classSpreads,
  }));
  return { layers: analysed, cka };
}

export function analyzeInto(
  run: RunFolder,
  settings: AnalysisSettings,
  { threads, onProgress }: Running,
): Promise<void> {
  return run.perform('analyze', settings, (workspace) =>
    withAnalysisThreads(threads, MOST_USEFUL_THREADS, async (call, concurrency) => {
      const chosen = await chooseTexts(run, settings);
      const { rows } = chosen;
      const { unclassed, lengthUnit, label, surface, ...facts } = await factsOf(run, chosen, settings);
      const available = run.finished('homology').facts.texts;
      if (settings.tested < available)
        note(onProgress, `Analysing ${rows.length} of ${counted(available, 'text')}. Change that with --tested.`);
      const layers: AnalysisWork['layers'] = [];
      for (const layer of run.finished('extract').facts.layers) {
        const states = await analysedStates(run, layer, rows, settings);
        if (!isOnePoint(states)) layers.push({ layer, states });
      }
      const earlier = await reusableDraws(run, settings);
      if (earlier) note(onProgress, 'Reusing the draws of the earlier analysis.');
      const draws = earlier ?? { layers: layers.map(() => ({})), leads: { rips: [], alpha: [] } };

      const work = { layers, facts, recipe: cloudRecipeOf(run), settings, workspace, call, concurrency, onProgress };
      const computed = await new AnalysisRounds(work, draws.layers).run();
      const { results } = computed;
      const largestGroup = maximum(Array.from(positionsByKey(facts.groups).values(), ({ length }) => length));
      const unprobed = {
        ...{ ...chosen, largestGroup, label, cycle: cycleFacts(facts), ...classFacts(facts), unclassed },
        lengthUnits: facts.lengths?.units,
        ...{ chanceAccuracy: null, lengthAccuracy: null, lengthUnit, ...analysedLayers(work, computed, rows) },
      };
      const described = probed(unprobed, results, facts, surface, settings.seed);
      const leads = { ...work, run, leads: results.map((result) => result.leads), drawn: draws.leads };
      const analysis = rows.length < FEWEST_TESTED ? described : await withLeads(described, leads);
      const ids = (await readSavedTexts(run.file('states'))).map(({ id }) => id);
      await writeAnalysis(
        workspace.output,
        analysis,
        ids,
        results.map((result) => result.classDiagrams),
      );
      await writeDraws(workspace.output, draws);
      return { texts: rows.length };
    }),
  );
}

/** Fills in what the options leave open from what the run remembers, or else from the defaults. */
async function askAnalysis(run: RunFolder, options: Partial<AnalysisSettings>): Promise<AnalysisSettings> {
  const { seed } = run.finished('homology').settings;
  const settings = analysisSettings(options, run.remembered('analyze') ?? { seed });
  if (!run.record.stages.analyze) requireRemembered(run, settings, options, await analysedColumns(run, []));
  run.ask({ analyze: settings });
  return settings;
}

/** Analyses a run that lacks it, with the run's own settings or the defaults, for a command that builds on that. */
export async function ensureAnalysis(run: RunFolder, running: Running): Promise<void> {
  const settings = await askAnalysis(run, {});
  if (!run.isCurrent('analyze', settings)) await analyzeInto(run, settings, running);
}

export async function analyzeResult(run: RunFolder): Promise<AnalyzeResult> {
  return { run: run.path, file: run.file('analysisJson'), ...(await analysisOf(run)) };
}

/** Tests a run's layers against the null and its classes against each other, and measures baselines. */
export async function analyze(given: AnalyzeOptions): Promise<AnalyzeResult> {
  const options = parseOptions(analyzeSchema, given);
  return RunFolder.open(options.run, { create: false, force: options.force, inputs: options }, async (run) => {
    const settings = await askAnalysis(run, options);
    if (run.needs('analyze', settings, options.onProgress)) await analyzeInto(run, settings, options);
    return analyzeResult(run);
  });
}
