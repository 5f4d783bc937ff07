/** Tests whether the centroids of a cyclic column lie in its order, and whether they close into a ring. */

import { deviation, maximum, positionsByKey, range } from '../../core/arrays.js';
import { columnMeans, type Matrix, matrixFromRows, selectRows } from '../../core/matrix.js';
import { seededRandom, shuffled } from '../../core/random.js';
import { principalLayout } from '../../reduce/layout.js';
import { isOnePoint } from '../../reduce/reduce.js';
import type { Interval } from '../../stats/intervals.js';
import { LEVEL, type Statistic, statisticOf, type Test, testFamily } from '../../stats/significance.js';
import { criticalT } from '../../stats/student.js';
import type { Centroids } from '../results.js';
import { RING_DRAWS } from '../test-names.js';
import { distancesOf, openCurves } from './open-curves.js';
import { closure, linksOf, orderliness, windingLifetime } from './winding.js';

const JACKKNIFE_BLOCKS = { least: 5, most: 20 };

export interface RingTask {
  states: Matrix;
  /** The rows of each value, in the cycle's order. */
  members: number[][];
  /** Rows with one number, such as those of a template, are left out together for the interval. */
  groups: number[];
  layer: string;
  seed: number;
}

export interface LayerRing {
  centroids: Centroids;
  winding: number;
  order: Statistic;
  closure: Statistic;
}

function centroidsOf(states: Matrix, members: readonly number[][]): Matrix {
  return matrixFromRows(members.map((rows) => columnMeans(selectRows(states, rows))));
}

/** A jackknife, since a bootstrap would double the centroids' noise, and noise shortens the lifetime. */
function windingInterval({ states, members, groups, seed }: RingTask, winding: number): Interval | undefined {
  const all = shuffled([...positionsByKey(groups).keys()], seededRandom(seed, 'jackknife'));
  const count = Math.min(JACKKNIFE_BLOCKS.most, all.length);
  const blockOf = new Map(all.map((group, place) => [group, place % count]));
  const samples = range(count).map((block) =>
    members.map((rows) => rows.filter((row) => blockOf.get(groups[row]) !== block)),
  );
  if (count < JACKKNIFE_BLOCKS.least || samples.flat().some((rows) => rows.length === 0)) return undefined;
  const lifetimes = samples.map((kept) => windingLifetime(distancesOf(centroidsOf(states, kept))) || 0);
  const reach = criticalT(count - 1, LEVEL) * Math.sqrt(count - 1) * deviation(lifetimes);
  return [Math.max(0, winding - reach), winding + reach];
}

/** Centroids that coincide have no order. */
export async function describeRing(task: RingTask): Promise<LayerRing | undefined> {
  const { states, members, layer, seed } = task;
  const points = centroidsOf(states, members);
  if (isOnePoint(points)) return undefined;
  const distances = distancesOf(points);
  const [winding, links] = [windingLifetime(distances), linksOf(distances)];
  const { positions, varianceShares } = await principalLayout(points);
  // Layers share their shuffles. Their curves are drawn apart, since how alike the layers are is not known.
  const [orders, curves] = [seededRandom(seed, 'orders'), seededRandom(seed, `open curves ${layer}`)];
  const drawCurve = openCurves(distances);
  return {
    centroids: {
      positions: [...positions.data],
      varianceShares,
      weakestLink: links.indexOf(maximum(links)),
      windingInterval: windingInterval(task, winding),
    },
    winding,
    order: statisticOf(
      [undefined, ...range(RING_DRAWS).map(() => shuffled(range(points.rows), orders))].map((order) =>
        orderliness(distances, order),
      ),
    ),
    closure: statisticOf([closure(distances), ...range(RING_DRAWS).map(() => closure(drawCurve(curves)))]),
  };
}

/** A ring needs order, a cycle that winds, and closure, so its p-values are the larger of those two tests'. */
export function testRings(layers: readonly (LayerRing | undefined)[]): { order?: Test; ring?: Test }[] {
  const described = layers.filter((layer) => layer !== undefined);
  const [orders, closures] = (['order', 'closure'] as const).map((name) =>
    testFamily(described.map((own) => own[name])),
  );
  return layers.map((layer) => {
    if (!layer) return {};
    const [order, closes] = [orders, closures].map((tests) => tests[described.indexOf(layer)]);
    const [p, correctedP] = (['p', 'correctedP'] as const).map((name) =>
      layer.winding > 0 ? Math.max(order[name], closes[name]) : 1,
    );
    return { order, ring: { ...closes, p, correctedP, significant: correctedP <= LEVEL } };
  });
}
