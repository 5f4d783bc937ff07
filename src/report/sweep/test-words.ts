/** Tabulates each layer's tests, for the page and for the terminal. */

import type { Analysis } from '../../analysis/results.js';
import { SHAPE_TESTS } from '../../analysis/test-names.js';
import type { Test } from '../../stats/significance.js';
import { SHAPE_STATISTICS } from '../kit/layer-words.js';
import { fixed } from '../kit/numbers.js';

export function testsNote({ layers }: Pick<Analysis, 'layers'>): string {
  const tests = layers[0]?.tests ?? {};
  if (Object.keys(tests).length === 0) return '';
  const shape = tests.shapeH0
    ? ' Differences between classes in total H0 and Betti-1 curves are in standard deviations above shuffled labels.'
    : '';
  return `In brackets are p-values, corrected across layers; a star marks those of at most 0.05.${shape}`;
}

/** The first row holds the headings. */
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
