/** A layer's longest bars beside the null: in words, and as a barcode. */

import { exceeds, type LayerAnalysis } from '../../analysis/results.js';
import { LEAD_TESTS } from '../../analysis/test-names.js';
import { counted, rounded } from '../../core/words.js';
import type { Test } from '../../stats/significance.js';
import { COMPLEX_NAMES, COMPLEXES } from '../../topology/diagram.js';
import { type Chart, chart, numericAxis } from '../kit/chart.js';
import { pValue } from '../kit/numbers.js';
import { COMPLEX_COLOURS, NEUTRAL, PLOT_SIZE } from '../kit/style.js';

export interface LongBar {
  name: string;
  kind: string;
  birth: number;
  death: number;
  /** The bar would exceed the null if it died this late. */
  nullLimit: number | null;
  exceedsNull: boolean;
  verdict: string;
  /** These are its texts' positions in the run. */
  rows: number[];
  isCycle: boolean;
}

function nullVerdict(length: number, test: Test | undefined): string {
  if (!test) return 'It was not tested against the null.';
  const limit = test.limit === null ? '' : `, whose limit here is ${rounded(test.limit, 2)}`;
  const chance = Math.abs(length - test.observed) < 1e-12 ? ` (corrected ${pValue(test.correctedP)})` : '';
  return `It ${exceeds(length, test) ? 'exceeds' : 'does not exceed'} the null${limit}${chance}.`;
}

export function longBars({ loops, merges, tests }: LayerAnalysis): LongBar[] {
  const ofLoops = COMPLEXES.flatMap((complex) =>
    loops[complex].map(({ birth, death, rows }, rank) => {
      const test = tests[`${complex}Loop`];
      const standsOut = rank === 0 && tests[LEAD_TESTS[complex]]?.significant;
      const kind = `${COMPLEX_NAMES[complex]} loop`;
      const verdict = `It lasts ${rounded(death - birth, 2)} mean distances, on a cycle of ${counted(rows.length, 'text')}. ${nullVerdict(death - birth, test)}${exceeds(death - birth, test) && !standsOut ? ' It does not stand out as one closed loop, so it shows no ring.' : ''}`;
      const nullLimit = test?.limit == null ? null : birth + test.limit;
      return {
        name: `${kind} ${rank + 1}`,
        kind,
        birth,
        death,
        nullLimit,
        exceedsNull: exceeds(death - birth, test),
        verdict,
        rows,
        isCycle: true,
      };
    }),
  );
  const ofMerges = merges.map(({ death, rows, joins, apart }, rank) => {
    const meaning =
      apart > 0
        ? `Both had been clusters for ${rounded(apart, 2)} mean distances. ${nullVerdict(apart, tests.clusters)}`
        : `That splits off ${rows.length === 1 ? 'an outlier' : 'a few texts'}, not a cluster.`;
    const verdict = `At ${rounded(death, 2)} mean distances, it joins ${counted(rows.length, 'text')} to ${joins}. ${meaning}`;
    const name = `H0 ${rank + 1}: ${rows.length} + ${joins}`;
    return {
      name,
      kind: 'H0',
      birth: 0,
      death,
      nullLimit: null,
      exceedsNull: apart > 0 && exceeds(apart, tests.clusters),
      verdict,
      rows,
      isCycle: false,
    };
  });
  return [...ofLoops, ...ofMerges];
}

export function longBarsChart(layer: string, bars: readonly LongBar[]): Chart {
  const values = bars.map(({ verdict, rows, isCycle, ...shown }, bar) => ({ bar, ...shown }));
  const along = (field: string) => numericAxis(field, 'Diameter / mean distance');
  const scale = {
    domain: ['Rips loop', 'Alpha loop', 'H0'],
    range: [COMPLEX_COLOURS.rips, COMPLEX_COLOURS.alpha, NEUTRAL],
  };
  return chart(
    `layer-${layer}-longest`,
    `Layer ${layer}: the longest bars, and how far each would have to reach to exceed the null`,
    {
      width: PLOT_SIZE.width - 40,
      height: PLOT_SIZE.height + 20,
      title: { text: `Layer ${layer}: longest bars`, subtitle: 'Ticks: the null’s limit. Stars: past the null' },
      data: { values },
      encoding: {
        y: {
          field: 'name',
          type: 'nominal',
          title: null,
          scale: { domain: bars.map(({ name }) => name) },
          axis: { ticks: false },
        },
      },
      layer: [
        {
          mark: { type: 'bar', height: { band: 0.72 }, cursor: 'pointer' },
          encoding: {
            x: along('birth'),
            x2: { field: 'death' },
            color: { field: 'kind', type: 'nominal', scale, legend: null },
          },
        },
        { mark: { type: 'tick', color: '#000000', thickness: 1.5, opacity: 1 }, encoding: { x: along('nullLimit') } },
        {
          transform: [{ filter: { field: 'exceedsNull', equal: true } }],
          mark: { type: 'text', text: '★', align: 'left', dx: 3, fontSize: 13 },
          encoding: { x: along('death') },
        },
      ],
    },
  );
}
