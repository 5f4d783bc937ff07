/** Finds the single-linkage clusters that stay apart the longest, and tests that against the null. */

import { maximum, positionsByKey, range } from '../core/arrays.js';
import { UnionFind } from '../core/union-find.js';
import { type Merge, mergesOf } from '../topology/merges.js';
import type { Metric } from '../topology/metric.js';
import type { Clusters } from './details.js';
import { linkageOf } from './layer.js';
import { type NullModel, plainlyRotated, quickModel, withNorms } from './null-model.js';
import type { TestMethod } from './test-method.js';

/** A cluster's least size is tried at this share of the texts, at half of that and so on, down to this many. */
const LEAST = { share: 0.1, texts: 4 };
/** The clusters must hold this share of the texts, or a few near copies would pass for them. */
const HELD = 1 / 2;

/** Any evenly filled shape has short gaps by chance, and close pairs of texts make small clusters. So clusters must stay apart this long. */
const SHORTEST = { gap: 0.05, ofSmall: 0.1, smallUnder: 7 };

/** A long tail has wide gaps, so clusters that hold under this share of the texts beside the largest must stay apart longer. */
const TAIL = { share: 0.2, gap: 0.3 };
/** Below the top k texts of an exponential tail, gaps are about 1 / k long. So a minority of k texts must stay apart for several of those. */
const MINORITY = { share: 1 / 3, gaps: 3 };

export interface Plateau {
  gap: number;
  /** The merge at this place ends it. */
  end: number;
  /** A part with this many texts is a cluster. */
  least: number;
}

/** Finds the longest time before a merge of two clusters in which no other cluster formed or merged. Outliers change nothing. */
function plateauFor(merges: readonly Merge[], least: number, after: number): Plateau {
  const texts = merges.length + 1;
  const shortest = least < Math.min(SHORTEST.smallUnder, LEAST.share * texts) ? SHORTEST.ofSmall : SHORTEST.gap;
  let best: Plateau = { gap: 0, end: -1, least };
  let [since, held, largest] = [0, 0, 0];
  for (const [end, { death, rows, joins }] of merges.entries()) {
    if (rows.length + joins < least) continue;
    const wereEnough = held >= HELD * texts;
    const others = held - largest;
    const needed = Math.max(
      best.gap,
      others < TAIL.share * texts ? TAIL.gap : shortest,
      others < MINORITY.share * texts ? MINORITY.gaps / others : 0,
    );
    if (rows.length >= least && wereEnough && since > after && death - since > needed)
      best = { gap: death - since, end, least };
    if (rows.length >= least || joins < least || !wereEnough) since = death;
    held += (rows.length < least ? rows.length : 0) + (joins < least ? joins : 0);
    largest = Math.max(largest, rows.length + joins);
  }
  return best;
}

/** Gives one for each least size, largest first. Each begins later than `after`. */
function plateausOf(merges: readonly Merge[], after = -1): Plateau[] {
  const sizes: number[] = [];
  for (let size = LEAST.share * (merges.length + 1); size > LEAST.texts; size /= 2) sizes.push(size);
  return [...sizes, LEAST.texts].map((least) => plateauFor(merges, least, after));
}

export function plateauOf(merges: readonly Merge[]): Plateau {
  return plateausOf(merges).reduce((best, own) => (own.gap > best.gap ? own : best));
}

/** Small clusters are counted too, if with them all stay apart for this share of the longest time. */
const NEARLY = 0.7;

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

/** Texts of one group that join each other first are near copies. This gives each text the first of its copies. */
function firstCopies(merges: readonly Merge[], groups: readonly number[]): number[] {
  const copiesOf = groups.map((_, row) => [row]);
  for (const { rows, joins, other } of merges) {
    const [own, others] = [copiesOf[rows[0]], copiesOf[other]];
    if (groups[rows[0]] !== groups[other] || own.length < rows.length || others.length < joins) continue;
    others.push(...own);
    for (const row of own) copiesOf[row] = others;
  }
  return copiesOf.map(([first]) => first);
}

/** Whether each cluster is mostly one set of near copies, so that nothing is claimed of how those lie. */
function areGroups({ sizes, members }: Clusters, copies: readonly number[]): boolean {
  const isMost = ([first, { length }]: [number, number[]]): boolean =>
    length >= LEAST.texts && 2 * length > sizes[members[first]];
  return [...positionsByKey(copies)].filter(isMost).length === sizes.length;
}

function copiesForNull(merges: readonly Merge[], groups: readonly number[], clusters: Clusters): number[] | undefined {
  const copies = firstCopies(merges, groups);
  return copies.some((first, row) => first !== row) && !areGroups(clusters, copies) ? copies : undefined;
}

export interface ObservedClusters {
  clusters: Clusters;
  /** A few sets of near copies have wider gaps by chance than as many separate texts, so the null must have them too. */
  copies?: number[];
}

/** A draw's copies stay apart by design, so only a stretch that begins after they have formed counts. */
function drawnGaps(metric: Metric): number[] {
  return plateausOf(mergesOf(metric), 0).map(({ gap }) => gap);
}

/**
 * Noise with even norms has longer gaps than Gaussian noise, which is why norms are restored. But they would also
 * rebuild two far clusters. Where large ones stay apart for longer than this, only the plainly rotated cloud counts.
 */
const GAP_CAP = 0.2;

export const clustersTest: TestMethod<'clusterGap', ObservedClusters, NullModel> = {
  over: 'texts',
  opens: true,
  plan: 'draws',
  studentise: false,
  measures: ['clusterGap'],
  controls: { finds: ['clusters'], mayFind: ['lattice', 'curve'] },
  prepare: (layer, { copies }) => ({ ...quickModel(layer), copies }),
  observe(layer) {
    const { merges } = linkageOf(layer);
    const plateaus = plateausOf(merges);
    const observed = maximum(plateaus.map(({ gap }) => gap));
    const counted = plateaus.findLast(({ gap }) => gap >= NEARLY * observed) as Plateau;
    const clusters = clustersOf(merges, counted);
    return {
      statistics: [{ observed, drawn: [], isRival: observed === 0 }],
      measures: { clusterGap: observed },
      kept: { clusters, copies: observed > 0 ? copiesForNull(merges, layer.groups, clusters) : undefined },
    };
  },
  async draw(noise, model) {
    const [large, ...small] = drawnGaps(await withNorms(noise, model));
    if (large <= GAP_CAP) return [maximum([large, ...small])];
    return [Math.max(GAP_CAP, ...drawnGaps(plainlyRotated(noise, model)))];
  },
  conclude: ([test], { clusters }) => ({ test, details: test.significant ? { clusters } : {} }),
};
