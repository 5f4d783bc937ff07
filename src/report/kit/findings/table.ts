/** Tabulates each layer's tests, for the pages and for the terminal. */

import { whyUnmeasured } from '../../../analysis/measures/stand-ins.js';
import type { Analysis, LayerAnalysis } from '../../../analysis/results.js';
import { TEST_NAMES, type TestName } from '../../../analysis/tests.js';
import { effectMeasure, wasTested } from '../layer-words.js';
import { briefP, fixed } from '../numbers.js';
import { WORDS } from './test-words.js';

/** A test has a column if it was made or measured. */
export function columnsFor(layers: readonly LayerAnalysis[], names: readonly TestName[] = TEST_NAMES): TestName[] {
  return names.filter((name) => wasTested(layers, name) || effectMeasure(layers, name));
}

/** A test with no measure shows its distance from the draws. A ratio with nothing to divide by has words. */
export function effectText(layer: LayerAnalysis, name: TestName): string {
  const [own, measure] = [WORDS[name].cell?.(layer), effectMeasure([layer], name)];
  if (own) return own;
  if (!measure) return fixed(layer.tests[name]?.effect);
  return whyUnmeasured(layer.measures, measure) ?? fixed(layer.measures[measure]);
}

export function testsNote(
  { layers }: Pick<Analysis, 'layers'>,
  names?: readonly TestName[],
  across = 'layers',
): string {
  const tested = columnsFor(layers, names).filter((name) => wasTested(layers, name));
  if (tested.length === 0) return '';
  return [
    `In brackets are p-values, corrected across ${across}; a star marks those of at most 0.05.`,
    ...new Set(tested.flatMap((name) => WORDS[name].note ?? [])),
  ].join(' ');
}

/** The first row holds the headings. */
export function testRows({ layers }: Pick<Analysis, 'layers'>, names?: readonly TestName[]): string[][] {
  const columns = columnsFor(layers, names);
  const cell = (layer: LayerAnalysis, name: TestName): string => {
    const test = layer.tests[name];
    return effectText(layer, name) + (test ? ` (${briefP(test.correctedP)})${test.significant ? '*' : ' '}` : '');
  };
  return [
    ['layer', ...columns.map((name) => WORDS[name].column)],
    ...layers.map((layer) => [layer.layer, ...columns.map((name) => cell(layer, name))]),
  ];
}
