/** Tests whether the centroids of a cyclic column lie in its order, and whether they close into a ring. */

import { deviation, maximum, positionsByKey, range } from '../../core/arrays.js';
import { centred, dot, type Matrix, rowProducts, selectRows, squaredDistances } from '../../core/matrix.js';
import { chiSquared, gaussian, seededRandom, shuffled } from '../../core/random.js';
import { principalLayout } from '../../reduce/layout.js';
import { isOnePoint } from '../../reduce/reduce.js';
import type { Interval } from '../../stats/intervals.js';
import { LEVEL, type Statistic, statisticOf, type Test } from '../../stats/significance.js';
import { criticalT, tailOfT } from '../../stats/student.js';
import { type Draws, labellingsOf } from '../design.js';
import { centroidsOf, type Layer, once } from '../layer.js';
import type { TestMethod } from '../test-method.js';
import { orderCorrelation } from './cycle-pairs.js';
import { type Gap, gapOf } from './gap.js';
import { distancesOf, orderliness, windingLifetime } from './winding.js';

const JACKKNIFE_BLOCKS = { least: 5, most: 20 };

/** A draw for a ring is of the centroids alone, so it costs next to nothing. */
const RING_DRAWS = 999;

/** `members` has the rows of each value, in the cycle's order. */
interface Cycle extends Layer {
  members: number[][];
  points: Matrix;
  squared: Matrix;
}

/** Centroids that coincide have no order. */
const cycleIn = once((layer: Layer): Cycle | undefined => {
  if (!layer.cycle) return undefined;
  const { members } = layer.cycle;
  const points = centroidsOf(layer.states, members);
  return isOnePoint(points) ? undefined : { ...layer, members, points, squared: squaredDistances(points) };
});

/** A jackknife, since a bootstrap would double the centroids' noise, and noise shortens the lifetime. */
function windingInterval({ states, members, groups }: Cycle, winding: number, seed: number): Interval | undefined {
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

/** The squared distances between the means of each place's rows, from the rows' dot products. */
function centroidDistances({ rows, data }: Matrix, places: readonly number[], count: number): Matrix {
  const [sizes, totals, byPlace] = [count, count * count, count * rows].map((size) => new Float64Array(size));
  // The products are symmetric, so half of them are summed, and in runs that lie together in memory.
  for (let row = 0; row < rows; row++) {
    sizes[places[row]]++;
    let at = places[row] * rows;
    for (let cell = row * rows, end = cell + row; cell < end; cell++) byPlace[at++] += data[cell];
    byPlace[at] += data[row * rows + row] / 2;
  }
  for (let place = 0; place < count; place++)
    for (let row = 0; row < rows; row++) totals[place * count + places[row]] += byPlace[place * rows + row];
  const product = (first: number, second: number): number =>
    (totals[first * count + second] + totals[second * count + first]) / (sizes[first] * sizes[second]);
  const distances = totals.map((_, at) => {
    const [first, second] = [Math.floor(at / count), at % count];
    return product(first, first) + product(second, second) - 2 * product(first, second);
  });
  return { rows: count, columns: count, data: distances };
}

/** Values with few texts have noisier centroids, and values that share a stratum are pushed apart. Either can pass for order. */
function orderOfTexts({ states, members, groups, strata }: Cycle, draws: Draws): Statistic {
  const rows = members.flat();
  const offsets = centred(selectRows(states, rows));
  const products = rowProducts(offsets, offsets);
  const design = {
    rows,
    labels: members.flatMap((own, place) => own.map(() => place)),
    groups: [...positionsByKey(rows.map((row) => groups[row])).values()],
    strata: strata && rows.map((row) => strata[row]),
  };
  const [labellings, correlationOf] = [labellingsOf(design, draws), orderCorrelation(members.length)];
  return statisticOf(labellings.map((places) => correlationOf(centroidDistances(products, places, members.length))));
}

/** A claim that needs all of several tests has the largest of their p-values, and the first one's statistic. */
function allOf(first: Test, ...others: Pick<Test, 'p' | 'correctedP'>[]): Test {
  const [p, correctedP] = (['p', 'correctedP'] as const).map((name) =>
    maximum([first, ...others].map((test) => test[name])),
  );
  return { ...first, p, correctedP, significant: correctedP <= LEVEL };
}

/** Order is tested against shuffled centroids, and against the centroids of shuffled texts. */
export const orderTest: TestMethod<'orderCorrelation' | 'orderliness', number | undefined> = {
  over: 'cycle',
  opens: true,
  plan: RING_DRAWS,
  areApart: true,
  measures: ['orderCorrelation', 'orderliness'],
  controls: { finds: ['order'] },
  observe(layer, draws) {
    const cycle = cycleIn(layer);
    if (!cycle) return undefined;
    const [places, random] = [range(cycle.points.rows), seededRandom(draws.seed, 'orders')];
    const orders = [places, ...range(draws.to).map(() => shuffled(places, random))];
    const correlationOf = orderCorrelation(places.length);
    const ofCentroids = statisticOf(orders.map((order) => correlationOf(cycle.squared, order)));
    return {
      statistics: [ofCentroids, orderOfTexts(cycle, draws)],
      measures: { orderCorrelation: ofCentroids.observed, orderliness: orderliness(distancesOf(cycle.points)) },
      kept: layer.numbers?.cyclePeriod,
    };
  },
  // Taken modulo anything, a line is in order. So a column that runs through many periods must have this one.
  conclude([ofCentroids, ofTexts], period, { periods }) {
    const p = period ? (periods?.find((own) => Math.abs(own.period / period - 1) < 1e-9)?.p ?? 1) : 0;
    return { test: allOf(ofCentroids, ofTexts, { p, correctedP: p }) };
  },
};

/** A gap that is this many standard errors over the bound is plainly wide. */
const PLAINLY_WIDE = 2;

/**
 * Draws Student's t for a gap at the bound, or where the gap is plainly wider, for its own width (after Hansen, 2005). Layers whose
 * values are out of place alike get like draws, so the correction does not count them twice.
 */
function drawnErrors({ shifts, freedom, narrowness }: Gap, { to, seed }: Draws): number[] {
  const [random, centre] = [seededRandom(seed, 'gap'), narrowness < -PLAINLY_WIDE ? narrowness : 0];
  return range(to).map(() => {
    const weights = shifts.map(() => gaussian(random));
    const normal = dot(shifts, weights) / Math.sqrt(dot(shifts, shifts)) || weights[0];
    return centre + normal / Math.sqrt(chiSquared(freedom, random) / freedom);
  });
}

/** One feature that rises and falls with the cycle is an ellipse with no width. */
const LEAST_ROUNDNESS = 0.4;

/** A ring needs order, some width, and a gap that is shown to be narrow. */
export const ringTest: TestMethod<'gapSteps' | 'windingLifetime', number> = {
  over: 'cycle',
  opens: true,
  after: 'order',
  plan: RING_DRAWS,
  studentise: false,
  measures: ['gapSteps', 'windingLifetime'],
  isLowBest: true,
  controls: { finds: ['ring'] },
  async observe(layer, draws) {
    const cycle = cycleIn(layer);
    if (!cycle) return undefined;
    const { points, squared } = cycle;
    const [gap, winding] = [gapOf(squared), windingLifetime(distancesOf(points))];
    const [{ steps, interval }, { positions, varianceShares }] = [gap, await principalLayout(points)];
    const centroids = {
      positions: [...positions.data],
      varianceShares,
      weakestLink: gap.start,
      roundness: gap.roundness,
      windingInterval: windingInterval(cycle, winding, draws.seed),
    };
    return {
      statistics: [{ observed: gap.narrowness, drawn: drawnErrors(gap, draws) }],
      measures: { gapSteps: steps, windingLifetime: winding },
      details: { centroids, gap: { steps, interval } },
      kept: gap.roundness < LEAST_ROUNDNESS ? 1 : tailOfT(gap.freedom, Math.max(0, gap.narrowness)),
    };
  },
  // The draws alone could pass a gap whose two-sided interval reaches the bound.
  conclude: ([narrow], p, { tests }) => ({ test: allOf(narrow, tests.order as Test, { p, correctedP: p }) }),
};
