/** The analysis as a row for each layer. */

import { measuredValue } from './measures/stand-ins.js';
import { type Analysis, MEASURES } from './results.js';
import { TEST_NAMES } from './tests.js';

export function analysisTable({ layers }: Pick<Analysis, 'layers'>): Record<string, string | number | null>[] {
  return layers.map(({ layer, measures, tests, probeInterval, centroids }) => {
    const tested = TEST_NAMES.flatMap((name) => {
      const test = tests[name];
      if (!test) return [];
      const { observed, nullMean, effect, p, correctedP } = test;
      const parts = { Observed: observed, NullMean: nullMean, Effect: effect, P: p, CorrectedP: correctedP };
      return Object.entries(parts).map(([part, value]) => [name + part, value]);
    });
    return {
      layer,
      ...Object.fromEntries([...MEASURES.map((name) => [name, measuredValue(measures, name) ?? null]), ...tested]),
      ...(probeInterval && { probeLow: probeInterval[0], probeHigh: probeInterval[1] }),
      ...(centroids?.windingInterval && {
        windingLow: centroids.windingInterval[0],
        windingHigh: centroids.windingInterval[1],
      }),
    };
  });
}

/** A row for each analysed text in each layer that has a significant loop. `ids` are those of all the run's texts. */
export function angleTable({ layers, rows }: Analysis, ids: readonly string[]): Record<string, string | number>[] {
  return layers.flatMap(({ layer, leads }) =>
    (leads?.rips?.angles ?? []).map((angle, place) => ({ layer, id: ids[rows[place]], angle })),
  );
}
