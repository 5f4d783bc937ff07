/** Finds the single-linkage clusters that stay apart the longest, and tests that against the null. */

import { positionsByKey, range } from '../core/arrays.js';
import { UnionFind } from '../core/union-find.js';
import { type Merge, mergesOf } from '../topology/merges.js';
import type { Clusters } from './details.js';
import { topologyOf } from './layer.js';
import { modelLayer, type NullModel, plainlyRotated, withNorms } from './null-model.js';
import type { TestMethod } from './test-method.js';

/** A cluster's least size is tried at this share of the texts, at half of that and so on, down to this many. */
const LEAST = { share: 0.1, texts: 4 };
/** The clusters must hold this share of the texts, or a few near copies would pass for them. */
const HELD = 1 / 2;

/** Any evenly filled shape has short gaps by chance, and close pairs of texts make small clusters. So clusters must stay apart this long. */
const SHORTEST = { gap: 0.05, ofSmall: 0.1, smallUnder: 7 };

interface Plateau {
  gap: number;
  /** The merge at this place ends it. */
  end: number;
  /** A part with this many texts is a cluster. */
  least: number;
}

/** Finds the longest time before a merge of two clusters in which no other cluster formed or merged. Outliers change nothing. */
export function plateauOf(merges: readonly Merge[]): Plateau {
  const texts = merges.length + 1;
  const sizes = [LEAST.texts];
  for (let size = LEAST.share * texts; size > LEAST.texts; size /= 2) sizes.push(size);
  let best: Plateau = { gap: 0, end: -1, least: LEAST.texts };
  for (const least of sizes) {
    const shortest = least < Math.min(SHORTEST.smallUnder, LEAST.share * texts) ? SHORTEST.ofSmall : SHORTEST.gap;
    let [since, held] = [0, 0];
    for (const [end, { death, rows, joins }] of merges.entries()) {
      if (rows.length + joins < least) continue;
      const wereEnough = held >= HELD * texts;
      if (rows.length >= least && wereEnough && death - since > Math.max(shortest, best.gap))
        best = { gap: death - since, end, least };
      if (rows.length >= least || joins < least || !wereEnough) since = death;
      held += (rows.length < least ? rows.length : 0) + (joins < least ? joins : 0);
    }
  }
  return best;
}

function clustersOf(merges: readonly Merge[], { end, least }: Plateau): Clusters {
  const [parts, texts] = [new UnionFind(merges.length + 1), range(merges.length + 1)];
  for (const { rows, other } of merges.slice(0, Math.max(0, end))) parts.join(rows[0], other);
  const clusters = [...positionsByKey(texts.map((row) => parts.rootOf(row))).values()]
    .filter(({ length }) => length >= least)
    .sort((a, b) => b.length - a.length);
  const members = texts.fill(-1);
  for (const [cluster, rows] of clusters.entries()) for (const row of rows) members[row] = cluster;
  return { sizes: clusters.map(({ length }) => length), members };
}

/**
 * Noise with even norms has longer gaps than Gaussian noise, which is why norms are restored. But they would also
 * rebuild two far clusters. Past this length, only the plainly rotated cloud counts.
 */
const GAP_CAP = 0.2;

export const clustersTest: TestMethod<'clusterGap', Clusters, NullModel> = {
  over: 'texts',
  opens: true,
  plan: 'draws',
  studentise: false,
  measures: ['clusterGap'],
  controls: { finds: ['clusters'], mayFind: ['lattice', 'curve'] },
  prepare: modelLayer,
  observe(layer) {
    const { merges } = topologyOf(layer);
    const plateau = plateauOf(merges);
    const observed = plateau.gap;
    return {
      statistics: [{ observed, drawn: [] }],
      measures: { clusterGap: observed },
      kept: clustersOf(merges, plateau),
    };
  },
  async draw(noise, model) {
    const { gap } = plateauOf(mergesOf(await withNorms(noise, model)));
    return [gap <= GAP_CAP ? gap : Math.max(GAP_CAP, plateauOf(mergesOf(plainlyRotated(noise, model))).gap)];
  },
  conclude: ([test], clusters) => ({ test, details: test.significant ? { clusters } : {} }),
};
