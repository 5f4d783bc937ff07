/**
 * A simplex and its earliest cofacet are a persistence pair at once when the simplex is that cofacet's latest facet
 * (Bauer's apparent pairs, here of non-zero length too). Scans settle nearly every simplex so, each independently of the
 * others, and keep the cofacet's further vertex: the simplex's apex.
 */
import { sharedArray } from '../../core/parallel.js';
import type { Filtration } from '../filtration.js';

const UNPAIRED = -1;
/** An edge of the spanning forest ends a component, and so starts no loop. */
export const IN_FOREST = -2;

/** The apexes are indexed by edge rank. */
export function edgeApexes(filtration: Filtration, forest: readonly number[]): Int16Array {
  const apexes = sharedArray(Int16Array, filtration.edges.count).fill(UNPAIRED);
  for (const edge of forest) apexes[edge] = IN_FOREST;
  return apexes;
}

/** A triangle is at `starts[its latest edge]`, plus its third vertex's place among the neighbours of that edge's head. */
export interface TriangleApexes {
  starts: Float64Array;
  apexes: Int16Array;
}

export function triangleApexes(filtration: Filtration): TriangleApexes {
  const { count } = filtration.edges;
  const starts = sharedArray(Float64Array, count + 1);
  const degrees = new Int32Array(filtration.size);
  for (let edge = 0; edge < count; edge++) {
    starts[edge + 1] = starts[edge] + degrees[filtration.head(edge)]++;
    degrees[filtration.tail(edge)]++;
  }
  return { starts, apexes: sharedArray(Int16Array, starts[count]).fill(UNPAIRED) };
}
