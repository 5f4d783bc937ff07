/** Runs side by side: what is known of them, and what changed, in words and as a table. */
import { type Analysis, differsInShape, type LayerAnalysis, type TestName } from '../analysis/results.js';
import { HEAD } from '../core/layers.js';
import { percent } from '../core/words.js';
import { fixed, layerList } from './test-words.js';
import { peakOf } from './verdicts.js';

/** One layer of a run against the same layer of the run before it. */
export interface LayerChange {
  layer: string;
  /** Linear CKA of the full states. */
  cka: number;
  /** Representation Topology Divergence of the reduced states. */
  divergence: number;
}

export interface ComparedRun {
  name: string;
  analysis: Analysis;
  /** Both are against the run before, and so empty for the first. Settings are as in "--dims 20, not 50". */
  changedSettings: string[];
  changes: LayerChange[];
}

/** Of all the runs, in order. */
export function comparedLayers(runs: readonly ComparedRun[]): string[] {
  const names = new Set(runs.flatMap(({ analysis }) => analysis.layers.map(({ layer }) => layer)));
  const depthOf = (name: string): number => (name === HEAD ? Number.MAX_SAFE_INTEGER : Number(name));
  return [...names].sort((a, b) => depthOf(a) - depthOf(b));
}

function runSentence({ name, analysis: { layers } }: ComparedRun): string {
  const [probe, between] = [peakOf(layers, 'probeAccuracy'), peakOf(layers, 'betweenClassShare')];
  const outcome = (
    what: string,
    test: TestName,
    passes = (layer: LayerAnalysis) => layer.tests[test]?.significant,
  ): string[] => {
    const found = layers.filter(passes);
    return layers[0]?.tests[test] ? [`${what} ${found.length > 0 ? `at ${layerList(found)}` : 'nowhere'}`] : [];
  };
  const clauses = [
    ...(probe ? [`the probe peaks at ${fixed(probe.value)} (layer ${probe.layer})`] : []),
    ...(between ? [`variance between classes peaks at ${percent(between.value)} (layer ${between.layer})`] : []),
    ...outcome('Rips loops exceed the null', 'ripsLoop'),
    ...outcome('Alpha loops exceed it', 'alphaLoop'),
    ...outcome('clusters exceed it', 'clusters'),
    ...outcome('the classes differ in spread', 'spread'),
    ...outcome('they differ in shape', 'shapeH0', differsInShape),
  ];
  return `${name}: ${clauses.join('; ') || 'nothing was tested'}.`;
}

function changeSentence({ name, changes, changedSettings }: ComparedRun, before: ComparedRun): string {
  if (changes.length === 0) return `${before.name} and ${name} have no layer in common.`;
  const [least] = changes.toSorted((a, b) => a.cka - b.cka);
  const [most] = changes.toSorted((a, b) => b.divergence - a.divergence);
  const states =
    least.cka > 0.9995
      ? 'the full states are alike in every layer'
      : `the states change most at layer ${least.layer} (CKA ${fixed(least.cka)})`;
  const topology = most.divergence > 1e-6 ? `diverges most at layer ${most.layer}` : 'is the same';
  return `From ${before.name} to ${name}, ${states}, and the topology of the reduced states ${topology}.${changedSettings.length > 0 ? ` ${name} has other settings: ${changedSettings.join('; ')}.` : ''}`;
}

export function comparisonSentences(runs: readonly ComparedRun[]): string[] {
  return [...runs.slice(1).map((run, before) => changeSentence(run, runs[before])), ...runs.map(runSentence)];
}

export const COMPARISON_NOTE =
  'Each cell has the runs in order. CKA and divergence are against the run before. A star marks a loop past the null.';

/** With its headings. */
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
      own.map((layer) => fixed(layer?.measures.betweenClassShare)),
      loop('rips'),
      loop('alpha'),
      changes.map((change) => fixed(change?.cka)),
      changes.map((change) => fixed(change?.divergence, 1)),
    ];
    return [name, ...cells.map((values) => values.join(' / '))];
  });
  return [['layer', 'probe', 'between classes', 'Rips loop', 'Alpha loop', 'CKA', 'divergence'], ...rows];
}
