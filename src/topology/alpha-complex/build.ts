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
  const order = Int32Array.from(rows);
  for (let i = 0; i < size; i++)
    for (let j = 0, from = i * size, to = order[i] * size; j < size; j++)
      inInputOrder[to + order[j]] = squared[from + j];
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

/** Visits each simplex of a level with each later sibling that an edge joins it to. Together they make a candidate. */
function visitCandidates(level: Level, overlaps: Overlaps, visit: (own: number, sibling: number) => void): void {
  const { parents, lastVertices } = level;
  for (let own = 0; own < parents.length; own++) {
    for (let sibling = own + 1; sibling < parents.length && parents[sibling] === parents[own]; sibling++) {
      if (overlaps.edges.bit(lastVertices[own], lastVertices[sibling])) visit(own, sibling);
    }
  }
}

function nextLevel(tree: SimplexTree, overlaps: Overlaps, powerOf: (simplex: number[]) => number): Level {
  const dimension = tree.levels.length - 1;
  const { lastVertices, values } = tree.levels[dimension];
  let candidates = 0;
  visitCandidates(tree.levels[dimension], overlaps, () => candidates++);
  requireAffordable(candidates, overlaps);
  const level = { parents: [] as number[], lastVertices: [] as number[], values: [] as number[] };
  let [known, simplex, ridges] = [-1, [0], [0]];
  visitCandidates(tree.levels[dimension], overlaps, (parent, sibling) => {
    if (parent !== known) {
      known = parent;
      simplex = tree.verticesAt(dimension, parent);
      ridges = tree.facetsOf(simplex);
    }
    const vertex = lastVertices[sibling];
    // Rounding must not put a simplex before its facets.
    let value = Math.max(values[parent], values[sibling]);
    for (let dropped = 0; dropped < dimension; dropped++) {
      const facet = tree.childOf(dimension, ridges[dropped], vertex);
      if (facet < 0) return;
      value = Math.max(value, values[facet]);
    }
    simplex[dimension + 1] = vertex;
    const power = powerOf(simplex);
    if (power === Infinity) return;
    level.parents.push(parent);
    level.lastVertices.push(vertex);
    level.values.push(Math.max(power, value));
  });
  return level;
}

/** The `overlaps` may be of a larger scale than `limit`. */
function treeOfPowers(cloud: WeightedCloud, overlaps: Overlaps, limit: number, lift = 0): SimplexTree {
  const face = new VoronoiFace(cloud, lift, maximum(overlaps.neighbours.map(({ length }) => length)));
  const powerOf = (simplex: number[]): number =>
    face.leastPower(simplex, overlaps.neighbours[simplex[0]], limit + ROUNDING * Math.abs(limit));
  const vertices = overlaps.points.filter((point) => powerOf([point]) < Infinity);
  const levels: Level[] = [
    { parents: vertices.map(() => 0), lastVertices: vertices, values: vertices.map((point) => powerOf([point])) },
  ];
  while (levels.length <= TOP_DIMENSION) levels.push(nextLevel(new SimplexTree(levels, 'power'), overlaps, powerOf));
  return new SimplexTree(levels, 'power');
}

/** Trees with the same simplices have diagrams as close as their values, so most need no reduction to be compared. */
function agree(first: SimplexTree, second: SimplexTree, limit: number, within: number): boolean {
  const isAlike = ({ parents, lastVertices, values }: Level, dimension: number): boolean => {
    const other = second.levels[dimension];
    let at = 0;
    while (
      at < values.length &&
      parents[at] === other.parents[at] &&
      lastVertices[at] === other.lastVertices[at] &&
      Math.abs(values[at] - other.values[at]) <= within
    )
      at++;
    return at === values.length && at === other.values.length;
  };
  if (first.levels.every(isAlike)) return true;
  const [own, expected] = [first, second].map((tree) =>
    treeHomology(tree).diagrams.map((bars) => bars.map((value) => Math.min(value, limit))),
  );
  return own.every((bars, dimension) => bottleneck(bars, expected[dimension]).distance <= within);
}

/** `LIFT` is added to every squared distance, and diagrams may differ by `AGREEMENT`. Both scale with the longest. */
const LIFT = 1e-10;
const AGREEMENT = 1e-5;

/**
 * Near-duplicates and almost flat or cospherical points can make rounding decide a simplex and its facets at odds, which
 * leaves false holes. Giving each point a tiny offset along an axis of its own makes every programme well conditioned, and
 * barely moves the diagram. But it adds simplices that GUDHI lacks, so that complex is kept only if the plain one fails.
 */
function treeWithPerturbation(cloud: WeightedCloud, overlaps: Overlaps, limit: number): Omit<AlphaComplex, 'counts'> {
  const { squared, weights } = cloud;
  const plain = treeOfPowers(cloud, overlaps, limit);
  const reach = Math.max(0, 4 * (limit + maximum(weights)));
  const longest = squared.some((value) => value >= reach) ? reach : maximum(squared);
  // From here on every ball holds every point, so no hole is left to compare.
  const compared = Math.min(limit, longest + maximum(weights.map((weight) => -weight)));
  const check = treeOfPowers(cloud, overlaps, compared, LIFT * longest);
  if (agree(plain, check, limit, AGREEMENT * longest)) return { tree: plain, isLifted: false };
  return { tree: compared < limit ? treeOfPowers(cloud, overlaps, limit, LIFT * longest) : check, isLifted: true };
}

/** With weights, the threshold and the values are powers. Without, they are diameters. */
export function buildAlphaComplex(metric: Metric, threshold: number, weights?: ArrayLike<number>): AlphaComplex {
  const { unit } = metric;
  const cloud = cloudOf(metric, weights);
  const limit = weights ? threshold / unit / unit : squaredThreshold(metric, threshold) / 4;
  const overlaps = new Overlaps(cloud, limit);
  // Counting Rips's tetrahedra costs about as much as this many candidates.
  requireAffordable(sum(overlaps.neighbours.map(({ length }) => binomial(length, 2))) / 300, overlaps);
  const { tree: powers, isLifted } = treeWithPerturbation(cloud, overlaps, limit);
  const reported = (power: number): number =>
    Math.min(threshold, weights ? power * unit * unit : 2 * Math.sqrt(Math.max(0, power)) * unit);
  const tree = new SimplexTree(
    powers.levels.map((level) => ({ ...level, values: new Float64Array(level.values).map(reported) })),
    weights ? 'power' : 'diameter',
  );
  return { tree, isLifted, counts: { alpha: tree.counts, rips: overlaps.cliqueCounts() } };
}
