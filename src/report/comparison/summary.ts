/** Describes compared runs and the changes between them, in sentences and as a table. */
import type { Measure } from '../../analysis/measures/layer-measures.js';
import type { ComparedRun, LayerAnalysis } from '../../analysis/results.js';
import { LEAD_TESTS, SHAPE_TESTS, type TestName } from '../../analysis/test-names.js';
import { median, positionsByKey } from '../../core/arrays.js';
import { HEAD } from '../../core/layers.js';
import { counted, inWords, percent, shortened } from '../../core/words.js';
import type { Distortion } from '../../reduce/distortion.js';
import { sideOf } from '../../stats/comparisons.js';
import type { Estimate } from '../../stats/intervals.js';
import {
  layerList,
  MOST_HEADLINES,
  measureText,
  named,
  OPTIONAL_COLUMNS,
  SHAPE_STATISTICS,
  whereFound,
} from '../kit/layer-words.js';
import { fixed } from '../kit/numbers.js';

import { NO_ITEMS, overUnits, unitWords } from '../kit/unit-words.js';

/** Lists the layers of all the runs, in order of depth. */
export function comparedLayers(runs: readonly ComparedRun[]): string[] {
  const names = new Set(runs.flatMap(({ analysis }) => analysis.layers.map(({ layer }) => layer)));
  const depthOf = (name: string): number => (name === HEAD ? Number.MAX_SAFE_INTEGER : Number(name));
  return [...names].sort((a, b) => depthOf(a) - depthOf(b));
}

const OUTCOMES: [TestName, string][] = [
  ['probe', 'the probe beats shuffled labels'],
  ['order', 'lie in order'],
  ['ring', 'the values close into a ring'],
  ['leadingLoop', 'one Rips loop stands out'],
  ['leadingAlphaLoop', 'one Alpha loop stands out'],
  ['clusters', 'the cluster gap exceeds the null'],
  ['spread', 'the classes differ in spread'],
  ...SHAPE_TESTS.map((name): [TestName, string] => [name, `the classes differ in ${SHAPE_STATISTICS[name].name}`]),
];

function runSentence({ name, learntTexts, analysis: { layers, cycle, rows, units } }: ComparedRun): string {
  const outcomes = OUTCOMES.filter(([test]) => layers[0]?.tests[test]).map(([test, what]) => ({
    claim: test === 'order' ? `the values of ${named(String(cycle?.column))} ${what}` : what,
    where: whereFound(layers, test),
  }));
  const unshown = outcomes.flatMap(({ claim, where }) => (where ? [] : `that ${claim}`));
  const clauses = [
    ...outcomes.flatMap(({ claim, where }) => (where ? `${claim} ${where}` : [])),
    ...(unshown.length > 0 ? [`in no layer is it shown ${unshown.join(', or ')}`] : []),
  ];
  const over = `${counted(rows.length, 'text')}${units && units.count < units.texts ? `, whose label has ${unitWords(units)} as its units` : ''}`;
  return `${name} (${over}): ${clauses.join('; ') || 'no classes, loops or clusters were tested'}.${layers[0]?.tests.ripsLoop && !layers[0].leads ? ' Its loops are no finding until you run analyze with --force.' : ''}${learntTexts > 0 ? ` Its input has ${counted(learntTexts, 'text')} that the model learnt from, which may flatter it.` : ''}`;
}

/** A gain is clear if its interval leaves out 0. */
export function isClear(gain: Estimate): boolean {
  return sideOf(gain) !== 0;
}

function gainText({ value, interval }: Estimate): string {
  const [own, low, high] = [value, ...interval].map((gain) => fixed(gain).replace(/^(?!-)/, '+'));
  return `${own} (${low} to ${high})`;
}

export function probeScore({ analysis }: ComparedRun): string {
  return analysis.layers[0]?.measures.probeR2 === undefined ? 'accuracy' : 'R²';
}

/** The first sentence is the finding, and the second its size. */
function probeSentences(run: ComparedRun, before: ComparedRun): { isClear: boolean; sentences: string[] } {
  const { name, changes } = run;
  const gains = changes.flatMap(({ layer, probeGain }) => (probeGain ? [{ layer, ...probeGain }] : []));
  const { units } = run.analysis;
  if (units?.tooFew)
    return {
      isClear: false,
      sentences: [`The probes were not compared, since the label belongs to only ${unitWords(units)}.`, NO_ITEMS],
    };
  if (gains.length === 0) return { isClear: false, sentences: [] };
  const clear = gains.filter(isClear);
  const [largest] = (clear.length > 0 ? clear : gains).toSorted((a, b) => Math.abs(b.value) - Math.abs(a.value));
  const all = comparedLayers([before, run]).map((layer) => ({ layer }));
  const directions = Object.entries({
    higher: clear.filter(({ value }) => value > 0),
    lower: clear.filter(({ value }) => value < 0),
  }).flatMap(([word, layers]) => (layers.length > 0 ? [`${word} at ${layerList(layers, all)}`] : []));
  const outcome =
    clear.length > 0
      ? `Against ${before.name}, the probe’s ${probeScore(before)} in ${name} is ${directions.join(', and ')}${overUnits(units)}.`
      : `No layer is shown to differ between ${before.name} and ${name} in the probe’s ${probeScore(before)}${overUnits(units)}.`;
  const size = `The largest${clear.length > 0 ? ' such' : ''} difference, with its 95% interval, is ${gainText(largest)}, at layer ${largest.layer}.`;
  return { isClear: clear.length > 0, sentences: [outcome, size] };
}

/** The first sentence gives the measures. */
function changeSentences({ name, changes, changedSettings }: ComparedRun, before: ComparedRun): string[] {
  if (changes.length === 0) return [`${before.name} and ${name} have no layer in common.`];
  const [least] = changes.toSorted((a, b) => a.cka - b.cka);
  const [most] = changes.toSorted((a, b) => b.divergence - a.divergence);
  const states =
    least.cka > 0.9995
      ? 'the full states are alike in every layer (linear CKA above 0.999)'
      : `the linear CKA of the full states goes down to ${fixed(least.cka)} (layer ${least.layer})`;
  const topology = most.divergence > 1e-6 ? `up to ${fixed(most.divergence, 1)} (layer ${most.layer})` : '0';
  return [
    `From ${before.name} to ${name}, ${states}, and the topology divergence of the reduced states is ${topology}.`,
    'Both describe these texts, and are not tested.',
    ...(changedSettings.length > 0 ? [`${name} has other settings: ${changedSettings.join('; ')}.`] : []),
  ];
}

function importsSentence(runs: readonly ComparedRun[]): string[] {
  const imported = runs.filter(({ model }) => model.blocks === null).map(({ name }) => name);
  if (imported.length === 0 || new Set(runs.map(({ model }) => model.revision)).size === 1) return [];
  return [`The states of ${inWords(imported)} were imported, so whether the models differ is unknown.`];
}

function modelsSentence(all: readonly ComparedRun[]): string[] {
  const runs = all.filter(({ model }) => model.blocks !== null);
  if (new Set(runs.map(({ model }) => model.revision)).size < 2) return importsSentence(all);
  const differInDepth = new Set(runs.map(({ model }) => model.blocks)).size > 1;
  const isNamesake = (name: string): boolean =>
    new Set(runs.flatMap(({ model }) => (model.name === name ? model.revision : []))).size > 1;
  const models = runs.map(({ name, model }) => {
    const blocks = differInDepth && model.blocks !== null ? ` with ${counted(model.blocks, 'block')}` : '';
    return `${name} is of ${model.name}${isNamesake(model.name) ? ` at ${shortened(model.revision, 16)}` : ''}${blocks}`;
  });
  const depth = differInDepth ? ', so layers of one number lie at different depths' : '';
  return [`The models differ: ${inWords(models)}${depth}.`];
}

export function differInReduction(runs: readonly ComparedRun[]): boolean {
  return runs.some(({ changedSettings }) =>
    changedSettings.some((setting) => /^--(method|dims|iterations|standardize) /.test(setting)),
  );
}

function distortionSentence(runs: readonly ComparedRun[]): string[] {
  if (!differInReduction(runs)) return [];
  const parts = runs.map(({ name, distortion }) => {
    const measured = Object.values(distortion).flatMap((own) => own ?? []);
    const typical = (measure: keyof Distortion): string => percent(median(measured.map((own) => own[measure])));
    return measured.length > 0
      ? `${typical('rescaledError')} and ${typical('neighboursKept')} in ${name}`
      : `unmeasured in ${name}`;
  });
  return [
    `The reduction’s typical error in a distance, and the share of the ten nearest neighbours that it keeps, are ${parts.join(', against ')} (medians over layers).`,
  ];
}

export function comparisonSentences(runs: readonly ComparedRun[]): string[] {
  const changes = runs
    .slice(1)
    .flatMap((run, before) => [probeSentences(run, runs[before]).sentences, changeSentences(run, runs[before])])
    .flatMap((sentences) => sentences.join(' ') || []);
  return [...modelsSentence(runs), ...changes, ...distortionSentence(runs), ...runs.map(runSentence)];
}

/** Runs with the same outcome share a clause, so that eight runs still make one sentence. */
function byOutcome(runs: readonly ComparedRun[], outcomeOf: (layers: LayerAnalysis[]) => string): string {
  const outcomes = positionsByKey(runs.map(({ analysis }) => outcomeOf(analysis.layers)));
  const clauses = [...outcomes].map(([outcome, own]) => `in ${inWords(own.map((run) => runs[run].name))}, ${outcome}`);
  return clauses.join('; ');
}

function ringHeadline(all: readonly ComparedRun[]): string[] {
  const column = all.find(({ analysis }) => analysis.cycle)?.analysis.cycle?.column;
  if (column === undefined) return [];
  const runs = all.filter(({ analysis }) => analysis.cycle?.column === column);
  const outcomes = byOutcome(runs, (layers) => {
    const [ordered, closed] = [whereFound(layers, 'order'), whereFound(layers, 'ring')];
    if (!ordered) return 'they are not shown to lie in order';
    return `they lie in order ${ordered}, ${closed ? `and close into a ring ${closed}` : 'but are not shown to close into a ring'}`;
  });
  return [`The ${runs[0].analysis.cycle?.values.length} values of ${named(column)}: ${outcomes}.`];
}

function loopHeadline(all: readonly ComparedRun[]): string[] {
  const tests = Object.values(LEAD_TESTS);
  const runs = all.filter(({ analysis }) => tests.some((test) => analysis.layers[0]?.tests[test]));
  if (!runs.some(({ analysis }) => whereFound(analysis.layers, ...tests))) return [];
  const outcomes = byOutcome(runs, (layers) => {
    const where = whereFound(layers, ...tests);
    return where ? `one stands out ${where}` : 'none is shown to stand out';
  });
  return [`Loops among the ${runs[0].analysis.rows.length} single texts: ${outcomes}.`];
}

/** A tested difference or a ring comes first, and then what the reader must know to weigh it. */
export function comparisonHeadlines(runs: readonly ComparedRun[]): string[] {
  const probes = runs.slice(1).map((run, before) => probeSentences(run, runs[before]));
  const [clear, unclear] = [true, false].map((wanted) =>
    probes.flatMap((own) => (own.isClear === wanted ? own.sentences.slice(0, 1) : [])),
  );
  const learnt = runs.filter(({ learntTexts }) => learntTexts > 0).map(({ name }) => name);
  return [
    ...clear.slice(0, 1),
    ...ringHeadline(runs),
    ...modelsSentence(runs),
    ...distortionSentence(runs),
    ...(learnt.length > 0
      ? [`In ${inWords(learnt)}, the model had learnt from some of the texts, which may flatter it.`]
      : []),
    ...clear.slice(1),
    ...loopHeadline(runs),
    ...unclear,
    ...runs.slice(1).map((run, before) => changeSentences(run, runs[before])[0]),
  ].slice(0, MOST_HEADLINES);
}

export const COMPARISON_NOTE =
  'Each cell has the runs in order. Gain, CKA and divergence are against the run before. The gains’ 95% intervals hold all together, and a star marks one that leaves out 0, or a significant loop, order or ring. A loop that is only longer than the null’s shows no ring.';

/** The first row holds the headings. */
export function comparisonRows(runs: readonly ComparedRun[]): string[][] {
  const optional = OPTIONAL_COLUMNS.filter(
    ([, , test]) => test !== 'probe' && runs.some(({ analysis }) => analysis.layers.some(({ tests }) => tests[test])),
  );
  const rows = comparedLayers(runs).map((name) => {
    const own = runs.map(({ analysis }) => analysis.layers.find(({ layer }) => layer === name));
    const changes = runs.slice(1).map((run) => run.changes.find(({ layer }) => layer === name));
    const starred = (measure: Measure, test: TestName): string[] =>
      own.map((layer) => (layer ? measureText(layer, measure) : '–') + (layer?.tests[test]?.significant ? '*' : ''));
    const cells = [
      own.map((layer) => fixed(layer?.measures.probeAccuracy ?? layer?.measures.probeR2)),
      changes
        .map((change) => change?.probeGain)
        .map((gain) => (gain ? gainText(gain) + (isClear(gain) ? '*' : ' ') : '–')),
      own.map((layer) => fixed(layer?.measures.betweenClassShare)),
      ...optional.map(([, measure, test]) => starred(measure, test)),
      starred('ripsLongest', 'ripsLoop'),
      starred('alphaLongest', 'alphaLoop'),
      changes.map((change) => fixed(change?.cka)),
      changes.map((change) => fixed(change?.divergence, 1)),
    ];
    return [name, ...cells.map((values) => values.join(' / '))];
  });
  const headings = [
    'layer',
    'probe',
    `gain in ${probeScore(runs[0])}`,
    'between classes',
    ...optional.map(([heading]) => heading),
    'Rips loop',
    'Alpha loop',
    'CKA',
    'divergence',
  ];
  const hasValues = (column: number): boolean => column === 0 || rows.some((cells) => /\w/.test(cells[column]));
  return [headings, ...rows].map((cells) => cells.filter((_, column) => hasValues(column)));
}
