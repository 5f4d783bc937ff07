/** H0, by Kruskal's algorithm with union-find. */
import type { Filtration } from './filtration.js';

/** The ranks of the edges that join two components, in order: a minimum spanning tree. */
export function spanningTree(filtration: Filtration): number[] {
  const parents = Int32Array.from({ length: filtration.size }, (_, vertex) => vertex);
  const rootOf = (vertex: number): number => {
    let root = vertex;
    while (parents[root] !== root) root = parents[root] = parents[parents[root]];
    return root;
  };
  const tree: number[] = [];
  for (let rank = 0; tree.length < filtration.size - 1; rank++) {
    const headRoot = rootOf(filtration.head(rank));
    const tailRoot = rootOf(filtration.tail(rank));
    if (headRoot === tailRoot) continue;
    parents[headRoot] = tailRoot;
    tree.push(rank);
  }
  return tree;
}
