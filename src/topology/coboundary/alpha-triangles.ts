/** Lists the tetrahedra on each triangle in Alpha, which the reducer needs for H2. */
import { reach, TriangleCentre } from '../balls.js';
import type { Filtration } from '../filtration.js';
import type { Coboundary, CofacetVisitor, DenseCochain } from '../reducer.js';
import type { TriangleApexes } from '../scan/apexes.js';
import { DenseTriangles, MOST_DENSE_POINTS } from './dense-triangles.js';
import { Tetrahedron } from './tetrahedron.js';

class DenseAlphaTriangles extends DenseTriangles {
  constructor(
    filtration: Filtration,
    private readonly apexes: TriangleApexes,
  ) {
    super(filtration);
  }

  /** Alpha's triangles do not come in the order of their edges, so passes repeat until one changes nothing. */
  cancelApparent(low: number, high: number): void {
    const first = this.firstEdge(low);
    const end = this.filtration.edgesUpTo(high);
    for (let hasChanged = true; hasChanged; ) {
      hasChanged = false;
      for (let edge = first; edge < end; edge++) if (this.cancelAt(edge, high)) hasChanged = true;
    }
  }

  private cancelAt(edge: number, high: number): boolean {
    const { filtration } = this;
    const { size, edges } = filtration;
    const { starts, apexes } = this.apexes;
    const i = filtration.head(edge);
    const j = filtration.tail(edge);
    const start = starts[edge];
    const end = starts[edge + 1];
    let hasChanged = false;
    for (let place = 0; place < end - start; place++) {
      const l = apexes[start + place];
      if (l < 0) continue;
      const k = edges.neighbours[i * size + place];
      if (!this.isOdd(i, j, k, l)) continue;
      const value = filtration.triangleValue(i, j, k);
      if (value > high || !this.tetrahedron.measure(i, j, k, l, value, edge * size + k, high)) continue;
      this.flip(i, j, k);
      hasChanged = true;
    }
    return hasChanged;
  }
}

export class AlphaTriangleCoboundary implements Coboundary {
  private readonly vertices = new Int32Array(3);
  private readonly centre = new TriangleCentre();
  private readonly tetrahedron: Tetrahedron;

  constructor(
    private readonly filtration: Filtration,
    private readonly apexes: TriangleApexes,
  ) {
    this.tetrahedron = new Tetrahedron(filtration);
  }

  visitCofacets(triangle: number, low: number, high: number, visit: CofacetVisitor): void {
    const { filtration, vertices, centre, tetrahedron } = this;
    const { size, squared } = filtration;
    filtration.unpack(triangle, vertices);
    const i = vertices[0];
    const j = vertices[1];
    const k = vertices[2];
    const fromI = i * size;
    const fromJ = j * size;
    const fromK = k * size;
    const value = filtration.triangleValue(i, j, k);
    if (value > high) return;
    centre.locate(squared[fromI + j], squared[fromI + k], squared[fromJ + k]);
    const { atI, atJ, atK } = centre;
    const limit = reach(centre.value, high);
    for (let l = 0; l < size; l++) {
      if (atI * squared[fromI + l] + atJ * squared[fromJ + l] + atK * squared[fromK + l] > limit) continue;
      if (l === i || l === j || l === k || !tetrahedron.measure(i, j, k, l, value, triangle, high)) continue;
      if (tetrahedron.value >= low) visit(tetrahedron.value, tetrahedron.key);
    }
  }

  apparentFacet(tetrahedron: number): number | undefined {
    const { filtration, vertices } = this;
    const { size, edges } = filtration;
    const triangle = Math.floor(tetrahedron / size);
    const edge = filtration.unpack(triangle, vertices);
    const place = filtration.degreeBefore(vertices[0], edges.ranks[vertices[0] * size + vertices[2]]);
    return this.apexes.apexes[this.apexes.starts[edge] + place] === tetrahedron - triangle * size
      ? triangle
      : undefined;
  }

  denseCochain(): DenseCochain | undefined {
    return this.filtration.size <= MOST_DENSE_POINTS
      ? new DenseAlphaTriangles(this.filtration, this.apexes)
      : undefined;
  }
}
