/** The analysis as a row for each layer. */

import { maximum, range } from '../core/arrays.js';
import { brief } from '../core/words.js';
import { anglesIn } from './details.js';
import { measuredValue } from './measures/stand-ins.js';
import { type Analysis, MEASURES } from './results.js';
import { TEST_NAMES } from './tests.js';

export function analysisTable({
  layers,
  outdated,
}: Pick<Analysis, 'layers' | 'outdated'>): Record<string, string | number | null>[] {
  // An earlier release kept bars in `loops`, and counted none.
  const areCounted = !outdated?.includes('leads');
  return layers.map(({ layer, measures, tests, probeInterval, centroids, gap, loops, clusters, trend, periods }) => {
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
      ...(trend?.difference && {
        logarithmGainLow: trend.difference.interval[0],
        logarithmGainHigh: trend.difference.interval[1],
      }),
      ...(periods && {
        periods: periods.flatMap(({ period, significant }) => (significant ? brief(period) : [])).join('; '),
      }),
      ...(gap && { gapLow: gap.interval[0], gapHigh: gap.interval[1] }),
      ...(areCounted && loops && { ripsLoops: loops.rips ?? null, alphaLoops: loops.alpha ?? null }),
      ...(tests.clusters && { clusters: clusters?.sizes.length ?? null }),
      ...(centroids?.windingInterval && {
        windingLow: centroids.windingInterval[0],
        windingHigh: centroids.windingInterval[1],
      }),
    };
  });
}

type TextRows = Record<string, string | number | null>[];

/** A row for each analysed text in each layer that has a significant loop. `ids` are those of all the run's texts. */
export function angleTable({ layers, rows }: Analysis, ids: readonly string[]): TextRows {
  const most = maximum(layers.map((own) => anglesIn(own).length));
  return layers.flatMap((own) => {
    const [first = [], ...more] = anglesIn(own);
    return first.map((angle, place) => ({
      ...{ layer: own.layer, id: ids[rows[place]], angle },
      ...Object.fromEntries(range(most - 1).map((loop) => [`angle${loop + 2}`, more[loop]?.[place] ?? null])),
    }));
  });
}

/** The same for the layers that have clusters, which are counted from 1, as on the page. */
export function clusterTable({ layers, rows }: Analysis, ids: readonly string[]): TextRows {
  return layers.flatMap(({ layer, clusters }) =>
    (clusters?.members ?? []).map((own, place) => ({ layer, id: ids[rows[place]], cluster: own + 1 || null })),
  );
}
