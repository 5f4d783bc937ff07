/** Disjoint sets of the numbers from 0 to `size`, with path halving. */
export class UnionFind {
  private readonly parents: Int32Array;

  constructor(size: number) {
    this.parents = new Int32Array(size).map((_, member) => member);
  }

  rootOf(member: number): number {
    const { parents } = this;
    let root = member;
    while (parents[root] !== root) root = parents[root] = parents[parents[root]];
    return root;
  }

  /** Returns whether the two were apart. The second's root stays the root. */
  join(first: number, second: number): boolean {
    const firstRoot = this.rootOf(first);
    const secondRoot = this.rootOf(second);
    this.parents[firstRoot] = secondRoot;
    return firstRoot !== secondRoot;
  }
}
