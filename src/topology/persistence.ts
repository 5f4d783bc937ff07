/** Exact Rips and Alpha persistence diagrams, in any ambient dimension. */
import { UserError } from '../core/errors.js';
import { type Matrix, matrixFromRows } from '../core/matrix.js';
import { counted } from '../core/words.js';
import { scanEdges } from './apparent-pairs.js';
import { spanningTree } from './components.js';
import { COMPLEXES, type Complex, type Diagram, SHORTEST_BAR } from './diagram.js';
import { EdgeCoboundary } from './edge-coboundary.js';
import { isEuclidean } from './euclidean.js';
import { Filtration } from './filtration.js';
import { type Metric, meanDistance, metricOfDistances, metricOfPoints } from './metric.js';
import { Reducer } from './reducer.js';

export const MAX_DIMENSION = 1;

/** Memory grows with the square of the points, and Alpha's time with their cube. */
export const MAX_POINTS: Record<Complex, number> = { rips: 10_000, alpha: 5000 };

export interface PersistenceOptions {
  /** Default: `rips`. */
  complex?: Complex;
  /** The highest dimension of homology, 0 or 1. Default: 1. */
  maxDim?: number;
  /** Whether the rows are points, or a square matrix of distances. Default: `points`. */
  input?: 'points' | 'distances';
}

export interface Persistence {
  /** Indexed by dimension. */
  diagrams: Diagram[];
  /** The mean distance between two points. */
  scale: number;
}

export function requirePointCount(count: number, complex: Complex, remedy: string): void {
  if (count === 0) throw new UserError('There are no points. Give at least one.');
  if (count <= MAX_POINTS[complex]) return;
  const limit = counted(MAX_POINTS[complex], 'point');
  throw new UserError(`${counted(count, 'point')} are too many for ${complex}, whose limit is ${limit}. ${remedy}`);
}

function componentBars(filtration: Filtration, tree: number[], unit: number): Diagram {
  const deaths = tree.map((edge) => Math.sqrt(filtration.edgeValue(edge)) * unit).filter((death) => death > 0);
  return Float64Array.from([...deaths, Infinity].flatMap((death) => [0, death]));
}

function loopBars(filtration: Filtration, tree: number[], unit: number, longColumn?: number): Diagram {
  const { apexes, deaths, remaining } = scanEdges(filtration, tree);
  const reducer = new Reducer(new EdgeCoboundary(filtration, apexes), longColumn);
  for (const column of remaining.reverse()) deaths[column.simplex] = reducer.deathOf(column);

  const squaredRatio = (1 + SHORTEST_BAR) ** 2;
  const isBar = (edge: number): boolean => deaths[edge] > 0 && deaths[edge] > filtration.edgeValue(edge) * squaredRatio;
  const bars = new Float64Array(2 * deaths.reduce((count, _, edge) => (isBar(edge) ? count + 1 : count), 0));
  for (let edge = 0, filled = 0; filled < bars.length; edge++) {
    if (!isBar(edge)) continue;
    bars[filled++] = Math.sqrt(filtration.edgeValue(edge)) * unit;
    bars[filled++] = Math.sqrt(deaths[edge]) * unit;
  }
  return bars;
}

/** `longColumn` changes the method and never the result: tests lower it to reach the path for long columns. */
export function diagramsOf(metric: Metric, complex: Complex, maxDim: number, longColumn?: number): Diagram[] {
  const filtration = new Filtration(metric, complex);
  const tree = spanningTree(filtration);
  const components = componentBars(filtration, tree, metric.unit);
  return maxDim === 0 ? [components] : [components, loopBars(filtration, tree, metric.unit, longColumn)];
}

/** The persistence diagrams of a cloud, in diameters. */
export function persistence(
  rows: Matrix | readonly ArrayLike<number>[],
  options: PersistenceOptions = {},
): Persistence {
  const { complex = 'rips', maxDim = MAX_DIMENSION, input = 'points' } = options;
  if (!COMPLEXES.includes(complex)) throw new UserError(`Unknown complex "${complex}". Choose rips or alpha.`);
  if (input !== 'points' && input !== 'distances')
    throw new UserError(`Unknown input "${input}". Choose points or distances.`);
  if (maxDim !== 0 && maxDim !== 1)
    throw new UserError(`Homology in dimension ${maxDim} is not supported. Choose 0 or 1.`);
  const matrix = 'data' in rows ? rows : matrixFromRows(rows);
  requirePointCount(matrix.rows, complex, 'Take a sample of them.');
  const metric = input === 'points' ? metricOfPoints(matrix) : metricOfDistances(matrix);
  if (complex === 'alpha' && input === 'distances' && !isEuclidean(metric)) {
    throw new UserError('These distances are not Euclidean, and Alpha is defined only for those that are. Use Rips.');
  }
  return { diagrams: diagramsOf(metric, complex, maxDim), scale: meanDistance(metric) };
}
