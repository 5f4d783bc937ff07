/** Describes compared runs and the changes between them, in sentences and as a table. */
import { asClaimed, openingIn } from '../../analysis/claims.js';
import type { ComparedRun } from '../../analysis/results.js';
import { TESTS, type TestName } from '../../analysis/tests.js';
import { median, positionsByKey } from '../../core/arrays.js';
import { HEAD } from '../../core/layers.js';
import { counted, inWords, percent, shortened } from '../../core/words.js';
import type { Distortion } from '../../reduce/distortion.js';
import { sideOf } from '../../stats/comparisons.js';
import type { Estimate } from '../../stats/intervals.js';
import { capitalised, caveatOf, unshownClause, unshownOf } from '../kit/findings/sentences.js';
import { columnsFor, effectText } from '../kit/findings/table.js';
import { WORDS } from '../kit/findings/test-words.js';
import { layerList, MOST_HEADLINES, wasTested, whereFound } from '../kit/layer-words.js';
import { fixed } from '../kit/numbers.js';

import { NO_ITEMS, overUnits, unitWords } from '../kit/unit-words.js';

/** Lists the layers of all the runs, in order of depth. */
export function comparedLayers(runs: readonly ComparedRun[]): string[] {
  const names = new Set(runs.flatMap(({ analysis }) => analysis.layers.map(({ layer }) => layer)));
  const depthOf = (name: string): number => (name === HEAD ? Number.MAX_SAFE_INTEGER : Number(name));
  return [...names].sort((a, b) => depthOf(a) - depthOf(b));
}

function runSentence({ name, learntTexts, analysis: alone }: ComparedRun): string {
  const analysis = asClaimed(alone);
  const [{ layers, rows, units, outdated }, unshown] = [analysis, unshownOf(analysis, openingIn(analysis.layers))];
  const clauses = [
    ...openingIn(layers)
      .filter((test) => whereFound(layers, test))
      .map(
        (test) =>
          `${WORDS[test].claim(analysis)} ${whereFound(layers, test)}${caveatOf(analysis, test).replace(/^; (.*)/s, ' ($1)')}`,
      ),
    ...(unshown.length > 0 ? [unshownClause(analysis, unshown)] : []),
  ];
  const over = `${counted(rows.length, 'text')}${units && units.count < units.texts ? `, whose label has ${unitWords(units)} as its units` : ''}`;
  return `${name} (${over}): ${clauses.join('; ') || 'no classes, loops or clusters were tested'}.${outdated?.includes('loops') ? ' Its loops are no finding until you run analyze with --force.' : ''}${learntTexts > 0 ? ` Its input has ${counted(learntTexts, 'text')} that the model learnt from, which may flatter it.` : ''}`;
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
function testHeadline(all: readonly ComparedRun[], test: TestName): string[] {
  const tested = all
    .map((run) => ({ ...run, analysis: asClaimed(run.analysis) }))
    .filter(({ analysis }) => wasTested(analysis.layers, test));
  const first = tested.find(({ analysis }) => whereFound(analysis.layers, test));
  if (!first) return [];
  const claim = WORDS[test].claim(first.analysis);
  const runs = tested.filter(({ analysis }) => WORDS[test].claim(analysis) === claim);
  const outcomes = [...positionsByKey(runs.map(({ analysis }) => whereFound(analysis.layers, test)))];
  const clauses = outcomes
    .toSorted(([a], [b]) => Number(!a) - Number(!b))
    .map(([where, own]) => `${where ?? 'that is not shown'} in ${inWords(own.map((run) => runs[run].name))}`);
  return [`${capitalised(claim)} ${clauses.join('; ')}${caveatOf(first.analysis, test)}.`];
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
    ...testHeadline(runs, 'ring'),
    ...testHeadline(runs, 'order'),
    ...modelsSentence(runs),
    ...distortionSentence(runs),
    ...(learnt.length > 0
      ? [`In ${inWords(learnt)}, the model had learnt from some of the texts, which may flatter it.`]
      : []),
    ...clear.slice(1),
    ...openingIn(runs.flatMap(({ analysis }) => analysis.layers))
      .filter((test) => TESTS[test].over === 'texts')
      .flatMap((test) => testHeadline(runs, test)),
    ...unclear,
    ...runs.slice(1).map((run, before) => changeSentences(run, runs[before])[0]),
  ].slice(0, MOST_HEADLINES);
}

export const COMPARISON_NOTE =
  'Each cell has the runs in order. Gain, CKA and divergence are against the run before. The gains’ 95% intervals hold all together, and a star marks one that leaves out 0, or a test that is significant on its own in its run.';

/** The first row holds the headings. */
export function comparisonRows(runs: readonly ComparedRun[], names?: readonly TestName[]): string[][] {
  const tests = columnsFor(
    runs.flatMap(({ analysis }) => analysis.layers),
    names,
  );
  const rows = comparedLayers(runs).map((name) => {
    const own = runs.map(({ analysis }) => analysis.layers.find(({ layer }) => layer === name));
    const changes = runs.slice(1).map((run) => run.changes.find(({ layer }) => layer === name));
    const cells = [
      ...tests.map((test) =>
        own.map((layer) => (layer ? effectText(layer, test) : '–') + (layer?.tests[test]?.significant ? '*' : '')),
      ),
      changes
        .map((change) => change?.probeGain)
        .map((gain) => (gain ? gainText(gain) + (isClear(gain) ? '*' : ' ') : '–')),
      changes.map((change) => fixed(change?.cka)),
      changes.map((change) => fixed(change?.divergence, 1)),
    ];
    return [name, ...cells.map((values) => values.join(' / '))];
  });
  const ofTests = tests.map((test) => WORDS[test].column);
  const headings = ['layer', ...ofTests, `gain in ${probeScore(runs[0])}`, 'CKA', 'divergence'];
  const hasValues = (column: number): boolean => column === 0 || rows.some((cells) => /\w/.test(cells[column]));
  return [headings, ...rows].map((cells) => cells.filter((_, column) => hasValues(column)));
}
