/** Tests in words and as a table, for the page and for the terminal. */
import { type Analysis, type LayerAnalysis, SHAPE_TESTS } from '../analysis/results.js';
import { rounded } from '../core/words.js';
import type { Test } from '../stats/significance.js';

export function pValue(p: number): string {
  return `p = ${rounded(p, 2)}`;
}

/** As in "layer 04" or "layers 01, 02 and head". */
export function layerList(layers: readonly { layer: string }[]): string {
  const names = new Intl.ListFormat('en-GB').format(layers.map(({ layer }) => layer));
  return `layer${layers.length === 1 ? '' : 's'} ${names}`;
}

export function fixed(value: number | null | undefined, digits = 2): string {
  return value?.toFixed(digits) ?? '–';
}

/** The most telling of a layer's tests of shape. */
export function shapeTest({ tests }: LayerAnalysis): Test | undefined {
  return SHAPE_TESTS.flatMap((name) => tests[name] ?? []).sort((a, b) => a.correctedP - b.correctedP)[0];
}

export function testsNote({ layers }: Pick<Analysis, 'layers'>): string {
  const isTested = layers.some(({ tests }) => Object.keys(tests).length > 0);
  return isTested ? 'In brackets are p-values, corrected across layers; a star marks those of at most 0.05.' : '';
}

/** With its headings. */
export function testRows({ layers, classes }: Pick<Analysis, 'layers' | 'classes'>): string[][] {
  const cell = (value: number | null | undefined, test: Test | undefined): string =>
    test ? `${fixed(value)} (${fixed(test.correctedP)})${test.significant ? '*' : ' '}` : fixed(value);
  const byClass = <Cell>(...cells: Cell[]): Cell[] => (classes.length > 0 ? cells : []);
  const rows = layers.map((own) => {
    const { layer, measures, tests } = own;
    return [
      layer,
      ...byClass(fixed(measures.probeAccuracy), fixed(measures.betweenClassShare)),
      cell(measures.ripsLongest, tests.ripsLoop),
      cell(measures.alphaLongest, tests.alphaLoop),
      cell(measures.clusterGap, tests.clusters),
      ...byClass(cell(measures.spreadRatio, tests.spread), cell(shapeTest(own)?.effect, shapeTest(own))),
    ];
  });
  const headings = [
    'layer',
    ...byClass('probe', 'between classes'),
    'Rips loop',
    'Alpha loop',
    'cluster gap',
    ...byClass('spread ratio', 'shape effect'),
  ];
  return [headings, ...rows];
}
