/**
 * An edge and its earliest triangle are a persistence pair at once when the edge is that triangle's latest (Bauer's
 * apparent pairs, here of non-zero length too). This settles nearly every edge, each one independently of the others.
 */
import { EdgeSet, lowestVertex } from './edge-set.js';
import { enclosingBall, type Filtration } from './filtration.js';
import type { Column } from './reducer.js';

export const UNPAIRED = -1;

export interface EdgeScan {
  /** By edge rank: the third vertex of the triangle that the edge pairs with at once, or `UNPAIRED`. */
  apexes: Int16Array;
  /** By edge rank: the value at which the edge's loop dies, or 0 where none is known. */
  deaths: Float64Array;
  /** The edges that start a loop and are left to the reducer, in order. */
  remaining: Column[];
}

function scanRips(filtration: Filtration, inTree: Uint8Array, { apexes, remaining }: EdgeScan): void {
  const earlier = new EdgeSet(filtration.size);
  const { bits, words } = earlier;
  for (let rank = 0; rank < filtration.edges.count; rank++) {
    const i = filtration.head(rank);
    const j = filtration.tail(rank);
    if (!inTree[rank]) {
      let word = 0;
      while (word < words && (bits[i * words + word] & bits[j * words + word]) === 0) word++;
      if (word < words) apexes[rank] = lowestVertex(word, bits[i * words + word] & bits[j * words + word]);
      else remaining.push({ simplex: rank, earliestDeath: filtration.edgeValue(rank) });
    }
    earlier.toggle(i, j);
  }
}

/** A ball of value `ball` around an edge holds only points whose squared distances to its ends sum to at most this. */
function reach(edge: number, ball: number): number {
  const padded = ball * (1 + 1e-12);
  return padded + Math.sqrt(padded * (padded - edge));
}

function scanAlphaEdge(filtration: Filtration, rank: number, { apexes, deaths, remaining }: EdgeScan): void {
  const { size, squared } = filtration;
  const i = filtration.head(rank);
  const j = filtration.tail(rank);
  const edge = squared[i * size + j];
  let bestValue = Infinity;
  let bestKey = 0;
  let bestReach = Infinity;
  for (let k = 0, fromI = i * size, fromJ = j * size; k < size; k++) {
    const ik = squared[fromI + k];
    const jk = squared[fromJ + k];
    if (ik + jk > bestReach || k === i || k === j) continue;
    const value = enclosingBall(edge, ik, jk);
    if (value > bestValue) continue;
    const key = filtration.triangleKey(i, j, k);
    if (value === bestValue && key > bestKey) continue;
    bestValue = value;
    bestKey = key;
    // A point inside the edge's own ball: no triangle can come earlier.
    if (value === edge && key === rank * size + k) break;
    bestReach = reach(edge, value);
  }
  if (Math.floor(bestKey / size) === rank) {
    apexes[rank] = bestKey - rank * size;
    deaths[rank] = bestValue;
  } else {
    remaining.push({ simplex: rank, earliestDeath: bestValue });
  }
}

/** Scans every edge but those of the spanning tree, which end components and start no loop. */
export function scanEdges(filtration: Filtration, tree: readonly number[]): EdgeScan {
  const { count } = filtration.edges;
  const scan: EdgeScan = {
    apexes: new Int16Array(count).fill(UNPAIRED),
    deaths: new Float64Array(count),
    remaining: [],
  };
  const inTree = new Uint8Array(count);
  for (const rank of tree) inTree[rank] = 1;
  if (filtration.isAlpha) {
    for (let rank = 0; rank < count; rank++) if (!inTree[rank]) scanAlphaEdge(filtration, rank, scan);
  } else {
    scanRips(filtration, inTree, scan);
  }
  return scan;
}
