/** Constituent trees, and what is counted of them. */
import { deviation, maximum, sum } from '../core/arrays.js';
import { meanOrZero } from './counts.js';

/** A leaf is a word, and has no children. */
export interface Tree {
  label: string;
  children: Tree[];
}

/** Reads one tree such as `(S (NP the dog) (VP runs))`. Returns nothing for any other line. */
export function parseTree(line: string): Tree | undefined {
  const open: Tree[] = [{ label: '', children: [] }];
  for (const [part] of line.matchAll(/\([^\s()]*|\)|[^\s()]+/g)) {
    if (part === ')') {
      if (open.length === 1 || open.pop()?.children.length === 0) return undefined;
      continue;
    }
    const node = { label: part.replace('(', ''), children: [] };
    open[open.length - 1].children.push(node);
    if (part.startsWith('(')) open.push(node);
  }
  const [root, extra] = open[0].children;
  return open.length === 1 && !extra && root?.children.length > 0 ? root : undefined;
}

function nodesOf(tree: Tree): Tree[] {
  return [tree, ...tree.children.flatMap(nodesOf)];
}

/** Counts the edges from the root to the deepest word. */
function depthOf({ children }: Tree): number {
  return maximum([0, ...children.map((child) => 1 + depthOf(child))]);
}

/** `parses` has an entry for each sentence. Those without a tree are counted, and play no other part. */
export function treeFeatures(parses: readonly (Tree | undefined)[]): Record<string, number> {
  const trees = parses.filter((tree) => tree !== undefined);
  const nodes = trees.flatMap(nodesOf);
  const phrases = nodes.filter(({ children }) => children.length > 0);
  const leaves = nodes.length - phrases.length;
  const depths = trees.map(depthOf);
  const ruleOf = ({ label, children }: Tree): string =>
    [label, ...children.map((child) => (child.children.length > 0 ? child.label : 'word'))].join();
  return {
    max_depth: maximum([0, ...depths]),
    avg_branching_factor: meanOrZero(phrases.map(({ children }) => children.length)),
    total_nodes: nodes.length,
    total_leaves: leaves,
    unique_rules: new Set(phrases.map(ruleOf)).size,
    tree_complexity: leaves > 0 ? nodes.length / leaves : 0,
    depth_variability: trees.length > 0 ? deviation(depths) : 0,
    unparsed_sentences: sum(parses.map((tree) => Number(tree === undefined))),
  };
}
