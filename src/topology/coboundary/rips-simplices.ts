/** The cofacets of Rips simplices from triangles up. `scan/rips.ts` tells how they are keyed and paired. */
import { lowestVertex } from '../edge-set.js';
import type { Filtration } from '../filtration.js';
import type { Coboundary, CofacetVisitor, DenseCochain } from '../reducer.js';
import { DenseTriangles, MOST_DENSE_POINTS } from './dense-triangles.js';

class DenseRipsTriangles extends DenseTriangles {
  /** An apparent tetrahedron's other facets have lower keys, so one pass in order settles them all. */
  cancelApparent(low: number, high: number): void {
    const { filtration, earlier, words } = this;
    const joined = earlier.bits;
    const lune = new Int32Array(words);
    for (let edge = this.firstEdge(low), end = filtration.edgesUpTo(high); edge < end; edge++) {
      const i = filtration.head(edge);
      const j = filtration.tail(edge);
      earlier.moveTo(edge);
      for (let word = 0; word < words; word++) {
        lune[word] = joined[i * words + word] & joined[j * words + word];
        for (let rest = lune[word]; rest !== 0; rest &= rest - 1) {
          const k = lowestVertex(word, rest);
          let at = 0;
          while (at < word && (lune[at] & joined[k * words + at]) === 0) at++;
          const extensions = lune[at] & joined[k * words + at];
          const apex = lowestVertex(at, extensions);
          if (extensions !== 0 && apex < k && this.isOdd(i, j, k, apex)) this.flip(i, j, k);
        }
      }
    }
  }
}

export class RipsCoboundary implements Coboundary {
  private readonly vertices: Int32Array;
  /** Holds a simplex's vertices from the highest down. */
  private readonly falling: Int32Array;

  constructor(
    private readonly filtration: Filtration,
    private readonly dimension: number,
  ) {
    this.vertices = new Int32Array(dimension + 1);
    this.falling = new Int32Array(dimension + 1);
  }

  visitCofacets(simplex: number, low: number, high: number, visit: CofacetVisitor): void {
    const { filtration, falling } = this;
    const { size, squared, edges } = filtration;
    const { ranks, neighbours, degrees } = edges;
    const edge = filtration.unpack(simplex, falling);
    const head = falling[0];
    const tail = falling[1];
    falling.sort().reverse();
    // The highest vertex is the least central, so it has the fewest near neighbours.
    const row = falling[0] * size;
    for (let at = row, end = row + degrees[falling[0]]; at < end; at++) {
      const added = neighbours[at];
      if (squared[row + added] > high) break;
      let latest = edge;
      let first = head;
      let second = tail;
      for (let place = 0; place < falling.length; place++) {
        const rank = ranks[falling[place] * size + added];
        if (rank > latest) {
          latest = rank;
          first = falling[place];
          second = added;
        }
      }
      if (latest >= edges.count) continue;
      const value = squared[first * size + second];
      if (value >= low && value <= high) visit(value, this.keyWith(added, latest, first, second));
    }
  }

  /** Returns the key of the simplex in `falling` with one more vertex, whose latest edge joins `first` and `second`. */
  private keyWith(added: number, latest: number, first: number, second: number): number {
    const { falling } = this;
    const { size } = this.filtration;
    let key = latest;
    let isPending = added !== second;
    for (let place = 0; place < falling.length; place++) {
      const vertex = falling[place];
      if (isPending && added > vertex) {
        key = key * size + added;
        isPending = false;
      }
      if (vertex !== first && vertex !== second) key = key * size + vertex;
    }
    return isPending ? key * size + added : key;
  }

  apparentFacet(cofacet: number): number | undefined {
    const { filtration, vertices } = this;
    const facet = Math.floor(cofacet / filtration.size);
    const edge = filtration.unpack(facet, vertices);
    const apex = (cofacet - facet * filtration.size) | 0;
    return filtration.firstInLune(vertices, edge, apex) < apex ? undefined : facet;
  }

  denseCochain(): DenseCochain | undefined {
    const { filtration, dimension } = this;
    return dimension === 2 && filtration.size <= MOST_DENSE_POINTS ? new DenseRipsTriangles(filtration) : undefined;
  }
}
