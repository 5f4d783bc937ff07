/** H0, by Kruskal's algorithm with union-find. */
import { UnionFind } from '../core/union-find.js';
import { NO_COFACET, PairList, type Pairs } from './pairs.js';
import type { Skeleton } from './skeleton.js';

export interface Components {
  /** The edges that join two components, in order: a minimum spanning forest. */
  forest: number[];
  /** The bars are in order of death. A component's simplex is its vertex that comes first in the input. */
  bars: Pairs;
}

/** `rows` has each vertex's place in the input. */
export function findComponents(filtration: Skeleton, rows: readonly number[]): Components {
  const components = new UnionFind(filtration.size);
  const forest: number[] = [];
  const bars = new PairList();
  for (const edge of filtration.joiningEdges()) {
    if (forest.length === filtration.size - 1) break;
    const first = components.rootOf(filtration.head(edge));
    const second = components.rootOf(filtration.tail(edge));
    if (first === second) continue;
    const [dying, surviving] = rows[first] > rows[second] ? [first, second] : [second, first];
    components.join(dying, surviving);
    forest.push(edge);
    bars.addBar(0, filtration.edgeValue(edge), dying, edge);
  }
  // The first row's component comes last, since it would outlive any threshold.
  const roots = [...rows.keys()].filter((vertex) => components.rootOf(vertex) === vertex);
  for (const root of roots.sort((a, b) => rows[b] - rows[a])) bars.add(0, Infinity, root, NO_COFACET);
  return { forest, bars: bars.take() };
}
