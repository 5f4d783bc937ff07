/** A layer's longest bars beside the null, each with its verdict. */

import { exceeds, type LayerAnalysis } from '../../../analysis/results.js';
import { LEAD_TESTS } from '../../../analysis/tests.js';
import { counted, rounded } from '../../../core/words.js';
import type { Test } from '../../../stats/significance.js';
import { COMPLEX_NAMES, COMPLEXES } from '../../../topology/diagram.js';
import { pValue } from '../../kit/numbers.js';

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
  return `It ${exceeds(length, test) ? 'exceeds' : 'is not shown to exceed'} the null${limit}${chance}.`;
}

export function longBars({ longestLoops, leads, merges, tests }: LayerAnalysis): LongBar[] {
  const ofLoops = COMPLEXES.flatMap((complex) =>
    longestLoops[complex].map(({ birth, death, rows }, rank) => {
      const [test, lead] = [tests[`${complex}Loop`], tests[LEAD_TESTS[complex]]];
      const standsOut = leads?.[complex]?.view === 'states' && rank < (leads[complex].count ?? 1) && lead?.significant;
      const kind = `${COMPLEX_NAMES[complex]} loop`;
      const verdict = [
        `It lasts ${rounded(death - birth, 2)} mean distances, on a cycle of ${counted(rows.length, 'text')}.`,
        test ? nullVerdict(death - birth, test) : !lead && 'It was not tested.',
        lead && `It ${standsOut ? 'stands out' : 'is not shown to stand out'} among these bars as a closed loop.`,
      ]
        .filter(Boolean)
        .join(' ');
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
        ? `Until then, the clusters had stayed apart for ${rounded(apart, 2)} mean distances. ${nullVerdict(apart, tests.clusters)}`
        : rows.length === 1
          ? 'That splits off an outlier.'
          : '';
    const verdict =
      `At ${rounded(death, 2)} mean distances, it joins ${counted(rows.length, 'text')} to ${joins}. ${meaning}`.trim();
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
