/** The graph of the balls that overlap at one scale. Its cliques are the Rips complex, and the candidates for Alpha. */
import { bitCount, range } from '../../core/arrays.js';
import { bitsBelow, EdgeSet, lowestVertex } from '../edge-set.js';
import type { WeightedCloud } from './voronoi-face.js';

export class Overlaps {
  /** Lists the points whose balls are not empty. */
  readonly points: number[];
  readonly edges: EdgeSet;
  readonly neighbours: Int32Array[];

  /** `limit` is a power. */
  constructor({ size, squared, weights }: WeightedCloud, limit: number) {
    const radii = weights.map((weight) => Math.sqrt(limit + weight));
    this.points = range(size).filter((point) => radii[point] >= 0);
    this.edges = new EdgeSet(size);
    const near = range(size).map((): number[] => []);
    for (let i = 0; i < size; i++)
      for (let j = 0, row = i * size, radius = radii[i]; j < i; j++) {
        const reach = radius + radii[j];
        // The root decides ties, and most pairs need none.
        if (!(squared[row + j] <= 2 * reach * reach && Math.sqrt(squared[row + j]) <= reach)) continue;
        this.edges.toggle(i, j);
        near[i].push(j);
        near[j].push(i);
      }
    this.neighbours = near.map((own) => Int32Array.from(own));
  }

  /** Counts the vertices, edges, triangles and tetrahedra that the cliques make. */
  cliqueCounts(): number[] {
    const { bits, words } = this.edges;
    const counts = [this.points.length, 0, 0, 0];
    const common = new Int32Array(words);
    for (const i of this.points) {
      for (const j of this.neighbours[i].filter((other) => other < i)) {
        counts[1]++;
        for (let word = 0; word <= j >> 5; word++) {
          common[word] = bits[i * words + word] & bits[j * words + word] & bitsBelow(j, word);
          for (let rest = common[word]; rest !== 0; rest &= rest - 1) {
            const k = lowestVertex(word, rest);
            counts[2]++;
            for (let at = 0; at <= word; at++)
              counts[3] += bitCount(common[at] & bits[k * words + at] & bitsBelow(k, at));
          }
        }
      }
    }
    return counts;
  }
}
