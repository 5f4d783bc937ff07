/** Tests whether the centroids of a cyclic column lie in its order, and whether they close into a ring. */

import { deviation, maximum, positionsByKey, range } from '../../core/arrays.js';
import { centred, columnMeans, type Matrix, matrixFromRows, rowProducts, selectRows } from '../../core/matrix.js';
import { seededRandom, shuffled } from '../../core/random.js';
import { principalLayout } from '../../reduce/layout.js';
import { isOnePoint } from '../../reduce/reduce.js';
import type { Interval } from '../../stats/intervals.js';
import { LEVEL, type Statistic, statisticOf, type Test, testFamily } from '../../stats/significance.js';
import { criticalT } from '../../stats/student.js';
import { labellingsOf } from '../design.js';
import type { Centroids } from '../results.js';
import { RING_DRAWS } from '../test-names.js';
import { distancesOf, openCurves } from './open-curves.js';
import { closure, orderliness, weakestLink, windingLifetime } from './winding.js';

const JACKKNIFE_BLOCKS = { least: 5, most: 20 };

export interface RingTask {
  states: Matrix;
  /** The rows of each value, in the cycle's order. */
  members: number[][];
  /** Rows with one number, such as those of a template, are left out together for the interval. */
  groups: number[];
  strata?: number[];
  layer: string;
  seed: number;
}

export interface LayerRing {
  centroids: Centroids;
  winding: number;
  /** Order is tested against shuffled centroids, and against the centroids of shuffled texts. */
  order: Statistic;
  orderOfTexts: Statistic;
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

/** The distances between the means of each place's rows, from the rows' dot products. */
function centroidDistances({ rows, data }: Matrix, places: readonly number[], count: number): Matrix {
  const [sizes, totals] = [new Float64Array(count), new Float64Array(count * count)];
  for (let row = 0; row < rows; row++) {
    const start = places[row] * count;
    sizes[places[row]]++;
    for (let other = 0; other < rows; other++) totals[start + places[other]] += data[row * rows + other];
  }
  const product = (first: number, second: number): number =>
    totals[first * count + second] / (sizes[first] * sizes[second]);
  const distances = totals.map((_, at) => {
    const [first, second] = [Math.floor(at / count), at % count];
    return Math.sqrt(Math.max(0, product(first, first) + product(second, second) - 2 * product(first, second)));
  });
  return { rows: count, columns: count, data: distances };
}

/** Values with few texts have noisier centroids, and values that share a stratum are pushed apart. Either can pass for order. */
function orderOfTexts({ states, members, groups, strata, seed }: RingTask): Statistic {
  const rows = members.flat();
  const offsets = centred(selectRows(states, rows));
  const products = rowProducts(offsets, offsets);
  const design = {
    rows,
    labels: members.flatMap((own, place) => own.map(() => place)),
    groups: [...positionsByKey(rows.map((row) => groups[row])).values()],
    strata: strata && rows.map((row) => strata[row]),
  };
  const labellings = labellingsOf(design, { permutations: RING_DRAWS, seed });
  return statisticOf(labellings.map((places) => orderliness(centroidDistances(products, places, members.length))));
}

/** Centroids that coincide have no order. */
export async function describeRing(task: RingTask): Promise<LayerRing | undefined> {
  const { states, members, layer, seed } = task;
  const points = centroidsOf(states, members);
  if (isOnePoint(points)) return undefined;
  const distances = distancesOf(points);
  const winding = windingLifetime(distances);
  const { positions, varianceShares } = await principalLayout(points);
  // Layers share their shuffles. Their curves are drawn apart, since how alike the layers are is not known.
  const [orders, curves] = [seededRandom(seed, 'orders'), seededRandom(seed, `open curves ${layer}`)];
  const drawCurve = openCurves(distances);
  return {
    centroids: {
      positions: [...positions.data],
      varianceShares,
      weakestLink: weakestLink(distances),
      windingInterval: windingInterval(task, winding),
    },
    winding,
    order: statisticOf(
      [undefined, ...range(RING_DRAWS).map(() => shuffled(range(points.rows), orders))].map((order) =>
        orderliness(distances, order),
      ),
    ),
    orderOfTexts: orderOfTexts(task),
    closure: statisticOf([closure(distances), ...range(RING_DRAWS).map(() => closure(drawCurve(curves)))]),
  };
}

/** A claim that needs all of several tests has the largest of their p-values, and the first one's statistic. */
function allOf(first: Test, ...others: Pick<Test, 'p' | 'correctedP'>[]): Test {
  const [p, correctedP] = (['p', 'correctedP'] as const).map((name) =>
    maximum([first, ...others].map((test) => test[name])),
  );
  return { ...first, p, correctedP, significant: correctedP <= LEVEL };
}

/** A ring needs order, a cycle that winds, and closure. */
export function testRings(layers: readonly (LayerRing | undefined)[]): { order?: Test; ring?: Test }[] {
  const described = layers.filter((layer) => layer !== undefined);
  const families = (['order', 'orderOfTexts', 'closure'] as const).map((name) =>
    testFamily(described.map((own) => own[name])),
  );
  return layers.map((layer) => {
    if (!layer) return {};
    const [ofCentroids, ofTexts, closes] = families.map((tests) => tests[described.indexOf(layer)]);
    const order = allOf(ofCentroids, ofTexts);
    return { order, ring: allOf(closes, layer.winding > 0 ? order : { p: 1, correctedP: 1 }) };
  });
}
