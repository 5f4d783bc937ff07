/** Permutation tests of whether the classes differ in their means, in spread, and in shape once spread is taken out. */

import { maximum, mean, positionsByKey, range, sum } from '../core/arrays.js';
import {
  addMultiple,
  blockSum,
  centred,
  columnMeans,
  dot,
  type Matrix,
  rowOf,
  scaled,
  selectRows,
  squaredDistances,
  zeros,
} from '../core/matrix.js';
import { seededRandom } from '../core/random.js';
import { statisticOf } from '../stats/significance.js';
import type { Complex, Diagram } from '../topology/diagram.js';
import { barLengths, bettiCurveDistance } from '../topology/measures/summary.js';
import { meanDistance, metricAmong, metricOfPoints } from '../topology/metric.js';
import { diagramsOf, evenlyReduced, normalised } from './cloud.js';
import { type Design, type Draws, equalClasses, labellingsOf, permutedLabels } from './design.js';
import { type Layer, once } from './layer.js';
import { LARGEST_RATIO } from './limits.js';
import { betweenClassShares } from './measures/baselines.js';
import type { TestMethod } from './test-method.js';

/** H0 and H1 of one class, in its own mean distances. */
type ClassDiagrams = { rips: Diagram[]; alpha?: Diagram[] };
/** By complex: the finite deaths of a class's H0, and the bars of its H1. */
export type ClassBars = Partial<Record<Complex, { deaths: number[]; loops: number[] }>>;

const CHANCE_SHUFFLES = 8;

function spreadOf(points: Matrix): number {
  return meanDistance(metricOfPoints(points));
}

/** Centres each class on its own mean. */
function classOffsets(states: Matrix, labels: readonly number[]): Matrix {
  const offsets = zeros(states.rows, states.columns);
  for (const rows of positionsByKey(labels).values()) {
    const own = centred(selectRows(states, rows));
    for (const [place, row] of rows.entries()) rowOf(offsets, row).set(rowOf(own, place));
  }
  return offsets;
}

function betweenSumOfSquares(states: Matrix, centre: Float64Array, labels: readonly number[]): number {
  const parts = Array.from(positionsByKey(labels).values(), (rows) => {
    const gap = centre.map((value) => -value);
    for (const row of rows) addMultiple(gap, 1 / rows.length, rowOf(states, row));
    return rows.length * dot(gap, gap);
  });
  return sum(parts);
}

/**
 * Moves the classes together until their means differ no more than those of shuffled labels, and scales each to any
 * given `spread`. Moving them all the way would make shuffles differ too little, and the tests too eager.
 */
function alignClasses(states: Matrix, design: Design, seed: number, spread?: number): Matrix {
  const offsets = classOffsets(states, design.labels);
  const means = scaled(states, 1);
  addMultiple(means.data, -1, offsets.data);
  for (const rows of spread === undefined ? [] : positionsByKey(design.labels).values()) {
    const stretch = (spread as number) / (spreadOf(selectRows(offsets, rows)) || 1);
    for (const row of rows) addMultiple(rowOf(offsets, row), stretch - 1, rowOf(offsets, row));
  }
  const random = seededRandom(seed, 'chance');
  const [centre, origin] = [columnMeans(states), new Float64Array(states.columns)];
  const byChance = mean(
    range(CHANCE_SHUFFLES).map(() => betweenSumOfSquares(offsets, origin, permutedLabels(design, random))),
  );
  const kept = Math.min(1, Math.sqrt(byChance / betweenSumOfSquares(states, centre, design.labels)) || 0);
  addMultiple(offsets.data, kept, means.data);
  for (let row = 0; row < offsets.rows; row++) addMultiple(rowOf(offsets, row), 1 - kept, centre);
  return offsets;
}

function widestGap<Item>(items: readonly Item[], gap: (first: Item, second: Item) => number): number {
  return maximum(items.flatMap((first, place) => items.slice(0, place).map((second) => gap(first, second))));
}

export const betweenClassesTest: TestMethod<'betweenClassShare'> = {
  over: 'label',
  plan: 'permutations',
  isCheap: true,
  measures: ['betweenClassShare'],
  controls: { finds: ['label'] },
  observe({ states, design }, draws) {
    if (!design) return undefined;
    const shares = betweenClassShares(selectRows(states, design.rows), labellingsOf(design, draws));
    return { statistics: [statisticOf(shares)], measures: { betweenClassShare: shares[0] } };
  },
};

/** Shuffled labels must mix classes that differ in nothing but what is tested, so the classes are first moved together. */
export const spreadTest: TestMethod<'spreadRatio'> = {
  over: 'label',
  plan: 'permutations',
  isCheap: true,
  measures: ['spreadRatio'],
  controls: { finds: ['spread'], mayFind: ['shape'] },
  observe({ states: all, shapeDesign: design }, draws) {
    if (!design) return undefined;
    const states = selectRows(all, design.rows);
    const [distances, scale] = [squaredDistances(alignClasses(states, design, draws.seed)), spreadOf(states) || 1];
    for (let at = 0; at < distances.data.length; at++) distances.data[at] = Math.sqrt(distances.data[at]) / scale;
    const spreads = labellingsOf(design, draws).map((labels) =>
      equalClasses(design, labels).map((rows) => blockSum(distances, rows) / (rows.length * (rows.length - 1) || 1)),
    );
    const ratios = spreads.map((own) => Math.min(LARGEST_RATIO, maximum(own) / Math.min(...own) || 1));
    return {
      statistics: [statisticOf(ratios.map(Math.log))],
      measures: { spreadRatio: ratios[0] },
      details: { classSpreads: spreads[0] },
    };
  },
};

/** The classes are brought to one spread before the reduction, which would fit the loosest class best. */
function alignedCloud({ states: all, shapeDesign, recipe, settings }: Layer): Promise<Matrix> {
  const design = shapeDesign as Design;
  const states = selectRows(all, design.rows);
  return evenlyReduced(alignClasses(states, design, settings.seed, spreadOf(states) || 1), recipe);
}

/** Gives each class's diagrams, under the true labels and then under each shuffle. */
const classDiagramsOf = once(async (layer: Layer, draws: Draws, aligned?: Matrix): Promise<ClassDiagrams[][]> => {
  const [design, whole] = [layer.shapeDesign as Design, metricOfPoints(aligned ?? (await alignedCloud(layer)))];
  return labellingsOf(design, draws).map((labels) =>
    equalClasses(design, labels).map((rows) => {
      const metric = normalised(metricAmong(whole, rows));
      const alpha = layer.settings.alphaClasses ? diagramsOf(metric, 'alpha') : undefined;
      return { rips: diagramsOf(metric, 'rips'), alpha };
    }),
  );
});

function barsIn([components, loops]: Diagram[]): ClassBars['rips'] {
  return { deaths: [...components.filter((value, at) => at % 2 === 1 && value < Infinity)], loops: [...loops] };
}

/** Tests the widest gap between two classes' diagrams of one complex and dimension. It keeps the classes' bars. */
export function shapeTest(complex: Complex, dimension: 0 | 1): TestMethod<never, ClassBars[], Matrix> {
  const totalGap = (first: Diagram, second: Diagram): number =>
    Math.abs(barLengths(first).total - barLengths(second).total);
  return {
    over: 'label',
    plan: 'permutations',
    family: 'shape',
    measures: [],
    controls: { finds: ['shape'] },
    prepare: alignedCloud,
    async observe(layer, draws, aligned) {
      if (!layer.shapeDesign || (complex === 'alpha' && !layer.settings.alphaClasses)) return undefined;
      const labellings = await classDiagramsOf(layer, draws, aligned);
      const gaps = labellings.map((classes) =>
        widestGap(
          classes.map((own) => own[complex]?.[dimension] as Diagram),
          dimension === 0 ? totalGap : bettiCurveDistance,
        ),
      );
      const barsOfClass = ({ rips, alpha }: ClassDiagrams): ClassBars => ({
        rips: barsIn(rips),
        ...(alpha && { alpha: barsIn(alpha) }),
      });
      return { statistics: [statisticOf(gaps)], kept: dimension === 0 ? labellings[0].map(barsOfClass) : [] };
    },
  };
}
