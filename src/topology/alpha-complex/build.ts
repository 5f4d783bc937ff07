/** The Alpha complex itself, up to tetrahedra and below one scale, without a Delaunay triangulation. */

import { binomial, maximum, sum } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { counted } from '../../core/words.js';
import { bottleneck } from '../measures/bottleneck.js';
import { type Metric, squaredThreshold } from '../metric.js';
import { Overlaps } from './overlaps.js';
import { type Level, SimplexTree } from './simplex-tree.js';
import { treeHomology } from './tree-homology.js';
import { VoronoiFace, type WeightedCloud } from './voronoi-face.js';

export interface AlphaComplex {
  tree: SimplexTree;
  /** Whether the points were so nearly degenerate that 10⁻¹⁰ of the longest squared edge was added to every one. */
  isLifted: boolean;
  /** Counts the simplices by dimension, of Alpha and of Rips at the same scale. */
  counts: { alpha: number[]; rips: number[] };
}

export const MAX_EXPLICIT_POINTS = 5000;
const TOP_DIMENSION = 3;
const MAX_CANDIDATES = 5e6;
/** Each candidate is tested against each nearby point. This many tests take some minutes. */
const MAX_TESTS = 1e9;
/** Lets in a simplex that rounding puts just past the threshold. */
const ROUNDING = 1e-12;

function cloudOf({ size, squared, unit, rows }: Metric, weights: ArrayLike<number> | undefined): WeightedCloud {
  const inInputOrder = new Float64Array(size * size);
  for (let i = 0; i < size; i++)
    for (let j = 0; j < size; j++) inInputOrder[rows[i] * size + rows[j]] = squared[i * size + j];
  return {
    size,
    squared: inInputOrder,
    weights: Float64Array.from(rows, (_, row) => (weights?.[row] ?? 0) / unit / unit),
  };
}

function requireAffordable(candidates: number, overlaps: Overlaps): void {
  const rivals = sum(overlaps.neighbours.map(({ length }) => length)) / overlaps.neighbours.length;
  if (candidates <= MAX_CANDIDATES && candidates * rivals <= MAX_TESTS) return;
  throw new UserError(
    `At this scale the complex has ${counted(Math.round(candidates), 'candidate')} of one dimension, too many to test. Lower --threshold, or use --sample.`,
  );
}

/** Visits each simplex of the last level with each later vertex that a sibling of it has and an edge leads to. */
function visitCandidates(tree: SimplexTree, overlaps: Overlaps, visit: (parent: number, vertex: number) => void): void {
  const { parents, lastVertices } = tree.levels[tree.levels.length - 1];
  for (let own = 0; own < parents.length; own++) {
    for (let sibling = own + 1; parents[sibling] === parents[own]; sibling++) {
      if (overlaps.edges.bit(lastVertices[own], lastVertices[sibling])) visit(own, lastVertices[sibling]);
    }
  }
}

function nextLevel(tree: SimplexTree, overlaps: Overlaps, powerOf: (simplex: number[]) => number): Level {
  let candidates = 0;
  visitCandidates(tree, overlaps, () => candidates++);
  requireAffordable(candidates, overlaps);
  const dimension = tree.levels.length - 1;
  const level = { parents: [] as number[], lastVertices: [] as number[], values: [] as number[] };
  visitCandidates(tree, overlaps, (parent, vertex) => {
    const simplex = [...tree.verticesAt(dimension, parent), vertex];
    const facets = tree.facetsOf(simplex);
    const power = facets.includes(-1) ? Infinity : powerOf(simplex);
    if (power === Infinity) return;
    level.parents.push(parent);
    level.lastVertices.push(vertex);
    // Rounding must not put a simplex before its facets.
    level.values.push(maximum([power, ...facets.map((facet) => tree.levels[dimension].values[facet])]));
  });
  return level;
}

function treeOfPowers(cloud: WeightedCloud, limit: number): SimplexTree {
  const overlaps = new Overlaps(cloud, limit);
  const face = new VoronoiFace(cloud);
  const powerOf = (simplex: number[]): number =>
    face.leastPower(simplex, overlaps.neighbours[simplex[0]], limit + ROUNDING * Math.abs(limit));
  const vertices = overlaps.points.filter((point) => powerOf([point]) < Infinity);
  const levels: Level[] = [
    { parents: vertices.map(() => 0), lastVertices: vertices, values: vertices.map((point) => powerOf([point])) },
  ];
  while (levels.length <= TOP_DIMENSION) levels.push(nextLevel(new SimplexTree(levels, 'power'), overlaps, powerOf));
  return new SimplexTree(levels, 'power');
}

/** `LIFT` is added to every squared distance, and diagrams may differ by `AGREEMENT`. Both scale with the longest. */
const LIFT = 1e-10;
const AGREEMENT = 1e-5;

/**
 * Near-duplicates and almost flat or cospherical points can make rounding decide a simplex and its facets at odds, which
 * leaves false holes. Giving each point a tiny offset along an axis of its own makes every programme well conditioned, and
 * barely moves the diagram. But it adds simplices that GUDHI lacks, so that complex is kept only if the plain one fails.
 */
function treeWithPerturbation(cloud: WeightedCloud, limit: number): { tree: SimplexTree; isLifted: boolean } {
  const { size, squared, weights } = cloud;
  const plain = treeOfPowers(cloud, limit);
  const longest = Math.max(0, Math.min(maximum(squared), 4 * (limit + maximum(weights))));
  const lifted = {
    ...cloud,
    squared: squared.map((value, cell) => (cell % (size + 1) === 0 ? 0 : value + LIFT * longest)),
  };
  // From here on every ball holds every point, so no hole is left to compare.
  const compared = Math.min(limit, longest + maximum(weights.map((weight) => -weight)));
  const check = treeOfPowers(lifted, compared);
  const [own, expected] = [plain, check].map((tree) =>
    treeHomology(tree).diagrams.map((bars) => bars.map((value) => Math.min(value, limit))),
  );
  if (own.every((bars, dimension) => bottleneck(bars, expected[dimension]).distance <= AGREEMENT * longest))
    return { tree: plain, isLifted: false };
  return { tree: compared < limit ? treeOfPowers(lifted, limit) : check, isLifted: true };
}

/** With weights, the threshold and the values are powers. Without, they are diameters. */
export function buildAlphaComplex(metric: Metric, threshold: number, weights?: ArrayLike<number>): AlphaComplex {
  const { unit } = metric;
  const cloud = cloudOf(metric, weights);
  const limit = weights ? threshold / unit / unit : squaredThreshold(metric, threshold) / 4;
  const overlaps = new Overlaps(cloud, limit);
  // Counting Rips's tetrahedra costs about as much as this many candidates.
  requireAffordable(sum(overlaps.neighbours.map(({ length }) => binomial(length, 2))) / 300, overlaps);
  const { tree: powers, isLifted } = treeWithPerturbation(cloud, limit);
  const reported = (power: number): number =>
    Math.min(threshold, weights ? power * unit * unit : 2 * Math.sqrt(Math.max(0, power)) * unit);
  const tree = new SimplexTree(
    powers.levels.map((level) => ({ ...level, values: Float64Array.from(level.values, reported) })),
    weights ? 'power' : 'diameter',
  );
  return { tree, isLifted, counts: { alpha: tree.counts, rips: overlaps.cliqueCounts() } };
}
