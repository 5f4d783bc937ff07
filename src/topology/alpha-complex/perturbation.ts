/**
 * Near-duplicates and almost flat or cospherical points can make rounding decide a simplex and its facets at odds, which
 * leaves false holes. Giving each point a tiny offset along an axis of its own makes every programme well conditioned, and
 * barely moves the diagram. But it adds simplices that GUDHI lacks, so that complex is kept only if the plain one fails.
 */
import { maximum } from '../../core/arrays.js';
import { bottleneck } from '../measures/bottleneck.js';
import type { SimplexTree } from './simplex-tree.js';
import { treeHomology } from './tree-homology.js';
import type { WeightedCloud } from './voronoi-face.js';

/** `LIFT` is added to every squared distance, and diagrams may differ by `AGREEMENT`. Both scale with the longest. */
const LIFT = 1e-10;
const AGREEMENT = 1e-5;

/** `build` gives a cloud's complex, in powers, up to a limit. */
export function treeWithPerturbation(
  cloud: WeightedCloud,
  limit: number,
  build: (cloud: WeightedCloud, limit: number) => SimplexTree,
): { tree: SimplexTree; isLifted: boolean } {
  const { size, squared, weights } = cloud;
  const plain = build(cloud, limit);
  const longest = Math.max(0, Math.min(maximum(squared), 4 * (limit + maximum(weights))));
  const lifted = {
    ...cloud,
    squared: squared.map((value, cell) => (cell % (size + 1) === 0 ? 0 : value + LIFT * longest)),
  };
  // From here on every ball holds every point, so no hole is left to compare.
  const compared = Math.min(limit, longest + maximum(weights.map((weight) => -weight)));
  const check = build(lifted, compared);
  const [own, expected] = [plain, check].map((tree) =>
    treeHomology(tree).diagrams.map((bars) => bars.map((value) => Math.min(value, limit))),
  );
  if (own.every((bars, dimension) => bottleneck(bars, expected[dimension]).distance <= AGREEMENT * longest))
    return { tree: plain, isLifted: false };
  return { tree: compared < limit ? build(lifted, limit) : check, isLifted: true };
}
