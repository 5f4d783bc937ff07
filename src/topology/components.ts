/** H0, by Kruskal's algorithm with union-find. */
import { UnionFind } from '../core/union-find.js';
import type { Filtration } from './filtration.js';

/** The ranks of the edges that join two components, in order: a minimum spanning tree. */
export function spanningTree(filtration: Filtration): number[] {
  const components = new UnionFind(filtration.size);
  const tree: number[] = [];
  for (let rank = 0; tree.length < filtration.size - 1; rank++) {
    if (components.join(filtration.head(rank), filtration.tail(rank))) tree.push(rank);
  }
  return tree;
}
