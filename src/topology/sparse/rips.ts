/** The cofacets of Rips simplices in a sparse graph. A key lists the places of the further vertices from the highest down. */
import type { Coboundary, CofacetVisitor } from '../reducer.js';
import type { SparseGraph } from './graph.js';

export class SparseRipsCoboundary implements Coboundary {
  private readonly vertices: Int32Array;
  private readonly places: Int32Array;

  constructor(
    private readonly graph: SparseGraph,
    dimension: number,
  ) {
    this.vertices = new Int32Array(dimension + 1);
    this.places = new Int32Array(dimension);
  }

  visitCofacets(simplex: number, low: number, high: number, visit: CofacetVisitor): void {
    const { graph, vertices } = this;
    const { starts, neighbours, ranks, values } = graph.fields;
    const edge = graph.unpack(simplex, vertices);
    for (let entry = starts[vertices[0]], end = starts[vertices[0] + 1]; entry < end; entry++) {
      if (values[ranks[entry]] > high) break;
      const added = neighbours[entry];
      let latest = Math.max(edge, ranks[entry]);
      let joined = 1;
      for (; joined < vertices.length; joined++) {
        const link = graph.entryOf(vertices[joined], added);
        if (link < 0) break;
        if (ranks[link] > latest) latest = ranks[link];
      }
      if (joined === vertices.length && values[latest] >= low && values[latest] <= high)
        visit(values[latest], this.keyWith(added, latest));
    }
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

  denseCochain(): undefined {
    return undefined;
  }
}
