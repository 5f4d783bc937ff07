/** Whether the classes differ in spread, and whether they still differ in shape once spread is taken out. */
import { maximum, positionsByKey, range, sum } from '../core/arrays.js';
import { centred, type Matrix, rowOf, selectRows, squaredDistances, zeros } from '../core/matrix.js';
import { seededRandom } from '../core/random.js';
import type { Statistic } from '../stats/significance.js';
import type { Complex, Diagram } from '../topology/diagram.js';
import { bettiCurveDistance, measureDiagram } from '../topology/measures/summary.js';
import { meanDistance, metricOfPoints } from '../topology/metric.js';
import { diagramsOf, normalisedMetric } from './cloud.js';
import { type Design, equalClasses, permutedLabels } from './design.js';
import type { AnalysisSettings, TestName } from './results.js';

/** H0 and H1 of one class, in its own mean distances. */
export type ClassDiagrams = { rips: Diagram[]; alpha?: Diagram[] };

export interface ClassComparison {
  /** Each class's mean distance. */
  spreads: number[];
  diagrams: ClassDiagrams[];
  statistics: Partial<Record<TestName, Statistic>>;
}

/** The cloud with each class transformed on its own. */
function byClass(points: Matrix, labels: readonly number[], transform: (own: Matrix) => Matrix): Matrix {
  const result = zeros(points.rows, points.columns);
  for (const rows of positionsByKey(labels).values()) {
    const own = transform(selectRows(points, rows));
    for (const [place, row] of rows.entries()) rowOf(result, row).set(rowOf(own, place));
  }
  return result;
}

function atUnitSpread(points: Matrix): Matrix {
  const spread = meanDistance(metricOfPoints(points)) || 1;
  return { ...points, data: points.data.map((value) => value / spread) };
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
 * `points` are those of the design's rows. Shuffled labels must mix classes that differ in nothing but what is tested, so
 * each class is first centred, and for shape also brought to one spread.
 */
export function compareClasses(points: Matrix, design: Design, settings: AnalysisSettings): ClassComparison {
  const moved = byClass(points, design.labels, centred);
  const rescaled = byClass(moved, design.labels, atUnitSpread);
  const distances = squaredDistances(moved).data.map(Math.sqrt);
  const spreadAmong = (rows: number[]): number =>
    sum(rows.map((row) => rows.reduce((total, other) => total + distances[row * points.rows + other], 0))) /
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
