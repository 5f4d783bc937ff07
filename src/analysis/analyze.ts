/** The analysis, as a function from states and columns to results. */

import { maximum, positionsByKey } from '../core/arrays.js';
import { type Matrix, matrixFromRows, rowOf, rowProducts, selectRows } from '../core/matrix.js';
import { note } from '../core/progress.js';
import { counted } from '../core/words.js';
import { columnsAt } from '../data/other-columns.js';
import { isOnePoint } from '../reduce/reduce.js';
import type { ClassBars } from './class-tests.js';
import { columnLinks } from './column-links.js';
import { withinStrata } from './columns.js';
import { analysedRows, chooseTexts, type DatasetFacts, factsOf, type TextStates } from './dataset.js';
import type { LayerDescription } from './describe.js';
import { equalClasses, type TextFacts } from './design.js';
import { planOf } from './draws/families.js';
import { Rounds } from './draws/rounds.js';
import type { Drawn } from './draws/steps.js';
import type { Layer } from './layer.js';
import { againstBaselines } from './probes.js';
import type { Analysis, LayerAnalysis } from './results.js';
import type { AnalysisSettings } from './settings.js';
import { unitGram } from './similarity.js';
import type { Findings } from './test-method.js';
import { TEST_NAMES } from './tests.js';
import type { Workers } from './threads.js';
import type { ProbeDirections } from './transfer.js';

/** Gives the dataset's layers at these rows, but for those that are one point. */
export async function layersOf(
  dataset: TextStates,
  rows: number[],
  { surface, ...facts }: DatasetFacts,
  settings: AnalysisSettings,
  { call }: Workers,
): Promise<Layer[]> {
  const { recipe } = dataset;
  const shaped: { name: string; states: Matrix }[] = [];
  for (const name of dataset.layers) {
    const states = analysedRows(await dataset.statesOf(name), rows, recipe, facts.strata);
    if (!isOnePoint(states)) shaped.push({ name, states });
  }
  const reductions = await Promise.all(shaped.map(({ states }) => call('reductionsOf', { states, recipe })));
  return shaped.map((own, layer) => ({ ...facts, ...own, ...reductions[layer], recipe, settings }));
}

export interface Probed {
  /** These are the analysis's fields that rest on the probe. */
  fields: Omit<ReturnType<typeof againstBaselines>, 'gains'> & Pick<Analysis, 'units'>;
  layers: Pick<LayerAnalysis, 'measures' | 'tests'>[];
  hits: number[][];
}

/** Tests the probe in each layer, and sets it beside its baselines. `compare` does this again on the texts that its runs share. */
export async function probeLayers(rounds: Rounds, facts: DatasetFacts, seed: number): Promise<Probed> {
  const design = facts.design ?? facts.regression;
  if (!design) return { fields: { chanceAccuracy: null, lengthAccuracy: null }, layers: [], hits: [] };
  const { findings, observations } = await rounds.settle('probe', ['probe']);
  const hits = observations.map(({ probe }) => probe?.kept as number[]);
  const { gains, ...baselines } = againstBaselines(hits, design, facts.surface, seed);
  const layers = findings.map((own, layer) => ({ ...own, ...gains[layer] }));
  return { fields: { ...baselines, units: design.units }, layers, hits };
}

export function withProbe(layer: LayerAnalysis, probed: Probed['layers'][number] | undefined): LayerAnalysis {
  const [measures, tests] = [
    { ...layer.measures, ...probed?.measures },
    { ...layer.tests, ...probed?.tests },
  ];
  return { ...layer, ...probed, measures, tests };
}

/** Renumbers the bars' rows from the analysed texts to the dataset's. */
function barsAmongAll(
  { longestLoops: { rips, alpha }, merges }: LayerDescription,
  rows: number[],
): Pick<LayerAnalysis, 'longestLoops' | 'merges'> {
  const renumbered = <Bar extends { rows: number[] }>(bars: Bar[]): Bar[] =>
    bars.map((bar) => ({ ...bar, rows: bar.rows.map((row) => rows[row]) }));
  return { longestLoops: { rips: renumbered(rips), alpha: renumbered(alpha) }, merges: renumbered(merges) };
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

function columnFacts({ cycle, numbers, transfer }: TextFacts): Pick<Analysis, 'cycle' | 'numbers' | 'transfer'> {
  const withoutRows = <Own extends { members: unknown }>({ members, ...own }: Own): Omit<Own, 'members'> => own;
  return {
    cycle: cycle && { ...withoutRows(cycle), texts: cycle.members.map(({ length }) => length) },
    numbers: numbers && withoutRows(numbers),
    transfer: transfer && { column: transfer.column, values: transfer.values },
  };
}

/** The probes are fitted again on the states as they were saved, so that their directions are in those coordinates. */
async function directionsOf(
  dataset: TextStates,
  rows: number[],
  facts: TextFacts,
  layers: readonly Layer[],
  { call }: Workers,
): Promise<ProbeDirections[]> {
  const { design, regression, transfer, strata } = facts;
  if (!design && !regression) return [];
  const directions: Promise<ProbeDirections>[] = [];
  for (const { name, states: analysed } of layers) {
    const saved = dataset.recipe.reduction.standardize && selectRows(await dataset.statesOf(name), rows);
    const states = saved ? (strata ? withinStrata(saved, strata) : saved) : analysed;
    directions.push(call('probeDirections', { facts: { design, regression, transfer }, states }));
  }
  return Promise.all(directions);
}

function ckaOf(layers: readonly Layer[]): number[][] {
  const grams = matrixFromRows(layers.map(({ states }) => unitGram(states)));
  const products = rowProducts(grams, grams);
  return layers.map((_, layer) => Array.from(rowOf(products, layer)));
}

/** Only the loops that stand out get angles. */
export function findAngles(findings: Findings[], layers: readonly Layer[], { call }: Workers): Promise<Findings[]> {
  return Promise.all(
    findings.map(async (found, layer) =>
      found.loops?.rips || found.loops?.alpha ? call('withAngles', { layer: layers[layer], found }) : found,
    ),
  );
}

export interface Analysed {
  analysis: Analysis;
  /** These are by layer, and then by class. */
  classBars: ClassBars[][];
  drawn: Drawn[];
  /** These are by layer. */
  directions: ProbeDirections[];
}

/** Analyses a sample of the `candidates`, which are rows of the dataset. It draws on from any `earlier` draws. */
export async function analyzeDataset(
  dataset: TextStates,
  candidates: number[],
  settings: AnalysisSettings,
  workers: Workers,
  earlier?: Drawn[],
): Promise<Analysed> {
  const chosen = await chooseTexts(dataset, candidates, settings);
  const [{ rows }, { onProgress }, facts] = [chosen, workers, factsOf(dataset, chosen, settings)];
  if (settings.tested < candidates.length)
    note(onProgress, `Analysing ${rows.length} of ${counted(candidates.length, 'text')}. Change that with --tested.`);
  const layers = await layersOf(dataset, rows, facts, settings, workers);
  const rounds = new Rounds(layers, planOf(facts, settings), workers, earlier);

  // The probes are quick, and what most people look at first.
  const probed = await probeLayers(rounds, facts, settings.seed);
  const scores = probed.layers.map(
    ({ measures }, layer) => `${layers[layer].name} ${(measures.probeAccuracy ?? measures.probeR2)?.toFixed(2)}`,
  );
  if (scores.length > 0)
    note(
      onProgress,
      `The probe's ${facts.design ? 'accuracy' : 'R²'} by layer, before its test: ${scores.join(', ')}.`,
    );

  const others = TEST_NAMES.filter((name) => name !== 'probe');
  const { observations, descriptions, ...settled } = await rounds.settle('analyze', others, true);
  const [findings, cka] = [await findAngles(settled.findings, layers, workers), ckaOf(layers)];
  const layout = { columns: columnsAt(dataset.columns, rows), groups: facts.groups, seed: settings.seed };
  const { label, unclassed, lengthUnit, groups, lengths } = facts;
  const { byLayer, unusableColumns } = columnLinks(
    findings,
    layout,
    label.column,
    settings.itemColumn,
    lengths?.labels,
  );
  const analysed = descriptions.map(
    (description, layer): LayerAnalysis => ({
      layer: layers[layer].name,
      ...{ classSpreads: [], ...findings[layer], ...byLayer[layer] },
      ...{ ...description, ...barsAmongAll(description, rows) },
      measures: { ...findings[layer].measures, ...description.measures, ckaWithPrevious: cka[layer][layer - 1] },
    }),
  );
  const analysis = {
    ...chosen,
    largestGroup: maximum(Array.from(positionsByKey(groups).values(), ({ length }) => length)),
    ...{ label, ...columnFacts(facts), ...classFacts(facts), unclassed, unusableColumns },
    ...{ lengthUnit, lengthUnits: lengths?.units, ...probed.fields },
    layers: analysed.map((own, layer) => withProbe(own, probed.layers[layer])),
    cka,
  };
  return {
    analysis,
    classBars: observations.map(({ shapeH0 }) => shapeH0?.kept as ClassBars[]),
    drawn: rounds.drawn,
    directions: await directionsOf(dataset, rows, facts, layers, workers),
  };
}
