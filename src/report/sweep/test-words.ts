/** Tests in words and as a table, for the page and for the terminal. */
import { type Analysis, type LayerAnalysis, type Measure, SHAPE_TESTS, type TestName } from '../../analysis/results.js';
import { positionsByKey } from '../../core/arrays.js';
import { rounded } from '../../core/words.js';
import type { Test } from '../../stats/significance.js';

export function pValue(p: number): string {
  return `p = ${rounded(p, 2)}`;
}

/** As in "layer 04" or "layers 01, 03 to 07 and head". A range stands for three or more neighbours among `all`. */
export function layerList(layers: readonly { layer: string }[], all: readonly { layer: string }[]): string {
  const order = all.map(({ layer }) => layer);
  const runs = positionsByKey(layers.map(({ layer }, place) => order.indexOf(layer) - place));
  const names = [...runs.values()].flatMap((places) => {
    const own = places.map((place) => layers[place].layer);
    return own.length > 2 ? [`${own[0]} to ${own.at(-1)}`] : own;
  });
  return `layer${layers.length === 1 ? '' : 's'} ${new Intl.ListFormat('en-GB').format(names)}`;
}

export function fixed(value: number | null | undefined, digits = 2): string {
  return value?.toFixed(digits) ?? '–';
}

/** As in "0.81 (95% interval 0.74 to 0.87)". */
export function withInterval(value: number, interval: readonly [number, number] | undefined): string {
  return interval ? `${fixed(value)} (95% interval ${fixed(interval[0])} to ${fixed(interval[1])})` : fixed(value);
}

/** The layer with the most of a measure, and how much. */
export function peakOf(
  layers: readonly LayerAnalysis[],
  measure: Measure,
): (LayerAnalysis & { value: number }) | undefined {
  const measured = layers.flatMap((layer) => {
    const value = layer.measures[measure];
    return value === undefined ? [] : [{ ...layer, value }];
  });
  return measured.sort((a, b) => b.value - a.value)[0];
}

export function passing(layers: readonly LayerAnalysis[], name: TestName): LayerAnalysis[] {
  return layers.filter(({ tests }) => tests[name]?.significant);
}

/** As in "smallest corrected p = 0.010", over these layers and tests. */
export function smallestP(layers: readonly LayerAnalysis[], ...names: TestName[]): string {
  const values = layers.flatMap(({ tests }) => names.map((name) => tests[name]?.correctedP ?? 1));
  return `smallest corrected ${pValue(Math.min(...values))}`;
}

/** What each test of shape compares between the classes. */
export const SHAPE_STATISTICS = {
  shapeH0: { name: 'total H0 persistence', heading: 'total H0' },
  shapeRips: { name: 'Rips’s Betti-1 curve', heading: 'Rips Betti-1' },
  shapeAlpha: { name: 'Alpha’s Betti-1 curve', heading: 'Alpha Betti-1' },
};

export function testsNote({ layers }: Pick<Analysis, 'layers'>): string {
  const tests = layers[0]?.tests ?? {};
  if (Object.keys(tests).length === 0) return '';
  const shape = tests.shapeH0
    ? ' Differences between classes in total H0 and Betti-1 curves are in standard deviations above shuffled labels.'
    : '';
  return `In brackets are p-values, corrected across layers; a star marks those of at most 0.05.${shape}`;
}

/** With its headings. */
export function testRows({ layers, classes }: Pick<Analysis, 'layers' | 'classes'>): string[][] {
  const cell = (value: number | null | undefined, test: Test | undefined): string =>
    test ? `${fixed(value)} (${fixed(test.correctedP)})${test.significant ? '*' : ' '}` : fixed(value);
  const byClass = <Cell>(...cells: Cell[]): Cell[] => (classes.length > 0 ? cells : []);
  const shapes = SHAPE_TESTS.filter((name) => layers[0]?.tests[name]);
  const rows = layers.map(({ layer, measures, tests }) => [
    layer,
    ...byClass(cell(measures.probeAccuracy, tests.probe), cell(measures.betweenClassShare, tests.betweenClasses)),
    cell(measures.ripsLongest, tests.ripsLoop),
    cell(measures.alphaLongest, tests.alphaLoop),
    cell(measures.clusterGap, tests.clusters),
    ...byClass(cell(measures.spreadRatio, tests.spread)),
    ...shapes.map((name) => cell(tests[name]?.effect, tests[name])),
  ]);
  const headings = [
    'layer',
    ...byClass('probe', 'between classes'),
    'Rips loop',
    'Alpha loop',
    'cluster gap',
    ...byClass('spread ratio'),
    ...shapes.map((name) => SHAPE_STATISTICS[name].heading),
  ];
  return [headings, ...rows];
}
