/**
 * Finds the Rips simplices that have no apparent pair. A simplex is its latest edge and a clique in that edge's lune,
 * listed from the highest vertex down. Its apex is the lowest vertex that extends the clique, if that is below them all.
 */
import type { Kernel } from '../../core/parallel.js';
import { bitsBelow, EarlierEdges, lowestVertex } from '../edge-set.js';
import { Filtration, type FiltrationFields } from '../filtration.js';
import { NO_COFACET, PairList, type Scanned } from '../pairs.js';
import { IN_FOREST } from './apexes.js';

export const RIPS_EDGES_PER_CHUNK = 1024;

/** This scan is so quick that threads would gain nothing. */
export function scanRipsEdges(filtration: Filtration, apexes: Int16Array): Scanned {
  const earlier = new EarlierEdges(filtration);
  const { bits, words } = earlier;
  const columns = new PairList();
  for (let edge = 0; edge < filtration.edges.count; edge++) {
    const i = filtration.head(edge);
    const j = filtration.tail(edge);
    if (apexes[edge] !== IN_FOREST) {
      let word = 0;
      while (word < words && (bits[i * words + word] & bits[j * words + word]) === 0) word++;
      if (word < words) apexes[edge] = lowestVertex(word, bits[i * words + word] & bits[j * words + word]);
      else columns.add(filtration.edgeValue(edge), filtration.edgeValue(edge), edge, NO_COFACET);
    }
    earlier.toggle(i, j);
  }
  return { bars: new Float64Array(0), columns: columns.take() };
}

class CliqueScanner {
  readonly columns = new PairList();
  private readonly earlier: EarlierEdges;
  /** Row d has the vertices of the lune that are joined to the clique's first d vertices. */
  private readonly common: Int32Array;
  private edge = 0;

  constructor(
    private readonly filtration: Filtration,
    private readonly cliqueSize: number,
    private readonly searches: boolean,
  ) {
    this.earlier = new EarlierEdges(filtration);
    this.common = new Int32Array(cliqueSize * this.earlier.words);
  }

  scanEdge(edge: number): void {
    const { filtration, earlier, common } = this;
    const { bits, words } = earlier;
    const i = filtration.head(edge);
    const j = filtration.tail(edge);
    earlier.moveTo(edge);
    for (let word = 0; word < words; word++) common[word] = bits[i * words + word] & bits[j * words + word];
    this.edge = edge;
    this.extend(0, edge, filtration.size - 1);
  }

  /** Goes through the cliques that continue the one with `key`, of `depth` vertices, by vertices up to `highest`. */
  private extend(depth: number, key: number, highest: number): void {
    const { common, filtration } = this;
    const { bits, words } = this.earlier;
    const row = depth * words;
    const lastWord = highest >> 5;
    let first = 0;
    while (first <= lastWord && common[row + first] === 0) first++;
    if (first > lastWord) return;
    const lowest = lowestVertex(first, common[row + first]);
    const isLast = depth === this.cliqueSize - 1;
    for (let word = first; word <= lastWord; word++) {
      let candidates = common[row + word] & bitsBelow(highest + 1, word);
      // As the last vertex, the lowest is the apex of the simplex so far, and it settles all its neighbours at once.
      if (isLast) candidates &= ~bits[lowest * words + word];
      for (; candidates !== 0; candidates &= candidates - 1) {
        const vertex = lowestVertex(word, candidates);
        if (vertex === lowest) continue;
        if (!isLast) {
          for (let at = 0; at <= word; at++) common[row + words + at] = common[row + at] & bits[vertex * words + at];
          this.extend(depth + 1, key * filtration.size + vertex, vertex - 1);
        } else if (!this.searches || !this.hasLowerNeighbour(row, vertex)) {
          const value = filtration.edgeValue(this.edge);
          this.columns.add(value, value, key * filtration.size + vertex, NO_COFACET);
        }
      }
    }
  }

  private hasLowerNeighbour(row: number, vertex: number): boolean {
    const { bits, words } = this.earlier;
    for (let word = 0; word <= vertex >> 5; word++) {
      if ((this.common[row + word] & bits[vertex * words + word] & bitsBelow(vertex, word)) !== 0) return true;
    }
    return false;
  }
}

interface Input {
  filtration: FiltrationFields;
  dimension: number;
  /** With this, the scan starts at that chunk, and leaves to a device all simplices whose cofacets need a search. */
  unsearchedFrom?: number;
}

/** Scans dimensions from 2 up. Apparent pairs have no length in Rips, so there are no bars. */
export const scanRipsSimplices: Kernel<Input, Scanned> = {
  name: 'scanRipsSimplices',
  prepare({ filtration, dimension, unsearchedFrom }) {
    const scanner = new CliqueScanner(new Filtration(filtration), dimension - 1, unsearchedFrom === undefined);
    return (chunk) => {
      const first = ((unsearchedFrom ?? 0) + chunk) * RIPS_EDGES_PER_CHUNK;
      const end = Math.min(filtration.edges.count, first + RIPS_EDGES_PER_CHUNK);
      for (let edge = first; edge < end; edge++) scanner.scanEdge(edge);
      return { bars: new Float64Array(0), columns: scanner.columns.take() };
    };
  },
};
