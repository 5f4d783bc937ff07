/**
 * Finds the Rips simplices on one edge that have no apparent pair. A simplex is its latest edge and a clique in that edge's
 * lune, listed from the highest vertex down. Its apex is the lowest vertex that extends the clique, if that is below them all.
 */
import { bitsBelow, lowestVertex } from '../edge-set.js';
import { NO_COFACET, type PairList } from '../pairs.js';

export class CliqueSearch {
  /** Row d has the vertices of the lune that are joined to the clique's first d vertices. */
  private common = new Int32Array(0);
  private bits: Int32Array = new Int32Array(0);
  private words = 0;
  private value = 0.5;

  /** A key takes each vertex's entry of `digits`. */
  constructor(
    private readonly columns: PairList,
    private readonly cliqueSize: number,
    private readonly radix: number,
    private readonly digits: Int32Array,
  ) {}

  /** `bits` has a row of `words` for each vertex, with its earlier edges. The caller writes the lune into the returned row. */
  startWith(bits: Int32Array, words: number): Int32Array {
    if (this.common.length < this.cliqueSize * words) this.common = new Int32Array(this.cliqueSize * words);
    this.bits = bits;
    this.words = words;
    return this.common;
  }

  scan(edge: number, value: number, highest: number): void {
    this.value = value;
    this.extend(0, edge, highest);
  }

  /** Goes through the cliques that continue the one with `key`, of `depth` vertices, by vertices up to `highest`. */
  private extend(depth: number, key: number, highest: number): void {
    const { common, bits, words, radix, digits } = this;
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
          this.extend(depth + 1, key * radix + digits[vertex], vertex - 1);
        } else if (!this.hasLowerNeighbour(row, vertex)) {
          this.columns.add(this.value, this.value, key * radix + digits[vertex], NO_COFACET);
        }
      }
    }
  }

  private hasLowerNeighbour(row: number, vertex: number): boolean {
    const { bits, words } = this;
    for (let word = 0; word <= vertex >> 5; word++) {
      if ((this.common[row + word] & bits[vertex * words + word] & bitsBelow(vertex, word)) !== 0) return true;
    }
    return false;
  }
}
