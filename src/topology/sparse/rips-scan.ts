/** Finds the Rips simplices of a sparse graph that have no apparent pair, among the neighbours of one head at a time. */
import type { Kernel } from '../../core/parallel.js';
import { NO_COFACET, PairList, type Scanned } from '../pairs.js';
import { CliqueSearch } from '../scan/cliques.js';
import type { GraphFields } from './graph.js';

export const SPARSE_HEADS_PER_CHUNK = 32;
const NEVER_JOINED = 2 ** 31 - 1;

class StarScanner {
  readonly columns = new PairList();
  /** Gives each vertex its place among the head's neighbours, or -1. */
  private readonly places: Int32Array;
  /** The places of the lune's vertices. */
  private readonly lune: Int32Array;
  /** The rank of the edge between every two of the head's neighbours, in rows of its degree. */
  private star = new Int32Array(0);
  private bits = new Int32Array(0);
  private readonly search: CliqueSearch;

  constructor(
    private readonly graph: GraphFields,
    private readonly dimension: number,
  ) {
    this.places = new Int32Array(graph.size).fill(-1);
    this.lune = new Int32Array(graph.radix);
    this.search = new CliqueSearch(this.columns, dimension - 1, graph.radix, this.lune);
  }

  scanHead(head: number): void {
    const { starts, neighbours } = this.graph;
    const { places } = this;
    const first = starts[head];
    const degree = starts[head + 1] - first;
    for (let place = 0; place < degree; place++) places[neighbours[first + place]] = place;
    if (this.dimension > 1) this.fillStar(first, degree);
    for (let place = 0; place < degree; place++) {
      if (neighbours[first + place] > head) continue;
      if (this.dimension > 1) this.scanCliques(first, degree, place);
      else this.scanEdge(first, place);
    }
    for (let place = 0; place < degree; place++) places[neighbours[first + place]] = -1;
  }

  private scanEdge(first: number, place: number): void {
    const { starts, neighbours, ranks, values } = this.graph;
    const edge = ranks[first + place];
    // The tail's list has this edge too, so the loop ends there at the latest.
    for (let entry = starts[neighbours[first + place]]; ranks[entry] < edge; entry++)
      if (this.places[neighbours[entry]] >>> 0 < place) return;
    this.columns.add(values[edge], values[edge], edge, NO_COFACET);
  }

  private fillStar(first: number, degree: number): void {
    const { starts, neighbours, ranks } = this.graph;
    // Each row has a spare entry before it, which takes the vertices that are no neighbours without a branch.
    const cells = degree * (degree + 1);
    if (this.star.length < cells) this.star = new Int32Array(2 * cells);
    const { star, places } = this;
    star.fill(NEVER_JOINED, 0, cells);
    for (let place = 0; place < degree; place++) {
      const vertex = neighbours[first + place];
      const row = place * (degree + 1) + 1;
      for (let entry = starts[vertex], end = starts[vertex + 1]; entry < end; entry++)
        star[row + places[neighbours[entry]]] = ranks[entry];
    }
  }

  /** Only the places before the tail's have an earlier edge to the head. */
  private scanCliques(first: number, degree: number, tail: number): void {
    const { star, lune } = this;
    const edge = this.graph.ranks[first + tail];
    let count = 0;
    for (let place = 0, row = tail * (degree + 1) + 1; place < tail; place++) {
      lune[count] = place;
      count += (star[row + place] - edge) >>> 31;
    }
    if (count < this.dimension) return;
    const words = (count + 31) >> 5;
    if (this.bits.length < count * words) this.bits = new Int32Array(2 * count * words);
    const { bits } = this;
    bits.fill(0, 0, count * words);
    // A clique's search reads a vertex's lower neighbours, and the higher ones of its lowest.
    for (let own = 1; own < count; own++) {
      const row = lune[own] * (degree + 1) + 1;
      // The lowest vertex settles a triangle that it is joined to, so no more of that row is read.
      const end = this.dimension === 2 && star[row + lune[0]] < edge ? 1 : own;
      for (let other = 0; other < end; other++) {
        const isJoined = (star[row + lune[other]] - edge) >>> 31;
        bits[own * words + (other >> 5)] |= isJoined << other;
        bits[other * words + (own >> 5)] |= isJoined << own;
      }
    }
    const all = this.search.startWith(bits, words);
    all.fill(-1, 0, words);
    this.search.scan(edge, this.graph.values[edge], count - 1);
  }
}

export const scanSparseRips: Kernel<{ graph: GraphFields; dimension: number }, Scanned> = {
  name: 'scanSparseRips',
  prepare({ graph, dimension }) {
    const scanner = new StarScanner(graph, dimension);
    return (chunk) => {
      const end = Math.min(graph.size, (chunk + 1) * SPARSE_HEADS_PER_CHUNK);
      for (let head = chunk * SPARSE_HEADS_PER_CHUNK; head < end; head++) scanner.scanHead(head);
      return { bars: new Float64Array(0), columns: scanner.columns.take() };
    };
  },
};
