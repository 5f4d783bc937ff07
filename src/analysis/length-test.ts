/** Tests whether a layer's first principal component follows the texts' lengths. */

import { rowOf, transpose } from '../core/matrix.js';
import { seededRandom } from '../core/random.js';
import { principalLayout } from '../reduce/layout.js';
import { statisticOf } from '../stats/significance.js';
import { valuesWithin } from './columns.js';
import { valueShuffles } from './design.js';
import { explainedShare } from './measures/baselines.js';
import type { TestMethod } from './test-method.js';

export const lengthTest: TestMethod<'lengthCorrelation'> = {
  over: 'length',
  plan: 'permutations',
  isCheap: true,
  measures: ['lengthCorrelation'],
  controls: { finds: ['length'] },
  async observe({ states, lengths }, { from, to, seed }) {
    if (!lengths) return undefined;
    const data = rowOf(transpose((await principalLayout(states)).positions), 0);
    const correlations = valueShuffles(lengths, to, seededRandom(seed, 'lengths'))
      .toSpliced(1, from)
      .map((own) => explainedShare({ rows: data.length, columns: 1, data }, valuesWithin(own, lengths.strata)))
      .map((share) => Math.sqrt(share) || 0);
    return { statistics: [statisticOf(correlations)], measures: { lengthCorrelation: correlations[0] } };
  },
};
