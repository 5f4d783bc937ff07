/** Gives each point an angle on a Rips loop, from its cocycle (de Silva, Morozov and Vejdemo-Johansson, 2011). */
import { range } from '../core/arrays.js';
import { Cholesky } from '../core/cholesky.js';
import { zeros } from '../core/matrix.js';
import { UnionFind } from '../core/union-find.js';
import type { Metric } from './metric.js';

/** An angle needs signed whole coefficients, which lift from an odd prime and not from the engine's Z/2. */
const PRIME = 47;
/** Values that agree to this share are one value, rounded in two ways. */
const ROUNDING = 1e-9;
/** The graph's Laplacian is singular along constants, which only turn all angles alike. */
const RIDGE = 1e-7;

/** An edge's value under each living cocycle, from its lower vertex. A cocycle is named by the edge that bore it. */
type Annotation = Map<number, number>;

interface Edge {
  low: number;
  high: number;
  length: number;
  annotation?: Annotation;
}

function edgesUpTo({ size, squared, unit }: Metric, longest: number): Edge[] {
  const edges: Edge[] = [];
  for (let high = 0; high < size; high++) {
    for (let low = 0; low < high; low++) {
      const length = Math.sqrt(squared[high * size + low]) * unit;
      if (length <= longest) edges.push({ low, high, length });
    }
  }
  return edges.sort((a, b) => a.length - b.length);
}

function addMultiple(total: Annotation, factor: number, other: Annotation | undefined): Annotation {
  for (const [cocycle, value] of other ?? []) {
    const sum = ((total.get(cocycle) ?? 0) + (PRIME + factor) * value) % PRIME;
    if (sum === 0) total.delete(cocycle);
    else total.set(cocycle, sum);
  }
  return total;
}

/** A triangle whose boundary has this annotation ends the youngest cocycle in it. The others absorb that one. */
function endYoungest(boundary: Annotation, living: Map<number, Set<Edge>>): void {
  const youngest = Math.max(...boundary.keys());
  const inverse = range(PRIME).findIndex((factor) => (factor * (boundary.get(youngest) as number)) % PRIME === 1);
  for (const edge of living.get(youngest) as Set<Edge>) {
    const annotation = edge.annotation as Annotation;
    addMultiple(annotation, -(((annotation.get(youngest) as number) * inverse) % PRIME), boundary);
    for (const cocycle of boundary.keys()) living.get(cocycle)?.[annotation.has(cocycle) ? 'add' : 'delete'](edge);
    if (annotation.size === 0) edge.annotation = undefined;
  }
  living.delete(youngest);
}

/** Annotates the edges by persistent cohomology (Dey, Fan and Wang, 2014), and lists the cocycles that outlive them. */
function annotate(edges: readonly Edge[], size: number): number[] {
  const components = new UnionFind(size);
  const between = range(size).map(() => new Array<Edge | undefined>(size).fill(undefined));
  const living = new Map<number, Set<Edge>>();
  for (const [position, edge] of edges.entries()) {
    const { low, high } = edge;
    if (!components.join(low, high)) {
      edge.annotation = new Map([[position, 1]]);
      living.set(position, new Set([edge]));
    }
    for (let apex = 0; apex < size; apex++) {
      const first = between[low][apex];
      const second = between[high][apex];
      if (!first || !second || !(edge.annotation || first.annotation || second.annotation)) continue;
      const boundary = addMultiple(new Map(edge.annotation), high < apex ? 1 : -1, second.annotation);
      if (addMultiple(boundary, apex < low ? 1 : -1, first.annotation).size > 0) endYoungest(boundary, living);
    }
    between[low][high] = between[high][low] = edge;
  }
  return [...living.keys()];
}

/** Finds the turns at the vertices whose differences best match the cocycle, which spreads its one turn evenly. */
function harmonicTurns(edges: readonly Edge[], cocycle: number, size: number): Float64Array {
  const laplacian = zeros(size, size);
  const divergence = new Float64Array(size);
  for (const { low, high, annotation } of edges) {
    const residue = annotation?.get(cocycle) ?? 0;
    const lifted = residue > PRIME / 2 ? residue - PRIME : residue;
    laplacian.data[low * size + high] = laplacian.data[high * size + low] = -1;
    laplacian.data[low * size + low]++;
    laplacian.data[high * size + high]++;
    divergence[low] += lifted;
    divergence[high] -= lifted;
  }
  return (Cholesky.of(laplacian, RIDGE) as Cholesky).solve(divergence);
}

/**
 * Returns each row's angle in radians on the longest H1 bar, halfway through its life. The first row is at 0. A loop
 * that exists only over Z/2, as in a projective plane, has no angles.
 */
export function circularCoordinates(metric: Metric, bar: { birth: number; death: number }): number[] | undefined {
  const { size, squared, rows } = metric;
  const edges = edgesUpTo(metric, bar.death * (1 - ROUNDING));
  const cocycle = annotate(edges, size).find((born) => Math.abs(edges[born].length / bar.birth - 1) < ROUNDING);
  if (cocycle === undefined) return undefined;
  const halfway = edges.filter(({ length }) => length <= (bar.birth + bar.death) / 2);
  const turns = harmonicTurns(halfway, cocycle, size);
  const components = new UnionFind(size);
  for (const { low, high } of halfway) components.join(low, high);
  const joined = range(size).filter((vertex) => components.rootOf(vertex) === components.rootOf(edges[cocycle].low));
  const byRow: number[] = [];
  for (const [vertex, row] of rows.entries()) {
    // An outlier that no edge joins to the loop takes the angle of the nearest point that is joined.
    const nearest = joined.reduce((a, b) => (squared[vertex * size + b] < squared[vertex * size + a] ? b : a));
    byRow[row] = turns[nearest];
  }
  return byRow.map((turn) => 2 * Math.PI * ((((turn - byRow[0]) % 1) + 1) % 1));
}
