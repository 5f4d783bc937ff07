/**
 * Finds the edges whose lune is empty: no vertex has earlier edges to both their ends. These are the relative
 * neighbourhood graph. Only they can join two components or start a loop, since every other edge has an apparent triangle.
 */
import { range } from '../../core/arrays.js';
import type { Kernel } from '../../core/parallel.js';

export const LUNE_HEADS_PER_CHUNK = 64;

interface Distances {
  size: number;
  squared: Float64Array;
}

/** Tells whether the edge between two vertices comes before the edge with this value and key. */
export function isEarlier({ size, squared }: Distances, from: number, to: number, value: number, key: number): boolean {
  const own = squared[from * size + to];
  return own < value || (own === value && (from > to ? from * size + to : to * size + from) < key);
}

class LuneScanner {
  private readonly open: Int32Array;
  private readonly kept: Int32Array;
  private readonly all: Int32Array;

  constructor(
    private readonly distances: Distances,
    private readonly ceiling: number,
  ) {
    this.open = new Int32Array(distances.size);
    this.kept = new Int32Array(distances.size);
    this.all = Int32Array.from(range(distances.size));
  }

  scan(head: number, edges: number[]): void {
    const { distances, open, kept } = this;
    const { size, squared } = distances;
    const row = head * size;
    const count = this.keepUnshadowed(head);
    if (count === 0) return;
    // The last one kept is the furthest, and a lune lies nearer than its edge.
    const reach = squared[row + kept[count - 1]];
    let near = 0;
    for (let other = 0; other < size; other++) if (squared[row + other] <= reach) open[near++] = other;
    for (let place = 0; place < count; place++) {
      const tail = kept[place];
      const value = squared[row + tail];
      let at = 0;
      for (; at < near; at++) {
        const other = open[at];
        if (squared[row + other] > value || squared[tail * size + other] > value) continue;
        if (
          isEarlier(distances, head, other, value, row + tail) &&
          isEarlier(distances, tail, other, value, row + tail)
        )
          break;
      }
      if (at === near) edges.push(row + tail);
    }
  }

  /** Keeps the nearest of the lower vertices, drops all whose lune holds it, and so on. Each round drops most of them. */
  private keepUnshadowed(head: number): number {
    const { open, kept, ceiling } = this;
    const { size, squared } = this.distances;
    const row = head * size;
    let nearest = 0;
    let least = Infinity;
    for (let tail = 0; tail < head; tail++) {
      if (squared[row + tail] >= least) continue;
      nearest = tail;
      least = squared[row + tail];
    }
    let found = 0;
    let count = head;
    // The first round reads all the lower vertices, and the later ones what is still open.
    for (let tails = this.all; least <= ceiling; tails = open) {
      kept[found++] = nearest;
      const fromNearest = nearest * size;
      let left = 0;
      least = Infinity;
      for (let at = 0; at < count; at++) {
        const tail = tails[at];
        const value = squared[row + tail];
        if (squared[fromNearest + tail] <= value) continue;
        open[left++] = tail;
        if (value >= least) continue;
        nearest = tail;
        least = value;
      }
      count = left;
    }
    return found;
  }
}

export const scanLunes: Kernel<{ distances: Distances; ceiling: number }, number[]> = {
  name: 'scanLunes',
  prepare({ distances, ceiling }) {
    const scanner = new LuneScanner(distances, ceiling);
    return (chunk) => {
      const edges: number[] = [];
      const end = Math.min(distances.size, (chunk + 1) * LUNE_HEADS_PER_CHUNK);
      for (let head = chunk * LUNE_HEADS_PER_CHUNK; head < end; head++) scanner.scan(head, edges);
      return edges;
    };
  },
};
