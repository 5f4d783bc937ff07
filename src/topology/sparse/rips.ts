/** The cofacets of Rips simplices in a sparse graph. A key lists the places of the further vertices from the highest down. */
import type { Coboundary, CofacetVisitor } from '../reducer.js';
import type { SparseGraph } from './graph.js';

export class SparseRipsCoboundary implements Coboundary {
  readonly hasFewCofacets = true;
  /** For each vertex, how many of a simplex's it is joined to so far, and by which latest edge. */
  private readonly links: Uint8Array;
  private readonly latest: Int32Array;
  private readonly vertices: Int32Array;
  private readonly places: Int32Array;

  constructor(
    private readonly graph: SparseGraph,
    dimension: number,
  ) {
    this.vertices = new Int32Array(dimension + 1);
    this.links = new Uint8Array(graph.size);
    this.latest = new Int32Array(graph.size);
    this.places = new Int32Array(dimension);
  }

  /** Each vertex in turn is marked on its neighbours, which is faster than asking for each pair whether it is joined. */
  visitCofacets(simplex: number, low: number, high: number, visit: CofacetVisitor): void {
    const { graph, vertices, links, latest } = this;
    const { starts, neighbours, ranks, values } = graph.fields;
    const edge = graph.unpack(simplex, vertices);
    const past = graph.edgesUpTo(high);
    const first = starts[vertices[0]];
    let end = first;
    for (const last = starts[vertices[0] + 1]; end < last && ranks[end] < past; end++) {
      links[neighbours[end]] = 1;
      latest[neighbours[end]] = ranks[end];
    }
    for (let at = 1; at < vertices.length; at++) {
      const isLast = at === vertices.length - 1;
      for (
        let entry = starts[vertices[at]], last = starts[vertices[at] + 1];
        entry < last && ranks[entry] < past;
        entry++
      ) {
        const added = neighbours[entry];
        if (links[added] !== at) continue;
        const rank = Math.max(edge, latest[added], ranks[entry]);
        links[added] = at + 1;
        latest[added] = rank;
        if (isLast && values[rank] >= low && rank < past) visit(values[rank], this.keyWith(added, rank));
      }
    }
    for (let entry = first; entry < end; entry++) links[neighbours[entry]] = 0;
  }

  /** Gives the key of the simplex in `vertices` with one more, whose latest edge is known. */
  private keyWith(added: number, latest: number): number {
    const { graph, vertices, places } = this;
    const head = graph.head(latest);
    const tail = graph.tail(latest);
    let count = 0;
    for (let at = 0; at <= vertices.length; at++) {
      const vertex = at < vertices.length ? vertices[at] : added;
      if (vertex === head || vertex === tail) continue;
      const place = graph.placeOf(head, vertex);
      let to = count++;
      for (; to > 0 && places[to - 1] < place; to--) places[to] = places[to - 1];
      places[to] = place;
    }
    let key = latest;
    for (let at = 0; at < count; at++) key = key * graph.fields.radix + places[at];
    return key;
  }

  apparentFacet(cofacet: number): number | undefined {
    const { graph, vertices } = this;
    const { radix, starts, neighbours, ranks } = graph.fields;
    const facet = Math.floor(cofacet / radix);
    const edge = graph.unpack(facet, vertices);
    for (let entry = starts[vertices[0]], end = entry + (cofacet - facet * radix); entry < end; entry++) {
      let joined = 1;
      for (; joined < vertices.length; joined++) {
        const link = graph.entryOf(vertices[joined], neighbours[entry]);
        if (link < 0 || ranks[link] > edge) break;
      }
      if (joined === vertices.length) return undefined;
    }
    return facet;
  }
}
