/** The analysis as a row for each layer. */

import { MEASURES } from './measures/layer-measures.js';
import type { Analysis } from './results.js';
import { TESTS } from './test-names.js';

export function analysisTable({ layers }: Pick<Analysis, 'layers'>): Record<string, string | number | null>[] {
  return layers.map(({ layer, measures, tests, probeInterval }) => {
    const tested = TESTS.flatMap((name) => {
      const test = tests[name];
      if (!test) return [];
      const { observed, nullMean, effect, p, correctedP } = test;
      const parts = { Observed: observed, NullMean: nullMean, Effect: effect, P: p, CorrectedP: correctedP };
      return Object.entries(parts).map(([part, value]) => [name + part, value]);
    });
    return {
      layer,
      ...Object.fromEntries([...MEASURES.map((name) => [name, measures[name] ?? null]), ...tested]),
      ...(probeInterval && { probeLow: probeInterval[0], probeHigh: probeInterval[1] }),
    };
  });
}
