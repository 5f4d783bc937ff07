/** Whether the classes differ in spread, and whether they still differ in shape once spread is taken out. */
import { maximum, positionsByKey, range, sum } from '../core/arrays.js';
import {
  addMultiple,
  centred,
  columnMeans,
  type Matrix,
  rowOf,
  selectRows,
  squaredDistances,
  zeros,
} from '../core/matrix.js';
import { seededRandom } from '../core/random.js';
import type { Statistic } from '../stats/significance.js';
import type { Complex, Diagram } from '../topology/diagram.js';
import { bettiCurveDistance, measureDiagram } from '../topology/measures/summary.js';
import { meanDistance, metricOfPoints } from '../topology/metric.js';
import { type CloudRecipe, cloudOf, diagramsOf, normalisedMetric } from './cloud.js';
import { type Design, equalClasses, permutedLabels } from './design.js';
import type { AnalysisSettings, TestName } from './results.js';

/** H0 and H1 of one class, in its own mean distances. */
export type ClassDiagrams = { rips: Diagram[]; alpha?: Diagram[] };

export interface ClassComparison {
  /** Each class's mean distance in the full states, over that of all. */
  spreads: number[];
  diagrams: ClassDiagrams[];
  statistics: Partial<Record<TestName, Statistic>>;
}

function spreadOf(points: Matrix): number {
  return meanDistance(metricOfPoints(points));
}

/** Each class moved to the mean of all and, if a spread is given, brought to that. */
function aligned(states: Matrix, labels: readonly number[], spread?: number): Matrix {
  const result = zeros(states.rows, states.columns);
  const centre = columnMeans(states);
  for (const rows of positionsByKey(labels).values()) {
    const offsets = centred(selectRows(states, rows));
    const stretch = spread === undefined ? 1 : spread / (spreadOf(offsets) || 1);
    for (const [place, row] of rows.entries()) {
      rowOf(result, row).set(centre);
      addMultiple(rowOf(result, row), stretch, rowOf(offsets, place));
    }
  }
  return result;
}

function widestGap<Item>(items: readonly Item[], gap: (first: Item, second: Item) => number): number {
  return maximum(items.flatMap((first, place) => items.slice(0, place).map((second) => gap(first, second))));
}

/** A class whose texts coincide counts as this many times tighter than another, so that the ratio stays finite. */
const LARGEST_RATIO = 1e6;

export function spreadRatio(spreads: readonly number[]): number {
  return Math.min(LARGEST_RATIO, maximum(spreads) / Math.min(...spreads) || 1);
}

function shapeStatistics(diagrams: readonly ClassDiagrams[]): Partial<Record<TestName, number>> {
  const loopGap = (complex: Complex): number =>
    widestGap(
      diagrams.flatMap((own) => own[complex]?.slice(1) ?? []),
      bettiCurveDistance,
    );
  const totals = diagrams.map(({ rips }) => measureDiagram(rips[0]).totalPersistence);
  return {
    shapeH0: widestGap(totals, (first, second) => Math.abs(first - second)),
    shapeRips: loopGap('rips'),
    ...(diagrams[0].alpha && { shapeAlpha: loopGap('alpha') }),
  };
}

/**
 * `states` are those of the design's rows. Shuffled labels must mix classes that differ in nothing but what is tested, so
 * the classes are first aligned. That comes before the reduction, which would fit the loosest class best.
 */
export async function compareClasses(
  states: Matrix,
  design: Design,
  recipe: CloudRecipe,
  settings: AnalysisSettings,
): Promise<ClassComparison> {
  const moved = aligned(states, design.labels);
  const scale = spreadOf(states) || 1;
  const rescaled = await cloudOf(aligned(states, design.labels, scale), recipe);
  const distances = squaredDistances(moved).data.map((squared) => Math.sqrt(squared) / scale);
  const spreadAmong = (rows: number[]): number =>
    sum(rows.map((row) => rows.reduce((total, other) => total + distances[row * states.rows + other], 0))) /
    (rows.length * (rows.length - 1) || 1);
  const measure = (labels: readonly number[]): Omit<ClassComparison, 'statistics'> => {
    const members = equalClasses(design, labels);
    const diagrams = members.map((rows) => {
      const metric = normalisedMetric(selectRows(rescaled, rows));
      return { rips: diagramsOf(metric, 'rips'), ...(settings.alphaClasses && { alpha: diagramsOf(metric, 'alpha') }) };
    });
    return { spreads: members.map(spreadAmong), diagrams };
  };
  const statisticsOf = ({ spreads, diagrams }: ReturnType<typeof measure>): Partial<Record<TestName, number>> => ({
    spread: Math.log(spreadRatio(spreads)),
    ...shapeStatistics(diagrams),
  });

  const observed = measure(design.labels);
  const random = seededRandom(settings.seed, 'permutations');
  const draws = range(settings.permutations).map(() => statisticsOf(measure(permutedLabels(design, random))));
  const statistics = Object.entries(statisticsOf(observed)).map(([name, value]) => [
    name,
    { observed: value, drawn: draws.map((draw) => draw[name as TestName]) },
  ]);
  return { ...observed, statistics: Object.fromEntries(statistics) };
}
