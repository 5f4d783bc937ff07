/** Tabulates each layer's tests, for the page and for the terminal. */

import type { Analysis } from '../../analysis/results.js';
import { SHAPE_TESTS } from '../../analysis/test-names.js';
import type { Test } from '../../stats/significance.js';
import { measureText, OPTIONAL_COLUMNS, SHAPE_STATISTICS } from '../kit/layer-words.js';
import { briefP, fixed } from '../kit/numbers.js';

export function testsNote({ layers }: Pick<Analysis, 'layers'>): string {
  const tests = layers[0]?.tests ?? {};
  if (Object.keys(tests).length === 0) return '';
  const draws = Object.values(tests).flatMap((test) => test.draws || []);
  const [least, most] = [Math.min(...draws), Math.max(...draws)];
  const drawn = least < most ? ` The tests took ${least} to ${most} draws, as their verdicts needed.` : '';
  const lead = tests.leadingLoop ? ' The lead is the longest loop over the second.' : '';
  const ring = tests.ring ? ' Order is how much closer neighbours lie, and ring how long a cycle goes round them.' : '';
  const shape = tests.shapeH0
    ? ' Differences between classes in total H0 and Betti-1 curves are in standard deviations above shuffled labels.'
    : '';
  return `In brackets are p-values, corrected across layers; a star marks those of at most 0.05.${drawn}${ring}${lead}${shape}`;
}

/** The first row holds the headings. */
export function testRows({ layers, classes }: Pick<Analysis, 'layers' | 'classes'>): string[][] {
  const cell = (value: string, test: Test | undefined): string =>
    test ? `${value} (${briefP(test.correctedP)})${test.significant ? '*' : ' '}` : value;
  const byClass = <Cell>(...cells: Cell[]): Cell[] => (classes.length > 0 ? cells : []);
  const shapes = SHAPE_TESTS.filter((name) => layers[0]?.tests[name]);
  const optional = OPTIONAL_COLUMNS.filter(([, measure]) =>
    layers.some(({ measures }) => measures[measure] !== undefined),
  );
  const rows = layers.map(({ layer, measures, tests }) => [
    layer,
    ...byClass(
      cell(measureText({ measures }, 'probeAccuracy'), tests.probe),
      cell(measureText({ measures }, 'betweenClassShare'), tests.betweenClasses),
    ),
    ...optional.map(([, measure, test]) => cell(measureText({ measures }, measure), tests[test])),
    cell(measureText({ measures }, 'ripsLongest'), tests.ripsLoop),
    cell(measureText({ measures }, 'alphaLongest'), tests.alphaLoop),
    cell(measureText({ measures }, 'clusterGap'), tests.clusters),
    ...byClass(cell(measureText({ measures }, 'spreadRatio'), tests.spread)),
    ...shapes.map((name) => cell(fixed(tests[name]?.effect), tests[name])),
  ]);
  const headings = [
    'layer',
    ...byClass('probe', 'between classes'),
    ...optional.map(([heading]) => heading),
    'Rips loop',
    'Alpha loop',
    'cluster gap',
    ...byClass('spread ratio'),
    ...shapes.map((name) => SHAPE_STATISTICS[name].heading),
  ];
  return [headings, ...rows];
}
