/** Lists the triangles on each edge, which the reducer needs for H1. */

import { EarlierEdges } from '../edge-set.js';
import { Filtration } from '../filtration.js';
import type { Coboundary, CofacetVisitor, DenseCochain } from '../reducer.js';
import { DenseEdges } from './dense-edges.js';

export class EdgeCoboundary implements Coboundary {
  private readonly earlier: EarlierEdges;

  constructor(
    private readonly filtration: Filtration,
    private readonly apexes: Int16Array,
  ) {
    this.earlier = new EarlierEdges(filtration);
  }

  visitCofacets(edge: number, low: number, high: number, visit: CofacetVisitor): void {
    const { filtration } = this;
    const { size, squared, edges } = filtration;
    const { neighbours, degrees } = edges;
    // The head is the less central end, so it has fewer near neighbours.
    const i = filtration.head(edge);
    const j = filtration.tail(edge);
    for (let at = i * size, end = at + degrees[i]; at < end; at++) {
      const k = neighbours[at];
      if (squared[i * size + k] > high) break;
      if (squared[j * size + k] > high || k === j) continue;
      const value = filtration.triangleValue(i, j, k);
      if (value >= low && value <= high) visit(value, filtration.triangleKey(i, j, k));
    }
  }

  apparentFacet(triangle: number): number | undefined {
    const { size } = this.filtration;
    const edge = Math.floor(triangle / size);
    return this.apexes[edge] === triangle - edge * size ? edge : undefined;
  }

  denseCochain(): DenseCochain {
    const ranked = Object.assign(new Filtration(this.filtration), {
      apexes: this.apexes,
      keyAt: (rank: number) => rank,
    });
    return new DenseEdges(this.filtration, ranked, this.earlier);
  }
}
