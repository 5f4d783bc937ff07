/** Alpha's H1 and H2 in a sparse graph. A simplex has few cofacets there, so its earliest is searched for whenever it is needed. */
import type { Kernel } from '../../core/parallel.js';
import { tetrahedronBall, triangleBall } from '../balls.js';
import { Tetrahedron, type Triangles } from '../coboundary/tetrahedron.js';
import { NO_COFACET, PairList, type Scanned } from '../pairs.js';
import type { Coboundary, CofacetVisitor } from '../reducer.js';
import { type GraphFields, SparseGraph } from './graph.js';
import { SPARSE_HEADS_PER_CHUNK } from './rips-scan.js';

/** The vertices of every triangle and tetrahedron here are all joined. */
class SparseTriangles implements Triangles {
  readonly isAlpha = true;
  private readonly corners = new Float64Array(16);

  constructor(private readonly graph: SparseGraph) {}

  triangleValue(i: number, j: number, k: number): number {
    return triangleBall(this.between(i, j), this.between(i, k), this.between(j, k));
  }

  triangleKey(i: number, j: number, k: number): number {
    const { graph } = this;
    const edge = Math.max(graph.edgeBetween(i, j), graph.edgeBetween(i, k), graph.edgeBetween(j, k));
    const opposite = i + j + k - graph.head(edge) - graph.tail(edge);
    return edge * graph.fields.radix + graph.placeOf(graph.head(edge), opposite);
  }

  ballOf(...vertices: [number, number, number, number]): number {
    for (let first = 0; first < 4; first++)
      for (let second = first + 1; second < 4; second++)
        this.corners[4 * first + second] = this.between(vertices[first], vertices[second]);
    return tetrahedronBall(this.corners, 4, 0, 1, 2, 3);
  }

  withVertex(triangle: number, vertex: number): number {
    const { radix, heads } = this.graph.fields;
    return triangle * radix + this.graph.placeOf(heads[Math.floor(triangle / radix)], vertex);
  }

  private between(first: number, second: number): number {
    return this.graph.edgeValue(this.graph.edgeBetween(first, second));
  }
}

export class SparseAlphaCoboundary implements Coboundary {
  readonly hasFewCofacets = true;
  private readonly vertices: Int32Array;
  private readonly triangles: SparseTriangles;
  private readonly tetrahedron: Tetrahedron;
  /** The simplex at work, and the cofacet that was measured last. */
  private simplex = 0.5;
  ownValue = 0.5;
  private value = 0.5;
  private key = 0.5;
  /** `earliestOf` leaves its cofacet's value here. */
  earliestValue = 0.5;

  constructor(
    private readonly graph: SparseGraph,
    dimension: number,
  ) {
    this.vertices = new Int32Array(dimension + 1);
    this.triangles = new SparseTriangles(graph);
    this.tetrahedron = new Tetrahedron(this.triangles);
  }

  visitCofacets(simplex: number, low: number, high: number, visit: CofacetVisitor): void {
    const { starts, ranks } = this.graph.fields;
    const head = this.load(simplex);
    const past = this.graph.edgesUpTo(high);
    for (let entry = starts[head]; entry < starts[head + 1] && ranks[entry] < past; entry++)
      if (this.measure(entry, high, low)) visit(this.value, this.key);
  }

  /** Gives the key of a simplex's earliest cofacet, or infinity. */
  earliestOf(simplex: number): number {
    const { starts, ranks, values, radix, ceiling } = this.graph.fields;
    const head = this.load(simplex);
    let least = ceiling;
    let earliest = Infinity;
    for (let entry = starts[head]; entry < starts[head + 1] && values[ranks[entry]] <= least; entry++) {
      if (!this.measure(entry, least, 0) || (this.value === least && this.key > earliest)) continue;
      least = this.value;
      earliest = this.key;
      // No cofacet can come before the first one inside the simplex's own ball.
      if (least === this.ownValue && Math.floor(earliest / radix) === simplex) break;
    }
    this.earliestValue = least;
    return earliest;
  }

  apparentFacet(cofacet: number): number | undefined {
    const facet = Math.floor(cofacet / this.graph.fields.radix);
    return this.earliestOf(facet) === cofacet ? facet : undefined;
  }

  /** Returns the head. */
  private load(simplex: number): number {
    const { graph, vertices } = this;
    const edge = graph.unpack(simplex, vertices);
    this.simplex = simplex;
    this.ownValue =
      vertices.length > 2 ? this.triangles.triangleValue(vertices[0], vertices[1], vertices[2]) : graph.edgeValue(edge);
    return vertices[0];
  }

  /** Adds a neighbour of the head to the simplex, and tells whether that gives a cofacet with a value from `low` to `limit`. */
  private measure(entry: number, limit: number, low: number): boolean {
    const { graph, vertices, tetrahedron } = this;
    const { neighbours, ranks, values } = graph.fields;
    const added = neighbours[entry];
    const link = graph.entryOf(vertices[1], added);
    if (link < 0) return false;
    if (vertices.length === 2) {
      this.value = triangleBall(this.ownValue, values[ranks[entry]], values[ranks[link]]);
      if (this.value > limit || this.value < low) return false;
      this.key = this.triangles.triangleKey(vertices[0], vertices[1], added);
      return true;
    }
    if (graph.entryOf(vertices[2], added) < 0) return false;
    if (!tetrahedron.measure(vertices[0], vertices[1], vertices[2], added, this.ownValue, this.simplex, limit))
      return false;
    this.value = tetrahedron.value;
    this.key = tetrahedron.key;
    return this.value >= low;
  }
}

export const scanSparseAlpha: Kernel<{ graph: GraphFields; dimension: number }, Scanned> = {
  name: 'scanSparseAlpha',
  prepare({ graph: fields, dimension }) {
    const { size, starts, neighbours, ranks, radix, ceiling } = fields;
    const graph = new SparseGraph(fields);
    const [ofEdges, own] = [1, dimension].map((each) => new SparseAlphaCoboundary(graph, each));
    const [bars, columns] = [new PairList(), new PairList()];
    const settle = (simplex: number): void => {
      const cofacet = own.earliestOf(simplex);
      if (own.ownValue > ceiling) return;
      if (Math.floor(cofacet / radix) === simplex) bars.addBar(own.ownValue, own.earliestValue, simplex, cofacet);
      else columns.add(own.ownValue, own.earliestValue, simplex, NO_COFACET);
    };
    const settleTriangles = (head: number, entry: number): void => {
      const edge = ranks[entry];
      // The edge's earliest triangle may end a loop, and so start no void.
      const ending = ofEdges.earliestOf(edge);
      for (let place = 0; starts[head] + place < entry; place++) {
        const link = graph.entryOf(neighbours[entry], neighbours[starts[head] + place]);
        if (link >= 0 && ranks[link] < edge && edge * radix + place !== ending) settle(edge * radix + place);
      }
    };
    return (chunk) => {
      for (
        let head = chunk * SPARSE_HEADS_PER_CHUNK;
        head < Math.min(size, (chunk + 1) * SPARSE_HEADS_PER_CHUNK);
        head++
      ) {
        for (let entry = starts[head]; entry < starts[head + 1]; entry++) {
          if (neighbours[entry] > head) continue;
          if (dimension === 1) settle(ranks[entry]);
          else settleTriangles(head, entry);
        }
      }
      return { bars: bars.take(), columns: columns.take() };
    };
  },
};
