/**
 * Rips up to H1, straight from the distances. Its columns touch only a few of the edges, so sorting them all would be most of the work.
 * An edge's key is its place in the distance matrix, and a triangle's is `key of its latest edge × size + opposite vertex`.
 */
import type { RunChunks } from '../../core/parallel.js';
import { DenseEdges } from '../coboundary/dense-edges.js';
import { EarlierEdges } from '../edge-set.js';
import type { Metric } from '../metric.js';
import { NO_COFACET, PairList } from '../pairs.js';
import type { Coboundary, CofacetVisitor, DenseCochain } from '../reducer.js';
import type { EdgeVisitor, ScannedDimension, Skeleton } from '../skeleton.js';
import { sortByValue } from '../sort.js';
import { isEarlier, LUNE_HEADS_PER_CHUNK, scanLunes } from './lunes.js';
import { NearLists } from './near-lists.js';
import { Ranking } from './ranking.js';

export class UnsortedRips implements Skeleton, Coboundary {
  readonly size: number;
  readonly squared: Float64Array;
  readonly floor: number;
  readonly ceiling: number;
  /** These are the edges with an empty lune, in order. */
  private readonly critical: Uint32Array;
  private readonly near: NearLists;
  private ordered?: { ranking: Ranking; earlier: EarlierEdges };

  constructor(metric: Metric, threshold: number, run: RunChunks) {
    const { size, squared } = metric;
    this.size = size;
    this.squared = squared;
    this.ceiling = Math.min(threshold, metric.bound);
    const input = { distances: { size, squared }, ceiling: this.ceiling };
    const cells = Uint32Array.from(run(scanLunes, input, Math.ceil(size / LUNE_HEADS_PER_CHUNK)).flat()).sort();
    this.critical = sortByValue(cells, squared, new Uint32Array(cells.length));
    // Windows grow from here, so a value above the least would only make the first one wider.
    const shortest = this.critical.find((edge) => squared[edge] > 0);
    this.floor = shortest === undefined ? this.ceiling : squared[shortest];
    this.near = new NearLists(size, squared);
  }

  head(edge: number): number {
    return (edge / this.size) | 0;
  }

  tail(edge: number): number {
    return edge - this.head(edge) * this.size;
  }

  edgeValue(edge: number): number {
    return this.squared[edge];
  }

  edgeBetween(first: number, second: number): number {
    return first > second ? first * this.size + second : second * this.size + first;
  }

  joiningEdges(): Uint32Array {
    return this.critical;
  }

  visitEdges(vertex: number, before: number, visit: EdgeVisitor): void {
    const { size, squared } = this;
    for (let to = 0; to < size; to++)
      if (to !== vertex && isEarlier(this, vertex, to, squared[before], before))
        visit(to, this.edgeBetween(vertex, to), squared[vertex * size + to]);
  }

  unpack(key: number, vertices: Int32Array): void {
    const edge = vertices.length > 2 ? Math.floor(key / this.size) : key;
    vertices.set([this.head(edge), this.tail(edge), key - edge * this.size].slice(0, vertices.length));
  }

  scanEdges(): ScannedDimension {
    const columns = new PairList();
    for (const edge of this.critical) columns.add(this.squared[edge], this.squared[edge], edge, NO_COFACET);
    return { scanned: [{ bars: new Float64Array(0), columns: columns.take() }], coboundary: this };
  }

  visitCofacets(key: number, low: number, high: number, visit: CofacetVisitor): void {
    const { size, squared } = this;
    const { neighbours } = this.near;
    const edge = key | 0;
    // The head is the less central end, so it has fewer near neighbours.
    const i = this.head(edge);
    const j = edge - i * size;
    const own = squared[edge];
    for (let at = i * size, end = this.near.endOf(i, high); at < end; at++) {
      const k = neighbours[at];
      const fromI = squared[i * size + k];
      if (fromI > high) break;
      const fromJ = squared[j * size + k];
      if (fromJ > high || k === j || (own < low && fromI < low && fromJ < low)) continue;
      let value = own;
      let latest = edge;
      let opposite = k;
      if (fromI > value || (fromI === value && this.edgeBetween(i, k) > latest)) {
        value = fromI;
        latest = this.edgeBetween(i, k);
        opposite = j;
      }
      if (fromJ > value || (fromJ === value && this.edgeBetween(j, k) > latest)) {
        value = fromJ;
        latest = this.edgeBetween(j, k);
        opposite = i;
      }
      visit(value, latest * size + opposite);
    }
  }

  /** A triangle is apparent if no lower vertex is in the lune of its latest edge. */
  apparentFacet(triangle: number): number | undefined {
    const { size, squared } = this;
    const edge = Math.floor(triangle / size) | 0;
    const apex = (triangle - edge * size) | 0;
    const i = this.head(edge);
    const j = edge - i * size;
    const value = squared[edge];
    const { neighbours } = this.near;
    for (let at = i * size, end = this.near.endOf(i, value); at < end; at++) {
      const k = neighbours[at];
      if (squared[i * size + k] > value) break;
      if (k < apex && isEarlier(this, j, k, value, edge) && isEarlier(this, i, k, value, edge)) return undefined;
    }
    return edge;
  }

  denseCochain(): DenseCochain {
    const ranking = this.ordered?.ranking ?? new Ranking(this.size, this.squared);
    this.ordered ??= { ranking, earlier: new EarlierEdges(ranking) };
    return new DenseEdges(this, ranking, this.ordered.earlier);
  }
}
