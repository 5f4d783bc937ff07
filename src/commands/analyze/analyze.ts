/** `analyze` tests a run's layers against the null and its classes against each other, and writes `analysis.json`. */

import { testLayers } from '../../analysis/conclude.js';
import { originalsOf } from '../../analysis/copies.js';
import { ampleClasses, classesOf, designFor, equalClasses, type TextFacts } from '../../analysis/design.js';
import type { LayerDescription } from '../../analysis/layer.js';
import { type DrawnStatistics, nullModelOf } from '../../analysis/null-model.js';
import { withProbes } from '../../analysis/probes.js';
import { type Analysis, FEWEST_TESTED, type LayerAnalysis } from '../../analysis/results.js';
import { type AnalysisSettings, analysisSettingsSchema } from '../../analysis/settings.js';
import { unitGram } from '../../analysis/similarity.js';
import { withAnalysisThreads } from '../../analysis/threads.js';
import { maximum, positionsByKey, range } from '../../core/arrays.js';
import { dot, type Matrix, selectRows } from '../../core/matrix.js';
import { parseOptions, type Running, settle } from '../../core/options.js';
import { note } from '../../core/progress.js';
import { counted } from '../../core/words.js';
import { groupNumbers } from '../../data/fingerprint.js';
import { isMissingLabel } from '../../data/labels.js';
import { wholeText } from '../../data/pairs.js';
import { sampleRows } from '../../data/sample.js';
import { resultsOf } from '../../jobs/pieces.js';
import { isOnePoint } from '../../reduce/reduce.js';
import type { Workspace } from '../../store/draft.js';
import { analysedStates, cloudRecipeOf } from '../../store/run/analysed-states.js';
import { readAnalysis, writeAnalysis } from '../../store/run/analysis-file.js';
import { readRows } from '../../store/run/diagrams-file.js';
import { RunFolder } from '../../store/run/folder.js';
import { readSavedTexts, readStates, readTokenCounts } from '../../store/run/states-file.js';
import { type AnalyzeOptions, analyzeSchema } from './options.js';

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

/** Gives the first row with each row's states. Neither the null nor a shuffle knows of copies, so they would pass for structure. */
async function originalRows(run: RunFolder, rows: number[]): Promise<number[]> {
  const layers: Matrix[] = [];
  for (const layer of run.finished('extract').facts.layers)
    layers.push(selectRows(await readStates(run.file('states'), layer), rows));
  return originalsOf(layers).map((place) => rows[place]);
}

async function chooseTexts(
  run: RunFolder,
  { tested, seed }: AnalysisSettings,
): Promise<Pick<Analysis, 'rows' | 'duplicates' | 'contradicted'>> {
  const saved = await readSavedTexts(run.file('states'));
  const candidates = await readRows(run.file('diagrams'));
  const sampled = sampleRows(
    candidates.map((row) => saved[row]),
    tested,
    seed,
    { purpose: 'analysis', flag: '--tested' },
  ).map((place) => candidates[place]);
  const originals = await originalRows(run, sampled);
  const disagrees = (original: number, place: number): boolean => {
    const labels = [original, sampled[place]].map((row) => saved[row].label);
    return labels[0] !== labels[1] && !labels.some(isMissingLabel);
  };
  return {
    rows: [...new Set(originals)],
    duplicates: sampled.filter((row, place) => originals[place] !== row),
    contradicted: [...new Set(originals.filter(disagrees))],
  };
}

/** The groups, lengths and classes of some of a run's texts. */
export async function factsOf(
  run: RunFolder,
  { rows, contradicted = [] }: Pick<Analysis, 'rows' | 'contradicted'>,
  seed: number,
): Promise<TextFacts & Pick<Analysis, 'unclassed' | 'lengthUnit'>> {
  const saved = await readSavedTexts(run.file('states'));
  const texts = rows.map((row) => saved[row]);
  const counts = await readTokenCounts(run.file('states'));
  const lengths = rows.map((row) => counts?.tokens[row] ?? wholeText(saved[row]).length);
  const groups = groupNumbers(texts);
  const names = rows.map((row) => (contradicted.includes(row) ? '' : saved[row].label));
  const { classes, unclassed } = classesOf(names, groups);
  return {
    groups,
    lengths: rows.length >= FEWEST_TESTED && new Set(lengths).size > 1 ? lengths : undefined,
    lengthUnit: counts ? 'tokens' : 'characters',
    unclassed: { ...unclassed, noLabel: unclassed.noLabel - contradicted.length },
    design: designFor(classes, names, groups, seed),
    shapeDesign: designFor(ampleClasses(classes), names, groups, seed),
  };
}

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
        // Pieces that were saved without a probe must not be taken for these.
        settings: [workspace.lineage, 'probed'],
        pieces: [...layerPieces, ...drawPieces],
        format: 'json',
        unit: 'steps',
        sizeOf: (piece) => ('layer' in piece ? LAYER_STEPS : 1),
        concurrency,
        compute(piece) {
          if ('draw' in piece) return call('drawNull', { models, draw: piece.draw, recipe, settings });
          const [states, previous] = [layers[piece.layer].states, layers[piece.layer - 1]?.states];
          return call('describeLayer', { ...facts, states, previous, recipe, settings });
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

export function analyzeInto(run: RunFolder, settings: AnalysisSettings, running: Running): Promise<void> {
  return run.perform('analyze', settings, async (workspace) => {
    const chosen = await chooseTexts(run, settings);
    const { rows, duplicates } = chosen;
    const { unclassed, lengthUnit, ...facts } = await factsOf(run, chosen, settings.seed);
    const available = run.finished('homology').facts.texts;
    if (rows.length + duplicates.length < available)
      note(running.onProgress, `Analysing ${rows.length} of ${counted(available, 'text')}. Change that with --tested.`);
    const layers: ShapedLayer[] = [];
    for (const layer of run.finished('extract').facts.layers) {
      const states = await analysedStates(run, layer, rows);
      if (!isOnePoint(states)) layers.push({ layer, states });
    }

    const { descriptions, draws } = await computePieces(run, layers, facts, settings, workspace, running);
    const tests = testLayers(descriptions, draws);
    const grams = layers.map(({ states }) => unitGram(states));
    const cka = grams.map((own) => grams.map((other) => dot(own, other)));
    const analysed = descriptions.map((description, position) => ({
      layer: layers[position].layer,
      measures: { ...description.measures, ckaWithPrevious: cka[position][position - 1] },
      tests: tests[position],
      ...barsOfRun(description, rows),
      topCoordinates: description.topCoordinates,
      classSpreads: description.classSpreads,
    }));
    const largestGroup = maximum(Array.from(positionsByKey(facts.groups).values(), ({ length }) => length));
    const classDiagrams = descriptions.map((description) => description.classDiagrams);
    const unprobed = {
      ...{ ...chosen, largestGroup, ...classFacts(facts), unclassed },
      ...{ chanceAccuracy: null, lengthAccuracy: null, lengthUnit, layers: analysed, cka },
    };
    const { design, lengths } = facts;
    const probes = descriptions.flatMap(({ probe }) => probe ?? []);
    const analysis = design ? withProbes(unprobed, probes, { design, lengths, seed: settings.seed }) : unprobed;
    await writeAnalysis(workspace.output, analysis, classDiagrams);
    return { texts: rows.length };
  });
}

/** Analyses a run that lacks it, with the run's own settings or the defaults, for a command that builds on that. */
export async function ensureAnalysis(run: RunFolder, running: Running): Promise<void> {
  const { seed } = run.finished('homology').settings;
  const settings = run.record.stages.analyze?.settings ?? settle(analysisSettingsSchema, { seed });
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
    const settings = settle(analysisSettingsSchema, options, run.record.stages.analyze?.settings ?? { seed });
    if (run.needs('analyze', settings, options.onProgress)) await analyzeInto(run, settings, options);
    return analyzeResult(run);
  });
}
