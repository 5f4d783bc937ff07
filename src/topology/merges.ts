/** Finds what the H0 bars join: single-linkage merges, with the parts on either side. */
import { range } from '../core/arrays.js';
import type { Metric } from './metric.js';

export interface Merge {
  /** The diameter at which the parts join, and so the death of an H0 bar. */
  death: number;
  /** The rows of the smaller part. */
  rows: number[];
  /** The size of the other part. */
  joins: number;
  /** A row of the other part. */
  other: number;
}

/** Builds a minimum spanning tree by Prim's algorithm, shortest edge first. It keeps edges of zero length. */
function spanningTree({ size, squared, unit }: Metric): { from: number; to: number; length: number }[] {
  const nearest = new Int32Array(size);
  const gaps = squared.slice(0, size);
  const outside = Int32Array.from(range(size).slice(1));
  const edges = [];
  for (let left = outside.length, joined = 0; left > 0; left--) {
    let closest = 0;
    for (let place = 0; place < left; place++) {
      const vertex = outside[place];
      if (squared[joined * size + vertex] < gaps[vertex]) {
        gaps[vertex] = squared[joined * size + vertex];
        nearest[vertex] = joined;
      }
      if (gaps[vertex] < gaps[outside[closest]]) closest = place;
    }
    joined = outside[closest];
    outside.copyWithin(closest, closest + 1, left);
    edges.push({ from: nearest[joined], to: joined, length: Math.sqrt(gaps[joined]) * unit });
  }
  return edges.sort((a, b) => a.length - b.length);
}

/** The merges come in order of death. */
export function mergesOf(metric: Metric): Merge[] {
  const partOf = range(metric.size).map((vertex) => [vertex]);
  return spanningTree(metric).map(({ from, to, length }) => {
    const [smaller, larger] = [partOf[from], partOf[to]].sort((a, b) => a.length - b.length);
    const rows = smaller.map((vertex) => metric.rows[vertex]).sort((a, b) => a - b);
    const merge = { death: length, rows, joins: larger.length, other: metric.rows[larger[0]] };
    for (const vertex of smaller) partOf[vertex] = larger;
    larger.push(...smaller);
    return merge;
  });
}
