/** Describes compared runs and the changes between them, in sentences and as a table. */
import type { ComparedRun } from '../../analysis/results.js';
import { SHAPE_TESTS, type TestName } from '../../analysis/test-names.js';
import { HEAD } from '../../core/layers.js';
import { counted } from '../../core/words.js';
import { sideOf } from '../../stats/comparisons.js';
import type { Estimate } from '../../stats/intervals.js';
import { layerList, passing, SHAPE_STATISTICS } from '../kit/layer-words.js';
import { fixed } from '../kit/numbers.js';

/** Lists the layers of all the runs, in order of depth. */
export function comparedLayers(runs: readonly ComparedRun[]): string[] {
  const names = new Set(runs.flatMap(({ analysis }) => analysis.layers.map(({ layer }) => layer)));
  const depthOf = (name: string): number => (name === HEAD ? Number.MAX_SAFE_INTEGER : Number(name));
  return [...names].sort((a, b) => depthOf(a) - depthOf(b));
}

const OUTCOMES: [TestName, string][] = [
  ['probe', 'the probe beats shuffled labels'],
  ['order', 'the cycle’s values lie in order'],
  ['ring', 'they close into a ring'],
  ['leadingLoop', 'one Rips loop stands out'],
  ['leadingAlphaLoop', 'one Alpha loop stands out'],
  ['clusters', 'the cluster gap exceeds the null'],
  ['spread', 'the classes differ in spread'],
  ...SHAPE_TESTS.map((name): [TestName, string] => [name, `they differ in ${SHAPE_STATISTICS[name].name}`]),
];

function runSentence({ name, learntTexts, analysis: { layers } }: ComparedRun): string {
  const clauses = OUTCOMES.filter(([test]) => layers[0]?.tests[test]).map(([test, what]) => {
    const found = passing(layers, test);
    return `${what} ${found.length > 0 ? `at ${layerList(found, layers)}` : 'nowhere'}`;
  });
  return `${name}: ${clauses.join('; ') || 'no classes, loops or clusters were tested'}.${learntTexts > 0 ? ` Its input has ${counted(learntTexts, 'text')} that the model learnt from, which may flatter it.` : ''}`;
}

/** A gain is clear if its interval leaves out 0. */
export function isClear(gain: Estimate): boolean {
  return sideOf(gain) !== 0;
}

function gainText({ value, interval }: Estimate): string {
  const [own, low, high] = [value, ...interval].map((gain) => `${gain < 0 ? '-' : '+'}${fixed(Math.abs(gain))}`);
  return `${own} (${low} to ${high})`;
}

function probeSentence({ name, changes }: ComparedRun, before: ComparedRun): string[] {
  const gains = changes.flatMap(({ layer, probeGain }) => (probeGain ? [{ layer, ...probeGain }] : []));
  if (gains.length === 0) return [];
  const clear = gains.filter(isClear);
  const [largest] = (clear.length > 0 ? clear : gains).toSorted((a, b) => Math.abs(b.value) - Math.abs(a.value));
  const directions = Object.entries({
    higher: clear.filter(({ value }) => value > 0),
    lower: clear.filter(({ value }) => value < 0),
  }).flatMap(([word, layers]) => (layers.length > 0 ? [`${word} at ${layerList(layers, changes)}`] : []));
  const outcome =
    clear.length > 0
      ? `Against ${before.name}, the probe’s accuracy in ${name} is ${directions.join(', and ')}`
      : `No layer is shown to differ between ${before.name} and ${name} in the probe’s accuracy`;
  return [
    `${outcome}. The largest${clear.length > 0 ? ' such' : ''} difference, with its 95% interval, is ${gainText(largest)}, at layer ${largest.layer}.`,
  ];
}

function changeSentence({ name, changes, changedSettings }: ComparedRun, before: ComparedRun): string {
  if (changes.length === 0) return `${before.name} and ${name} have no layer in common.`;
  const [least] = changes.toSorted((a, b) => a.cka - b.cka);
  const [most] = changes.toSorted((a, b) => b.divergence - a.divergence);
  const states =
    least.cka > 0.9995
      ? 'the full states are alike in every layer (linear CKA above 0.999)'
      : `the linear CKA of the full states goes down to ${fixed(least.cka)} (layer ${least.layer})`;
  const topology = most.divergence > 1e-6 ? `up to ${fixed(most.divergence, 1)} (layer ${most.layer})` : '0';
  return `From ${before.name} to ${name}, ${states}, and the topology divergence of the reduced states is ${topology}. Both describe these texts, and are not tested.${changedSettings.length > 0 ? ` ${name} has other settings: ${changedSettings.join('; ')}.` : ''}`;
}

export function comparisonSentences(runs: readonly ComparedRun[]): string[] {
  const changes = runs
    .slice(1)
    .flatMap((run, before) => [...probeSentence(run, runs[before]), changeSentence(run, runs[before])]);
  return [...changes, ...runs.map(runSentence)];
}

export const COMPARISON_NOTE =
  'Each cell has the runs in order. Gain, CKA and divergence are against the run before. The gains’ 95% intervals hold all together, and a star marks one that leaves out 0, or a loop longer than the null’s, which alone shows no ring.';

/** The first row holds the headings. */
export function comparisonRows(runs: readonly ComparedRun[]): string[][] {
  const rows = comparedLayers(runs).map((name) => {
    const own = runs.map(({ analysis }) => analysis.layers.find(({ layer }) => layer === name));
    const changes = runs.slice(1).map((run) => run.changes.find(({ layer }) => layer === name));
    const loop = (complex: 'rips' | 'alpha'): string[] =>
      own.map(
        (layer) =>
          fixed(layer?.measures[`${complex}Longest`]) + (layer?.tests[`${complex}Loop`]?.significant ? '*' : ''),
      );
    const cells = [
      own.map((layer) => fixed(layer?.measures.probeAccuracy)),
      changes
        .map((change) => change?.probeGain)
        .map((gain) => (gain ? gainText(gain) + (isClear(gain) ? '*' : ' ') : '–')),
      own.map((layer) => fixed(layer?.measures.betweenClassShare)),
      loop('rips'),
      loop('alpha'),
      changes.map((change) => fixed(change?.cka)),
      changes.map((change) => fixed(change?.divergence, 1)),
    ];
    return [name, ...cells.map((values) => values.join(' / '))];
  });
  return [
    ['layer', 'probe', 'gain in accuracy', 'between classes', 'Rips loop', 'Alpha loop', 'CKA', 'divergence'],
    ...rows,
  ];
}
