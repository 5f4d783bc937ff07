/** `analyze` tests a run's layers against the null and its classes against each other, and writes `analysis.json`. */

import { testLayers } from '../../analysis/conclude.js';
import { equalClasses, type TextFacts } from '../../analysis/design.js';
import type { LayerDescription } from '../../analysis/layer.js';
import { testRings } from '../../analysis/loops/ring.js';
import { type DrawnStatistics, nullModelOf } from '../../analysis/null-model.js';
import { withProbes } from '../../analysis/probes.js';
import { withRegressions } from '../../analysis/regression.js';
import { type Analysis, FEWEST_TESTED, type LayerAnalysis } from '../../analysis/results.js';
import { type AnalysisSettings, analysisSettings } from '../../analysis/settings.js';
import { unitGram } from '../../analysis/similarity.js';
import { withAnalysisThreads } from '../../analysis/threads.js';
import { maximum, positionsByKey, range } from '../../core/arrays.js';
import { dot, type Matrix } from '../../core/matrix.js';
import { parseOptions, type Running } from '../../core/options.js';
import { note } from '../../core/progress.js';
import { counted } from '../../core/words.js';
import { resultsOf } from '../../jobs/pieces.js';
import { isOnePoint } from '../../reduce/reduce.js';
import type { Workspace } from '../../store/draft.js';
import { analysedStates, cloudRecipeOf } from '../../store/run/analysed-states.js';
import { readAnalysis, writeAnalysis } from '../../store/run/analysis-file.js';
import { RunFolder } from '../../store/run/folder.js';
import { readSavedTexts } from '../../store/run/states-file.js';
import { withLeads } from './leads.js';
import { type AnalyzeOptions, analyzeSchema } from './options.js';
import { chooseTexts, factsOf } from './texts.js';

export interface AnalyzeResult extends Analysis {
  run: string;
  /** The path of `analysis.json`. */
  file: string;
}

interface ShapedLayer {
  layer: string;
  states: Matrix;
}

/** About how many draws of the null one layer's other work costs. */
const LAYER_STEPS = 4;

/** Each layer, and each draw of the null through all layers, is a piece. */
async function computePieces(
  run: RunFolder,
  layers: ShapedLayer[],
  facts: TextFacts,
  settings: AnalysisSettings,
  workspace: Workspace,
  { threads, onProgress }: Running,
): Promise<{ descriptions: LayerDescription[]; draws: DrawnStatistics[][] }> {
  const recipe = cloudRecipeOf(run);
  const isTestable = layers.length > 0 && facts.groups.length >= FEWEST_TESTED;
  const drawPieces = range(isTestable ? Math.max(settings.draws, settings.alphaDraws) : 0).map((draw) => ({ draw }));
  const layerPieces = layers.map((_, layer) => ({ layer }));
  const models =
    drawPieces.length > 0 ? await Promise.all(layers.map(({ states }) => nullModelOf(states, recipe))) : [];
  return withAnalysisThreads(threads, layers.length + drawPieces.length, async (call, concurrency) => {
    const results = await resultsOf<{ layer: number } | { draw: number }, LayerDescription | DrawnStatistics[]>(
      {
        name: 'analyze',
        // Pieces that were saved without leads must not be taken for these.
        settings: [workspace.lineage, 'with leads'],
        pieces: [...layerPieces, ...drawPieces],
        format: 'json',
        unit: 'steps',
        sizeOf: (piece) => ('layer' in piece ? LAYER_STEPS : 1),
        concurrency,
        compute(piece) {
          if ('draw' in piece) return call('drawNull', { models, draw: piece.draw, recipe, settings });
          const previous = layers[piece.layer - 1]?.states;
          return call('describeLayer', { ...facts, ...layers[piece.layer], previous, recipe, settings });
        },
      },
      workspace,
      onProgress,
    );
    return {
      descriptions: results.slice(0, layers.length) as LayerDescription[],
      draws: results.slice(layers.length) as DrawnStatistics[][],
    };
  });
}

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

function probed(
  analysis: Analysis,
  descriptions: LayerDescription[],
  { design, regression, lengths }: TextFacts,
  seed: number,
): Analysis {
  if (design)
    return withProbes(
      analysis,
      descriptions.flatMap(({ probe }) => probe ?? []),
      { design, lengths, seed },
    );
  if (!regression) return analysis;
  return withRegressions(
    analysis,
    descriptions.flatMap((own) => own.regression ?? []),
    { design: regression, lengths, seed },
  );
}

export function analyzeInto(run: RunFolder, settings: AnalysisSettings, running: Running): Promise<void> {
  return run.perform('analyze', settings, async (workspace) => {
    const chosen = await chooseTexts(run, settings);
    const { rows } = chosen;
    const { unclassed, lengthUnit, label, ...facts } = await factsOf(run, chosen, settings);
    const available = run.finished('homology').facts.texts;
    if (settings.tested < available)
      note(running.onProgress, `Analysing ${rows.length} of ${counted(available, 'text')}. Change that with --tested.`);
    const layers: ShapedLayer[] = [];
    for (const layer of run.finished('extract').facts.layers) {
      const states = await analysedStates(run, layer, rows, settings);
      if (!isOnePoint(states)) layers.push({ layer, states });
    }

    const { descriptions, draws } = await computePieces(run, layers, facts, settings, workspace, running);
    const tests = testLayers(descriptions, draws);
    const rings = testRings(descriptions.map(({ ring }) => ring));
    const grams = layers.map(({ states }) => unitGram(states));
    const cka = grams.map((own) => grams.map((other) => dot(own, other)));
    const analysed = descriptions.map((description, position) => ({
      layer: layers[position].layer,
      measures: { ...description.measures, ckaWithPrevious: cka[position][position - 1] },
      tests: { ...tests[position], ...rings[position] },
      centroids: description.ring?.centroids,
      ...barsOfRun(description, rows),
      topCoordinates: description.topCoordinates,
      classSpreads: description.classSpreads,
    }));
    const largestGroup = maximum(Array.from(positionsByKey(facts.groups).values(), ({ length }) => length));
    const classDiagrams = descriptions.map((description) => description.classDiagrams);
    const unprobed = {
      ...{ ...chosen, largestGroup, label, cycle: cycleFacts(facts), ...classFacts(facts), unclassed },
      ...{ chanceAccuracy: null, lengthAccuracy: null, lengthUnit, layers: analysed, cka },
    };
    const withOwnLeads = layers.map(({ states }, position) => ({ states, leads: descriptions[position].leads }));
    const work = { run, layers: withOwnLeads, groups: facts.groups, settings, workspace };
    const described = probed(unprobed, descriptions, facts, settings.seed);
    const analysis = rows.length < FEWEST_TESTED ? described : await withLeads(described, work, running);
    const ids = (await readSavedTexts(run.file('states'))).map(({ id }) => id);
    await writeAnalysis(workspace.output, analysis, ids, classDiagrams);
    return { texts: rows.length };
  });
}

/** Analyses a run that lacks it, with the run's own settings or the defaults, for a command that builds on that. */
export async function ensureAnalysis(run: RunFolder, running: Running): Promise<void> {
  const { seed } = run.finished('homology').settings;
  const settings = run.record.stages.analyze?.settings ?? analysisSettings({ seed });
  if (!run.isCurrent('analyze', settings)) await analyzeInto(run, settings, running);
}

export async function analyzeResult(run: RunFolder): Promise<AnalyzeResult> {
  return { run: run.path, file: run.file('analysisJson'), ...(await readAnalysis(run.path)) };
}

/** Tests a run's layers against the null and its classes against each other, and measures baselines. */
export async function analyze(given: AnalyzeOptions): Promise<AnalyzeResult> {
  const options = parseOptions(analyzeSchema, given);
  return RunFolder.open(options.run, { create: false, force: options.force }, async (run) => {
    const { seed } = run.finished('homology').settings;
    const settings = analysisSettings(options, run.record.stages.analyze?.settings ?? { seed });
    if (run.needs('analyze', settings, options.onProgress)) await analyzeInto(run, settings, options);
    return analyzeResult(run);
  });
}
